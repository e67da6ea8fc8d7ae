package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Source is a type-checked package.
type Source struct {
	Fset  *token.FileSet
	Files []*ast.File
	Pkg   *types.Package
	Info  *types.Info
}

// File returns the file that holds pos, or nil.
func (s Source) File(pos token.Pos) *ast.File {
	for _, file := range s.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// InTest reports whether pos is in a test file.
func (s Source) InTest(pos token.Pos) bool {
	return strings.HasSuffix(s.Fset.File(pos).Name(), "_test.go")
}

// Build returns the routine of an *ast.FuncDecl with a body, or of an
// *ast.FuncLit outside any function, and the declared functions it refers to.
// With located set, every block that evaluates an expression and every
// condition has a position, at some cost. Build panics where go/ssa does.
//
// go/ssa builds whole packages and wants all their imports created first,
// which costs far more than one function does. So the function gets a program
// of its own, whose packages declare only what it mentions.
func (s Source) Build(function ast.Node, located bool) (*Routine, []*types.Func) {
	mode := ssa.BareInits
	if located {
		mode |= ssa.GlobalDebug
	}
	program := ssa.NewProgram(s.Fset, mode)
	l := &lowerer{source: s, routines: map[*ssa.Function]*Routine{}, lastCases: map[token.Pos]Flags{}}

	// Stubs need entries in Defs, and the shared Info must not change.
	info := *s.Info
	info.InitOrder = nil
	original := s.File(function.Pos())
	file := &ast.File{Name: original.Name}
	info.FileVersions = map[*ast.File]string{file: s.Info.FileVersions[original]}
	info.Defs = map[*ast.Ident]types.Object{}

	stubs := map[*types.Package]*ast.File{s.Pkg: file}
	declared := map[types.Object]bool{}
	var self *types.Func
	switch function := function.(type) {
	case *ast.FuncDecl:
		self = s.Info.Defs[function.Name].(*types.Func)
		declared[self] = true
		file.Decls = append(file.Decls, function)
	case *ast.FuncLit:
		file.Decls = append(file.Decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Values: []ast.Expr{function}}}})
		blank := types.NewVar(token.NoPos, s.Pkg, "_", s.Info.TypeOf(function))
		info.InitOrder = []*types.Initializer{{Lhs: []*types.Var{blank}, Rhs: function}}
	}
	ast.Inspect(function, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SwitchStmt:
			l.markLastCase(n)
		case *ast.TypeSwitchStmt:
			l.markLastType(n)
		case *ast.Ident:
			if object, ok := s.Info.Defs[n]; ok {
				info.Defs[n] = object
			}
			object := s.Info.Uses[n]
			if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() || declared[object] {
				break
			}
			declared[object] = true
			if decl := stub(object, info.Defs); decl != nil {
				if stubs[object.Pkg()] == nil {
					stubs[object.Pkg()] = new(ast.File)
				}
				stubs[object.Pkg()].Decls = append(stubs[object.Pkg()].Decls, decl)
			}
		}
		return true
	})
	for pkg, file := range stubs {
		program.CreatePackage(pkg, []*ast.File{file}, &info, false)
	}
	pkg := program.Package(s.Pkg)
	pkg.Build()
	if self != nil {
		return l.routine(program.FuncValue(self), NameOf(self, s.Pkg)), l.callees
	}
	return l.routine(pkg.Func("init").AnonFuncs[0], literalName), l.callees
}

// stub declares a function without its body, or a variable without its value.
func stub(object types.Object, defs map[*ast.Ident]types.Object) ast.Decl {
	name := ast.NewIdent(object.Name())
	defs[name] = object
	switch object.(type) {
	case *types.Func:
		return &ast.FuncDecl{Name: name}
	case *types.Var:
		return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{name}}}}
	}
	return nil
}
