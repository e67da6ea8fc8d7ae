package fix

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/ir"
)

// makeConstant turns a variable that never changes into a constant, which is
// boxed at compile time.
//
//	var limit = 1000 // const limit = 1000
func (fn *function) makeConstant(s *subject) *proposal {
	if !s.Escapes || s.Node.Op != ir.ToInterface || s.Node.X.Op != ir.Global {
		return nil
	}
	name, ok := fn.Tree.At(s.pos).Node().(*ast.Ident)
	if !ok {
		return nil
	}
	v, ok := fn.Info.Uses[name].(*types.Var)
	if !ok || fn.a.Cost(s.Site).Class == cost.Free {
		return nil
	}
	p, known := fn.constants[v]
	if !known {
		p = fn.asConstant(v)
		fn.constants[v] = p
	}
	if p == nil {
		return nil
	}
	own := *p
	return &own
}

// mayBeConstant is the part of the test that needs only the variable's type.
// The linker's -X flag can set a plain string.
func mayBeConstant(v *types.Var) bool {
	return checked.IsGlobal(v) && !v.Exported() && is[*types.Basic](v.Type()) && !types.Identical(v.Type(), types.Typ[types.String])
}

func (f *fixer) asConstant(v *types.Var) *proposal {
	if v.Pkg() != f.Pkg || !mayBeConstant(v) || f.InTest(v.Pos()) {
		return nil
	}
	decl := f.DeclOf(v).(*ast.GenDecl)
	spec := decl.Specs[slices.IndexFunc(decl.Specs, func(spec ast.Spec) bool { return checked.Holds(spec, v.Pos()) })].(*ast.ValueSpec)
	if len(spec.Names) != 1 || len(spec.Values) != 1 {
		return nil
	}
	value := f.Info.Types[spec.Values[0]].Value
	if value == nil || boxesFree(value) || f.content(v.Pos()) == nil || !f.onlyRead(v) || !f.isPortable(spec) || f.mentionedUnseen(v.Name()) {
		return nil
	}
	edits := f.redeclare(decl, spec)
	if edits == nil {
		return nil
	}
	return &proposal{
		title:    fmt.Sprintf("Make %s a constant", v.Name()),
		benefit:  fmt.Sprintf("nothing assigns to %s, and a constant is boxed for free", v.Name()),
		outside:  edits,
		constant: types.NewConst(token.NoPos, f.Pkg, v.Name(), v.Type(), value),
	}
}

// boxesFree reports whether the runtime has a box ready for a value.
func boxesFree(value constant.Value) bool {
	switch value.Kind() {
	case constant.Bool:
		return true
	case constant.String:
		return constant.StringVal(value) == ""
	case constant.Int:
		n, exact := constant.Uint64Val(value)
		return exact && n < 256
	}
	return constant.Sign(value) == 0
}

// isPortable reports whether the names in a declaration are constants and types
// in every build.
func (f *fixer) isPortable(spec *ast.ValueSpec) bool {
	for n := range ast.Preorder(spec) {
		name, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		switch object := f.Info.Uses[name]; {
		case object == nil || object.Pkg() == nil || !checked.IsGlobal(object):
		case object.Pkg() == f.Pkg:
			if f.Constrained(f.File(object.Pos())) {
				return false
			}
		case !slices.Contains([]string{"time", "math", "unicode", "unicode/utf8", "net/http", "io/fs", "log/slog"}, object.Pkg().Path()):
			return false
		}
	}
	return true
}

// maxUses is how many uses of a variable are worth checking.
const maxUses = 200

// onlyRead reports whether a constant would do at each use of v, and give the
// same result.
func (f *fixer) onlyRead(v *types.Var) bool {
	if f.globalUses == nil {
		f.globalUses = map[*types.Var][]*ast.Ident{}
		for name, object := range f.Info.Uses {
			if v, ok := object.(*types.Var); ok && v.Pkg() == f.Pkg && mayBeConstant(v) {
				f.globalUses[v] = append(f.globalUses[v], name)
			}
		}
	}
	for _, file := range f.Files {
		for _, group := range file.Comments {
			if slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
				return strings.HasPrefix(c.Text, "//go:linkname") && slices.Contains(strings.Fields(c.Text), v.Name())
			}) {
				return false
			}
		}
	}
	return len(f.globalUses[v]) <= maxUses && !slices.ContainsFunc(f.globalUses[v], func(name *ast.Ident) bool {
		path, _ := astutil.PathEnclosingInterval(f.File(name.Pos()), name.Pos(), name.End())
		return !f.takesConstant(path)
	})
}

// takesConstant reports whether the first node of a path is a plain operand. The
// compiler checks and folds constants, which elsewhere could fail or round
// differently: byte(x), array[x], case x, x * 3, 1 << x.
func (f *fixer) takesConstant(path []ast.Node) bool {
	operand := path[0].(ast.Expr)
	switch parent := path[1].(type) {
	case *ast.ParenExpr:
		return f.takesConstant(path[1:])
	case *ast.ReturnStmt, *ast.SendStmt, *ast.CompositeLit, *ast.ValueSpec:
		return true
	case *ast.KeyValueExpr:
		return parent.Value == operand
	case *ast.AssignStmt:
		return slices.Contains(parent.Rhs, operand) && parent.Tok != token.SHL_ASSIGN && parent.Tok != token.SHR_ASSIGN
	case *ast.IndexExpr:
		return parent.Index == operand && is[*types.Map](f.Info.TypeOf(parent.X))
	case *ast.SelectorExpr:
		return !hasPointerReceiver(f.Info.Selections[parent].Obj().(*types.Func))
	case *ast.CallExpr:
		if f.Info.Types[parent.Fun].IsType() {
			return types.IsInterface(f.Info.TypeOf(parent)) && !isTypeParam(f.Info.TypeOf(parent))
		}
		// An untyped constant could change which type arguments are inferred.
		if callee := typeutil.StaticCallee(f.Info, parent); callee != nil && callee.Origin().Signature().TypeParams().Len() > 0 {
			return false
		}
		builtin := f.builtinOf(parent)
		return builtin == "" || builtin == "panic" || builtin == "append"
	case *ast.BinaryExpr:
		other := parent.X
		if other == operand {
			other = parent.Y
		}
		return parent.Op != token.SHL && parent.Op != token.SHR && f.staysVariable(other)
	}
	return false
}

// staysVariable reports whether e has a type of its own, and is no constant even
// if all the package's variables become constants.
func (f *fixer) staysVariable(e ast.Expr) (variable bool) {
	if f.Info.Types[e].Value != nil {
		return false
	}
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.SHL || n.Op == token.SHR {
				return false
			}
		case *ast.Ident:
			switch object := f.Info.Uses[n].(type) {
			case *types.Var:
				variable = variable || !mayBeConstant(object)
			case *types.Func:
				variable = true
			}
		}
	}
	return variable
}

// redeclare changes the keyword, or else moves one line out of its group with
// its comments. It returns nil if that is not plain to do.
func (f *fixer) redeclare(decl *ast.GenDecl, spec *ast.ValueSpec) []analysis.TextEdit {
	if len(decl.Specs) == 1 {
		return []analysis.TextEdit{checked.Replace(decl.TokPos, decl.TokPos+token.Pos(len("var")), "const")}
	}
	start, top := spec.Pos(), decl.Pos()
	if spec.Doc != nil {
		start = spec.Doc.Pos()
	}
	if decl.Doc != nil {
		top = decl.Doc.Pos()
	}
	end := f.nextLine(spec.End())
	indent, first := f.indent(start)
	if _, topFirst := f.indent(top); !first || !topFirst || !end.IsValid() || f.Line(spec.End()) != f.Line(spec.Pos()) {
		return nil
	}
	doc := f.between(start, spec.Pos())
	if !strings.Contains(doc, "/*") {
		doc = strings.ReplaceAll(doc, "\n"+indent, "\n")
	}
	// The group's alignment stays behind.
	line := spec.Names[0].Name + " " + strings.TrimSpace(f.between(spec.Names[0].End(), end))
	return []analysis.TextEdit{
		checked.Insert(top, doc+"const "+line+"\n\n"),
		checked.Replace(start-token.Pos(len(indent)), end, ""),
	}
}
