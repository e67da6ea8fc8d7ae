package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"example.com/govet-escape/internal/checked"
)

// Effects are all that some code may do, besides reading and allocating.
type effects struct {
	writes []write
	opaque bool // it calls, starts or waits for code that we cannot see
	panics bool // even if its receiver is not nil
}

// A route is how a write gets to its memory.
type route uint8

const (
	local route = iota
	global
	pointer
	element // of a slice
	entry   // of a map, to which nothing can point
)

// A write changes a value within some memory, of which only the type is known.
type write struct {
	through       route
	memory, value types.Type
}

// maxWrites keeps the effects of a long function short.
const maxWrites = 64

func (e *effects) add(writes ...write) {
	for _, w := range writes {
		if !slices.Contains(e.writes, w) {
			if e.opaque = e.opaque || len(e.writes) == maxWrites; !e.opaque {
				e.writes = append(e.writes, w)
			}
		}
	}
}

// effectsOf returns the effects of calling one of the package's functions.
func (f *fixer) effectsOf(fn *types.Func) effects {
	fn = fn.Origin()
	if known, ok := f.effects[fn]; ok {
		return known
	}
	f.effects[fn] = effects{opaque: true} // for recursion
	if decl := f.Body(fn); decl != nil {
		b := f.bodyOf(decl)
		s := scan{fixer: f, body: b, limit: decl.End() + 1}
		s.visit(b.tree.Root.ChildAt(edge.FuncDecl_Body, -1))
		f.effects[fn] = s.effects
	}
	return f.effects[fn]
}

// A scan collects the effects of the code in one function that starts before limit.
type scan struct {
	*fixer
	effects
	body  *body
	limit token.Pos
}

func (s *scan) visit(root inspector.Cursor) {
	s.opaque = s.opaque || s.body.raw
	root.Inspect(nil, func(c inspector.Cursor) bool {
		if s.opaque || c.Node().Pos() >= s.limit {
			return false
		}
		if e, ok := c.Node().(ast.Expr); ok {
			if tv := s.Info.Types[e]; tv.Value != nil || tv.IsType() {
				return false
			}
			if kind := role(c); kind == edge.AssignStmt_Lhs || kind == edge.IncDecStmt_X || kind == edge.RangeStmt_Key || kind == edge.RangeStmt_Value {
				s.assign(e)
			}
		}
		s.panics = s.panics || s.mayPanic(c)
		switch n := c.Node().(type) {
		case *ast.GoStmt, *ast.DeferStmt, *ast.SendStmt, *ast.SelectStmt:
			s.opaque = true
		case *ast.UnaryExpr:
			s.opaque = n.Op == token.ARROW
		case *ast.RangeStmt:
			t := s.Info.TypeOf(n.X)
			s.opaque = is[*types.Chan](t) || is[*types.Signature](t) || isTypeParam(t)
		case *ast.CallExpr:
			s.call(n)
		}
		return true
	})
}

func (s *scan) assign(target ast.Expr) {
	value := s.Info.TypeOf(target)
	for {
		switch e := ast.Unparen(target).(type) {
		case *ast.Ident:
			// A declaration makes a new variable.
			if v, ok := s.Info.Uses[e].(*types.Var); ok && checked.IsGlobal(v) {
				s.add(write{global, v.Type(), value})
			} else if ok {
				s.add(write{local, v.Type(), value})
			}
			return
		case *ast.StarExpr:
			s.add(write{pointer, s.Info.TypeOf(e), value})
			return
		case *ast.SelectorExpr:
			selection := s.Info.Selections[e]
			if target = e.X; selection == nil {
				target = e.Sel
				continue
			}
			for _, t := range slices.Backward(holders(selection)) {
				if is[*types.Pointer](t) {
					s.add(write{pointer, pointee(t), value})
					return
				}
			}
		case *ast.IndexExpr:
			switch t := s.Info.TypeOf(e.X).Underlying().(type) {
			case *types.Array:
				target = e.X
				continue
			case *types.Pointer:
				s.add(write{pointer, t.Elem(), value})
			case *types.Slice:
				s.fill(e.X)
			case *types.Map:
				s.add(write{entry, t, value})
			default:
				s.opaque = true
			}
			return
		default:
			s.opaque = true
			return
		}
	}
}

// fill notes a write to the elements of a slice.
func (s *scan) fill(e ast.Expr) {
	switch t := s.Info.TypeOf(e).Underlying().(type) {
	case *types.Slice:
		if !s.isFresh(e, map[*types.Var]bool{}) {
			s.add(write{element, t.Elem(), t.Elem()})
		}
	case *types.Map:
		s.add(write{entry, t, t.Elem()})
	case *types.Basic: // nil
	default:
		s.opaque = true
	}
}

// isFresh reports whether a slice can only have an array that this call made,
// and that has no other name.
func (s *scan) isFresh(e ast.Expr, assumed map[*types.Var]bool) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		return s.builtinOf(e) == "make" || s.isAppend(e) && s.isFresh(e.Args[0], assumed)
	case *ast.Ident:
		v, ok := s.Info.Uses[e].(*types.Var)
		if !ok || assumed[v] {
			return true
		}
		if assumed[v] = true; len(assumed) > 1 || !checked.Holds(s.body.tree.Decl.Body, v.Pos()) || len(s.body.places[v]) > maxUses {
			return false
		}
		name := s.body.tree.At(v.Pos())
		if spec, ok := name.Parent().Node().(*ast.ValueSpec); (!ok || len(spec.Values) > 0) && !s.isFresh(definition(name), assumed) {
			return false
		}
		return !slices.ContainsFunc(s.body.places[v], func(c inspector.Cursor) bool { return !s.keepsFresh(c, assumed) })
	}
	return false
}

// keepsFresh reports whether a use of a fresh slice neither replaces its array
// by another's nor lets any code here give it a second name.
func (s *scan) keepsFresh(c inspector.Cursor, assumed map[*types.Var]bool) bool {
	switch role(c) {
	case edge.AssignStmt_Lhs:
		return s.isFresh(definition(c), assumed)
	case edge.IndexExpr_X:
		return !s.access(c.Parent()).addressed
	case edge.ReturnStmt_Results:
		return true
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		if s.isAppend(call) && call.Args[0] == c.Node() {
			switch statement := c.Parent().Parent().Node().(type) {
			case *ast.AssignStmt:
				return len(statement.Lhs) == 1 && statement.Tok == token.ASSIGN && s.sameVariable(statement.Lhs[0], call.Args[0])
			default: // the result is only an operand
				return role(c.Parent()) == edge.ReturnStmt_Results || s.isConsumed(c.Parent())
			}
		}
		return s.isConsumed(c)
	}
	return false
}

// isConsumed reports whether c is the b in len(b), string(b) or strings.Join(b, ",").
func (s *scan) isConsumed(c inspector.Cursor) bool {
	a, ok := s.asArgument(c)
	if !ok || !is[*types.Basic](s.Info.TypeOf(a.expr())) {
		return false
	}
	if a.callee != nil {
		return behaviourOf(a.callee) == computes
	}
	return s.Info.Types[a.expr().Fun].IsType() || s.builtinOf(a.expr()) != ""
}

// sameVariable reports whether two expressions name one variable, or one field of it.
func (f *fixer) sameVariable(x, y ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		y, ok := ast.Unparen(y).(*ast.Ident)
		return ok && f.Info.ObjectOf(x) == f.Info.ObjectOf(y)
	case *ast.SelectorExpr:
		y, ok := ast.Unparen(y).(*ast.SelectorExpr)
		return ok && x.Sel.Name == y.Sel.Name && f.sameVariable(x.X, y.X)
	case *ast.StarExpr:
		y, ok := ast.Unparen(y).(*ast.StarExpr)
		return ok && f.sameVariable(x.X, y.X)
	}
	return false
}

// mayPanic reports whether a node's own operation can fail. Calls are left to call.
func (s *scan) mayPanic(c inspector.Cursor) bool {
	variable := func(e ast.Expr) bool { return e != nil && s.Info.Types[e].Value == nil }
	divides := func(op token.Token, operand ast.Expr) bool {
		return slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, op) && variable(operand)
	}
	switch n := c.Node().(type) {
	case *ast.StarExpr:
		return !s.isReceiver(n.X)
	case *ast.SelectorExpr:
		selection := s.Info.Selections[n]
		return selection != nil && (indirections(selection) > 1 || indirections(selection) == 1 && (!is[*types.Pointer](selection.Recv()) || !s.isReceiver(n.X)))
	case *ast.IndexExpr:
		switch t := s.Info.TypeOf(n.X).Underlying().(type) {
		case *types.Map:
			return contains(t.Key(), types.IsInterface)
		case *types.Array:
			return variable(n.Index) && !s.isRangeKey(c)
		case *types.Pointer:
			return !s.isReceiver(n.X) || variable(n.Index) && !s.isRangeKey(c)
		}
		return !s.isRangeKey(c)
	case *ast.SliceExpr:
		return n.Low != nil || n.High != nil || is[*types.Pointer](s.Info.TypeOf(n.X)) && !s.isReceiver(n.X)
	case *ast.RangeStmt:
		return is[*types.Pointer](s.Info.TypeOf(n.X)) && !s.isReceiver(n.X)
	case *ast.TypeAssertExpr:
		return n.Type != nil
	case *ast.SwitchStmt:
		return n.Tag != nil && contains(s.Info.TypeOf(n.Tag), types.IsInterface)
	case *ast.CompositeLit:
		t, ok := s.Info.TypeOf(n).Underlying().(*types.Map)
		return ok && contains(t.Key(), types.IsInterface)
	case *ast.BinaryExpr:
		return divides(n.Op, n.Y) || contains(s.Info.TypeOf(n.X), types.IsInterface) && contains(s.Info.TypeOf(n.Y), types.IsInterface) &&
			!s.Info.Types[n.X].IsNil() && !s.Info.Types[n.Y].IsNil()
	case *ast.AssignStmt:
		return divides(n.Tok-token.ADD_ASSIGN+token.ADD, n.Rhs[0])
	}
	return false
}

func (s *scan) isReceiver(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return false
	}
	v, ok := s.Info.Uses[name].(*types.Var)
	return ok && v == s.Info.Defs[s.body.tree.Decl.Name].(*types.Func).Signature().Recv() && s.isFixed(s.body, v)
}

// isRangeKey reports whether c is x[i] in "for i := range x". It relies on there
// being no writes but to locals.
func (s *scan) isRangeKey(c inspector.Cursor) bool {
	index := c.Node().(*ast.IndexExpr)
	fixed := func(e ast.Expr) bool {
		if star, ok := ast.Unparen(e).(*ast.StarExpr); ok {
			e = star.X
		}
		v, ok := s.Info.Uses[rootName(ast.Unparen(e))].(*types.Var)
		return ok && s.isFixed(s.body, v)
	}
	for c := range c.Enclosing((*ast.RangeStmt)(nil)) {
		if loop := c.Node().(*ast.RangeStmt); loop.Tok == token.DEFINE && s.sameVariable(loop.Key, index.Index) {
			return s.sameVariable(loop.X, index.X) && fixed(index.X) && fixed(index.Index)
		}
	}
	return false
}
