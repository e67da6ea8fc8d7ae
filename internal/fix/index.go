package fix

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"go/version"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// indexElement points at a slice's element instead of at the loop's copy of it.
// Nobody can tell while neither changes, and nothing keeps or compares the pointer.
//
//	for _, v := range s { print(&v) } // for i := range s { print(&s[i]) }
func (fn *function) indexElement(s *subject) *proposal {
	v := s.variable
	if v == nil || role(v.name) != edge.RangeStmt_Value || len(v.uses) == 0 {
		return nil
	}
	at := v.name.Parent()
	loop := at.Node().(*ast.RangeStmt)
	slice, ok := fn.Info.TypeOf(loop.X).Underlying().(*types.Slice)
	root := rootName(loop.X)
	// Before Go 1.22 all iterations share the variable.
	if language := fn.Info.FileVersions[fn.declaration.File]; !ok || root == nil || language != "" && version.Compare(language, "go1.22") < 0 {
		return nil
	}
	if slices.ContainsFunc(v.uses, func(u use) bool { return u.captured || u.written }) || fn.body().jumps || fn.HasComment(loop.For, loop.Body.Lbrace) {
		return nil
	}
	loan := loan{fixer: fn.fixer, seen: map[*types.Var]bool{}, home: fn.body()}
	for _, u := range v.uses {
		if u.addressed && (!loan.isRead(fn.body(), u.pointer) || fn.Lookup(root.Name, u.name.Pos()) != fn.Info.Uses[root]) {
			return nil
		}
	}
	if !fn.staysUnchanged(v, at, slice.Elem(), loan.held) {
		s.refuse("the loop may change the elements of %s, or %[1]s itself", types.ExprString(loop.X))
		return nil
	}

	key := loop.Key.(*ast.Ident)
	index := key.Name
	p := &proposal{title: fmt.Sprintf("Point at the element of %s, not at its copy", types.ExprString(loop.X)), shares: true}
	if index == "_" {
		index = fn.indexName(loop)
		p.edits = append(p.edits, checked.Replace(key.Pos(), key.End(), index))
	}
	counter, _ := fn.Info.Defs[key].(*types.Var)
	if key.Name != "_" && !fn.isFixed(fn.body(), counter) {
		return nil
	}
	for _, u := range v.uses {
		if u.addressed {
			if key.Name != "_" && fn.Lookup(index, u.name.Pos()) != counter {
				return nil
			}
			p.edits = append(p.edits, checked.Replace(u.name.Pos(), u.name.End(), types.ExprString(loop.X)+"["+index+"]"))
		}
	}
	if !slices.ContainsFunc(v.uses, func(u use) bool { return !u.addressed }) {
		p.edits = append(p.edits, checked.Replace(key.End(), loop.Value.End(), ""))
	}
	// This changes nothing, but keeps a fix that renames the slice from being applied at the same time.
	p.edits = append(p.edits, checked.Replace(root.Pos(), root.End(), root.Name))
	// The array may now escape, once.
	p.allocating = []span{{fn.Decl.Pos(), loop.Pos()}}
	return p
}

// indexLocally is indexElement where the pointer stays in the function, so that
// it costs nothing at all. Otherwise a caller's array may have to escape.
func (fn *function) indexLocally(s *subject) *proposal {
	if slices.ContainsFunc(s.flows, func(flow escape.Flow) bool { return flow.Last().Cause != ir.OutlivedLoop }) {
		return nil
	}
	return fn.indexElement(s)
}

// isBuffered reports whether the package keeps elements of a type on the stack,
// in an array that a slice may fill only in part.
//
//	batch := make([]T, 0, 512)
func (f *fixer) isBuffered(elem *layout.Type) bool {
	if f.buffered == nil {
		f.buffered = map[*layout.Type]bool{}
		for _, graph := range f.a.GraphsOf(f.a.Own()...) {
			for site := range graph.Sites() {
				n := site.Node
				isArray := n.Op == ir.Local && n.Var.AddrTaken && n.Type.Is(layout.Array)
				if !site.Escapes && (isArray || n.Op == ir.MakeSlice && !isVariableMake(site)) {
					f.buffered[n.Type.Elem()] = true
				}
			}
		}
	}
	return f.buffered[elem]
}

// indexName returns a name that the loop does not mention, and that the fixes of
// the loops around it do not choose.
func (fn *function) indexName(loop *ast.RangeStmt) string {
	skip := -1
	for range fn.Tree.At(loop.Pos()).Enclosing((*ast.RangeStmt)(nil)) {
		skip++
	}
	for i := 0; ; i++ {
		name := fmt.Sprint("i", i)
		if i < 3 {
			name = string(rune('i' + i))
		}
		if i >= skip && !mentions(loop, name) && fn.Lookup(name, loop.Pos()) == nil {
			return name
		}
	}
}

// staysUnchanged reports whether the element is still equal to v at each use of
// v or of a pointer to it, and the loop's operand is still the same slice.
func (fn *function) staysUnchanged(v *variable, at inspector.Cursor, elem types.Type, held bool) bool {
	loop := at.Node().(*ast.RangeStmt)
	body := at.ChildAt(edge.RangeStmt_Body, -1)
	whole := scan{fixer: fn.fixer, body: fn.body(), limit: fn.Decl.End() + 1}
	live := whole
	if whole.visit(body); held {
		// From the outermost statement around the loop to the end.
		top := at
		for top.Parent().Node() != fn.Decl.Body {
			top = top.Parent()
		}
		for ok := true; ok; top, ok = top.NextSibling() {
			live.visit(top)
		}
	} else {
		for c := v.uses[len(v.uses)-1].anchor; c != body; c = c.Parent() {
			switch c.Node().(type) {
			case ast.Expr, *ast.ForStmt, *ast.RangeStmt:
				live.limit = c.Node().End()
			}
		}
		live.visit(body)
	}
	if live.opaque || slices.ContainsFunc(live.writes, func(w write) bool { return w.mayChange(elem) }) {
		return false
	}
	if name, ok := loop.X.(*ast.Ident); ok && fn.isPrivate(fn.Info.Uses[name].(*types.Var), loop) {
		return true
	}
	// The slice and each pointer that leads to it must stay as they are.
	for e := loop.X; !whole.opaque; {
		path := []types.Type{fn.Info.TypeOf(e)}
		selector, more := e.(*ast.SelectorExpr)
		if more = more && fn.Info.Selections[selector] != nil; more {
			path, e = append(path, holders(fn.Info.Selections[selector])...), selector.X
		}
		for _, t := range path {
			if !is[*types.Struct](t) && slices.ContainsFunc(whole.writes, func(w write) bool { return w.through != entry && contains(w.value, alike(t)) }) {
				return false
			}
		}
		if !more {
			return true
		}
	}
	return false
}

// isPrivate reports whether a local cannot change while a loop runs.
func (fn *function) isPrivate(v *types.Var, loop ast.Node) bool {
	return !checked.IsGlobal(v) && !slices.ContainsFunc(fn.body().places[v], func(c inspector.Cursor) bool {
		a := fn.access(c)
		if a.written {
			_, captured := fn.closureAround(c, v.Pos())
			return captured || checked.Holds(loop, c.Node().Pos()) || fn.hostOf(loop.Pos()) != fn.hostOf(v.Pos())
		}
		return a.addressed
	})
}

// alike tests whether a pointer conversion could make a type out of t.
func alike(t types.Type) func(types.Type) bool {
	return func(other types.Type) bool {
		return types.IdenticalIgnoreTags(t.Underlying(), other.Underlying()) || isTypeParam(t) || isTypeParam(other)
	}
}

func holdsArrayOf(t, elem types.Type) bool {
	return contains(t, func(part types.Type) bool {
		array, ok := part.Underlying().(*types.Array)
		return ok && alike(elem)(array.Elem()) || isTypeParam(part)
	})
}

// mayChange reports whether a write may hit an element of a slice of elem.
func (w write) mayChange(elem types.Type) bool {
	switch w.through {
	case entry:
		return false
	case pointer:
		if contains(elem, alike(w.memory)) {
			return true
		}
		if array, ok := w.memory.Underlying().(*types.Array); ok && holdsArrayOf(elem, array.Elem()) {
			return true // a part of an array, by way of a slice
		}
	case element:
		if alike(elem)(w.memory) || holdsArrayOf(elem, w.memory) {
			return true
		}
	}
	return holdsArrayOf(w.memory, elem)
}

// A loan follows a pointer through the package's code.
type loan struct {
	*fixer
	seen map[*types.Var]bool
	home *body
	held bool // by a variable of the function that lends it
}

// isRead reports whether nothing keeps, returns or compares the pointer, slice
// or method selector at c. Writes through it are among the effects.
func (l *loan) isRead(b *body, c inspector.Cursor) bool {
	if selector, ok := c.Node().(*ast.SelectorExpr); ok && l.Info.Selections[selector] != nil && l.Info.Selections[selector].Kind() == types.MethodVal {
		return role(c) == edge.CallExpr_Fun && l.isReadByCallee(c)
	}
	parent := c.Parent()
	switch kind, index := c.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.SliceExpr_X:
		return l.isRead(b, parent)
	case edge.SelectorExpr_X:
		if l.Info.Selections[parent.Node().(*ast.SelectorExpr)].Kind() == types.MethodVal {
			return l.isRead(b, parent)
		}
		fallthrough
	case edge.StarExpr_X, edge.IndexExpr_X:
		if types.IsInterface(l.typeAt(parent)) && is[*types.Slice](l.typeAt(c)) {
			return false // it may be the pointer itself, out of a pack
		}
		a := l.access(parent)
		return !a.addressed || l.isRead(b, a.pointer)
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		test := parent.Node().(*ast.BinaryExpr)
		return l.Info.Types[test.X].IsNil() || l.Info.Types[test.Y].IsNil()
	case edge.AssignStmt_Lhs:
		return true
	case edge.AssignStmt_Rhs:
		name, _ := parent.Node().(*ast.AssignStmt).Lhs[index].(*ast.Ident)
		v, ok := l.Info.ObjectOf(name).(*types.Var)
		l.held = l.held || b == l.home
		return ok && checked.Holds(b.tree.Decl.Body, v.Pos()) && v.Kind() != types.ResultVar && l.isOnlyRead(b, v)
	case edge.CallExpr_Args:
		return l.isReadByCallee(c)
	}
	return false
}

func (l *loan) isReadByCallee(c inspector.Cursor) bool {
	a, ok := l.asArgument(c)
	switch {
	case !ok:
		return false
	case a.callee == nil:
		return l.builtinOf(a.expr()) == "len"
	case l.mayPrintAddress(a, l.typeAt(c)):
		return false
	case a.callee.Pkg() != l.Pkg:
		// Errorf keeps an error that it wraps.
		failure, _ := method(l.typeAt(c), "Error")
		kind := behaviourOf(a.callee)
		param, _ := a.param()
		isOperand := isAnySlice(param.Type()) || types.IsInterface(param.Type()) && param.Type().Underlying().(*types.Interface).Empty()
		return (kind == formats || kind == prints) && isOperand && failure == nil && l.methodsOnlyRead(l.typeAt(c))
	}
	decl := l.Body(a.callee)
	param, packed := a.param()
	if types.IsInterface(param.Type()) || packed {
		if failure, _ := method(l.typeAt(c), "Error"); failure != nil || !l.methodsOnlyRead(l.typeAt(c)) {
			return false
		}
	}
	return decl != nil && l.isOnlyRead(l.bodyOf(decl), param)
}

var addressVerb = regexp.MustCompile(`%[-+# \d.*\[\]]*p`)

// mayPrintAddress reports whether fmt could print a pointer of type t itself, if
// it is among the operands that a call takes in interfaces.
func (l *loan) mayPrintAddress(a argument, t types.Type) bool {
	param, packed := a.param()
	if !packed && !types.IsInterface(param.Type()) || a.callee.Pkg().Path() == "encoding/json" {
		return false
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		switch pointer.Elem().Underlying().(type) {
		case *types.Struct, *types.Array, *types.Slice, *types.Map:
		default:
			return true
		}
	}
	parameters := a.callee.Signature().Params()
	for i, arg := range a.expr().Args {
		value := l.Info.Types[arg].Value
		if value != nil && value.Kind() == constant.String && addressVerb.MatchString(constant.StringVal(value)) {
			return true
		}
		if isFormat := packed && i == parameters.Len()-2 && is[*types.Basic](parameters.At(i).Type()); isFormat && value == nil {
			return true
		}
	}
	return false
}

// methodsOnlyRead reports whether the methods that fmt or json may call on a
// pointer, or on one to a part of its value, do not keep or compare it.
func (l *loan) methodsOnlyRead(t types.Type) bool {
	return !contains(pointee(t), func(part types.Type) bool {
		return slices.ContainsFunc(formattingMethods(types.NewPointer(part)), func(m *types.Func) bool {
			decl := l.Body(m)
			return hasPointerReceiver(m) && m.Pkg().Path() != "time" && (decl == nil || !l.isOnlyRead(l.bodyOf(decl), m.Origin().Signature().Recv()))
		})
	})
}

func (l *loan) isOnlyRead(b *body, v *types.Var) bool {
	if l.seen[v] {
		return true
	}
	l.seen[v] = true
	return !slices.ContainsFunc(b.places[v], func(c inspector.Cursor) bool {
		_, captured := l.closureAround(c, v.Pos())
		return captured || !l.isRead(b, c)
	})
}
