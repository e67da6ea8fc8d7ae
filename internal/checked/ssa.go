package checked

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// SSA builds an *ast.FuncDecl with a body, or an *ast.FuncLit outside any
// function. It panics where go/ssa does.
//
// go/ssa builds whole packages and wants all their imports created first,
// which costs far more than one function does. So the function gets a program
// of its own, whose packages declare only what it mentions.
func (s Source) SSA(function ast.Node, mode ssa.BuilderMode) *ssa.Function {
	program := ssa.NewProgram(s.Fset, mode|ssa.BareInits)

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
	for n := range ast.Preorder(function) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		if object, ok := s.Info.Defs[name]; ok {
			info.Defs[name] = object
		}
		object := s.Info.Uses[name]
		if object == nil || !IsGlobal(object) || declared[object] {
			continue
		}
		declared[object] = true
		if decl := stub(object, info.Defs); decl != nil {
			if stubs[object.Pkg()] == nil {
				stubs[object.Pkg()] = new(ast.File)
			}
			stubs[object.Pkg()].Decls = append(stubs[object.Pkg()].Decls, decl)
		}
	}
	for pkg, file := range stubs {
		program.CreatePackage(pkg, []*ast.File{file}, &info, false)
	}
	pkg := program.Package(s.Pkg)
	pkg.Build()
	if self != nil {
		return program.FuncValue(self)
	}
	return pkg.Func("init").AnonFuncs[0]
}

// IsGlobal reports whether an object is declared at the top level of a package.
func IsGlobal(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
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
