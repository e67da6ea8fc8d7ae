package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
)

// formatString calls String where fmt would, so that fmt never sees the value.
//
//	if bad { return fmt.Errorf("at %v", &path) } // fmt.Errorf("at %v", path.String())
func (fn *function) formatString(s *subject) *proposal {
	if s.Cold == nil || !mayReachFormat(s.flows) {
		return nil
	}
	holders := map[token.Pos]bool{s.pos: s.Node.Op == ir.Local}
	for _, flow := range s.flows {
		for _, step := range flow {
			if v := fn.ownVariable(step.Into); v != nil {
				holders[v.Pos.Token()] = true
			}
		}
	}
	p := &proposal{title: "Call String on the cold path", benefit: "formatting the result of String there keeps it on the stack"}
	for _, place := range s.Cold.Places {
		c := fn.Tree.At(place)
		call, ok := c.Node().(*ast.CallExpr)
		if !ok || role(c) == edge.GoStmt_Call || role(c) == edge.DeferStmt_Call {
			return nil
		}
		found := false
		for i, stringed := range fn.stringedOperands(call) {
			operand := call.Args[i]
			if root := rootName(operand); root == nil || fn.Info.Uses[root] == nil || !holders[fn.Info.Uses[root].Pos()] || !fn.hasString(operand) {
				continue
			}
			if !stringed || !fn.mayCallString(s, c.ChildAt(edge.CallExpr_Args, i)) {
				return nil
			}
			found, p.edits = true, append(p.edits, callString(operand)...)
		}
		if !found {
			return nil
		}
		p.allocating = append(p.allocating, spanOf(call))
	}
	// The string needs a box of its own, so the site must cost at least as much.
	if fn.body().raw || fn.a.Cost(s.Site).Class != cost.Always {
		return nil
	}
	return p
}

// mayReachFormat reports whether every flow puts the value in an interface.
func mayReachFormat(flows []escape.Flow) bool {
	return !slices.ContainsFunc(flows, func(flow escape.Flow) bool {
		return flow.Last().Cause != ir.Passed || !slices.ContainsFunc(flow, func(s escape.Step) bool { return s.Boxed || s.Cause == ir.Boxed })
	})
}

// rootName returns the x of x, &x, x.f and the like, or nil.
func rootName(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootName(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return rootName(e.X)
		}
	}
	return nil
}

func callString(operand ast.Expr) []analysis.TextEdit {
	edits := []analysis.TextEdit{checked.Insert(operand.End(), ".String()")}
	if address, ok := operand.(*ast.UnaryExpr); ok {
		edits = append(edits, checked.Replace(address.OpPos, address.OpPos+1, ""))
	}
	return edits
}

// verb matches a directive of a format, without indexes and stars.
var verb = regexp.MustCompile(`%[-+# 0]*[0-9]*(?:\.[0-9]*)?(?s:.?)`)

// stringedOperands tells for each of a call's arguments whether it is sure to
// be printed by its String method, just as that method's result would be.
func (f *fixer) stringedOperands(call *ast.CallExpr) []bool {
	stringed := make([]bool, len(call.Args))
	callee := typeutil.StaticCallee(f.Info, call)
	if callee == nil || call.Ellipsis.IsValid() || !f.formatsAtOnce(callee, 0) {
		return stringed
	}
	first := callee.Signature().Params().Len() - 1
	if strings.HasSuffix(callee.Name(), "ln") && callee.Pkg() != f.Pkg {
		for i := first; i < len(stringed); i++ {
			stringed[i] = true
		}
		return stringed
	}
	if len(call.Args) < first || f.Info.Types[call.Args[first-1]].Value == nil {
		return stringed
	}
	verbs := verb.FindAllString(constant.StringVal(f.Info.Types[call.Args[first-1]].Value), -1)
	verbs = slices.DeleteFunc(verbs, func(v string) bool { return v == "%%" })
	if first+len(verbs) != len(call.Args) || slices.ContainsFunc(verbs, func(v string) bool { return strings.ContainsAny(v[len(v)-1:], "%*[.") }) {
		return stringed
	}
	for i, v := range verbs {
		stringed[first+i] = strings.ContainsAny(v[len(v)-1:], "svq") && !strings.Contains(v, "#")
	}
	return stringed
}

// maxWrappers is how many of the package's functions may stand before fmt's.
const maxWrappers = 3

// formatsAtOnce reports whether a function does nothing with its variadic
// operands but format them, as Printf or Println does, before anything else.
func (f *fixer) formatsAtOnce(fn *types.Func, depth int) bool {
	signature := fn.Signature()
	if !signature.Variadic() {
		return false
	}
	if path := fn.Pkg().Path(); path == "fmt" || path == "log" {
		return !strings.Contains(strings.ToLower(fn.Name()), "scan") && (strings.HasSuffix(fn.Name(), "f") || depth == 0 && strings.HasSuffix(fn.Name(), "ln"))
	}
	decl, params := f.Body(fn), fn.Origin().Signature().Params()
	if decl == nil || depth == maxWrappers || params.Len() < 2 {
		return false
	}
	b := f.bodyOf(decl)
	formats, operands := b.places[params.At(params.Len()-2)], b.places[params.At(params.Len()-1)]
	if len(formats) != 1 || len(operands) != 1 {
		return false
	}
	a, ok := f.asArgument(operands[0])
	if !ok || a.callee == nil || !a.expr().Ellipsis.IsValid() || len(a.expr().Args) < 2 || !checked.Holds(decl.Body.List[0], a.expr().Pos()) {
		return false
	}
	if _, captured := f.closureAround(operands[0], decl.Pos()); captured || !f.isSameFormat(a.expr().Args[len(a.expr().Args)-2], formats[0].Node()) {
		return false
	}
	switch decl.Body.List[0].(type) {
	case *ast.ExprStmt, *ast.ReturnStmt, *ast.AssignStmt:
	default:
		return false
	}
	for n := range ast.Preorder(decl.Body.List[0]) {
		if f.acts(n) && n.End() < a.expr().End() {
			return false
		}
	}
	return f.formatsAtOnce(a.callee, depth+1)
}

// isSameFormat reports whether e is a format with at most some plain text around it.
func (f *fixer) isSameFormat(e ast.Expr, format ast.Node) bool {
	sum, ok := e.(*ast.BinaryExpr)
	if !ok {
		return e == format
	}
	plain := func(e ast.Expr) bool {
		value := f.Info.Types[e].Value
		return value != nil && !strings.Contains(constant.StringVal(value), "%")
	}
	return plain(sum.X) && f.isSameFormat(sum.Y, format) || plain(sum.Y) && f.isSameFormat(sum.X, format)
}

// method returns a method that t declares or promotes, or nil.
func method(t types.Type, name string) (fn *types.Func, promoted bool) {
	object, index, _ := types.LookupFieldOrMethod(t, false, nil, name)
	fn, _ = object.(*types.Func)
	return fn, len(index) > 1
}

func (fn *function) hasString(operand ast.Expr) bool {
	m, _ := method(fn.Info.TypeOf(operand), "String")
	return m != nil
}

// mayCallString reports whether calling String on an operand, a little earlier
// than fmt would, gives the same text.
func (fn *function) mayCallString(s *subject, operand inspector.Cursor) bool {
	t := fn.typeAt(operand)
	m, promoted := method(t, "String")
	formatter, _ := method(t, "Format")
	failure, _ := method(t, "Error")
	if results := m.Signature().Results(); promoted || formatter != nil || failure != nil || types.IsInterface(t) ||
		m.Signature().Params().Len() > 0 || results.Len() != 1 || !types.Identical(results.At(0).Type(), types.Typ[types.String]) {
		return false
	}
	// fmt prints <nil> for a nil pointer, and recovers from a panic.
	if !fn.isNeverNil(operand.Node().(ast.Expr)) {
		return s.refuse("%s may be nil", types.ExprString(operand.Node().(ast.Expr)))
	}
	if !fn.isPureString(m) {
		return s.refuse("its String method may panic or change something")
	}
	// A later operand could change the value before fmt reads it.
	for n := range ast.Preorder(operand.Parent().Node()) {
		if n.Pos() > operand.Node().Pos() && fn.acts(n) {
			return false
		}
	}
	return true
}

// isNeverNil reports whether e is no pointer, an address, or a variable that
// only ever holds one.
func (fn *function) isNeverNil(e ast.Expr) bool {
	if !is[*types.Pointer](fn.Info.TypeOf(e)) {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		return fn.builtinOf(e) == "new"
	case *ast.Ident:
		v, ok := fn.Info.Uses[e].(*types.Var)
		if !ok || !checked.Holds(fn.Decl.Body, v.Pos()) || !fn.isFixed(fn.body(), v) {
			return false
		}
		value := definition(fn.Tree.At(v.Pos()))
		return value != nil && fn.isNeverNil(value)
	}
	return false
}

// isFixed reports whether a variable keeps its first value.
func (f *fixer) isFixed(b *body, v *types.Var) bool {
	return !checked.IsGlobal(v) && !slices.ContainsFunc(b.places[v], func(c inspector.Cursor) bool {
		a := f.access(c)
		return a.written || a.addressed
	})
}

// definition returns the value that is given to the name at c, or nil.
func definition(c inspector.Cursor) ast.Expr {
	kind, i := c.ParentEdge()
	switch parent := c.Parent().Node().(type) {
	case *ast.AssignStmt:
		if kind == edge.AssignStmt_Lhs && len(parent.Lhs) == len(parent.Rhs) {
			return parent.Rhs[i]
		}
	case *ast.ValueSpec:
		if kind == edge.ValueSpec_Names && len(parent.Names) == len(parent.Values) {
			return parent.Values[i]
		}
	}
	return nil
}

// isPureString reports whether a String method changes nothing and always
// returns, given a receiver that is not nil.
func (f *fixer) isPureString(m *types.Func) bool {
	if m.Pkg() != f.Pkg {
		return slices.Contains([]string{
			"(net.IP).String", "(net.IPMask).String", "(net.HardwareAddr).String", "(*bytes.Buffer).String", "(*strings.Builder).String",
		}, m.FullName())
	}
	e := f.effectsOf(m)
	return !e.opaque && !e.panics && !slices.ContainsFunc(e.writes, func(w write) bool { return w.through != local })
}
