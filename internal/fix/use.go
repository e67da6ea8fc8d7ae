package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/ir"
)

// A body is a declared function with an index of its names.
type body struct {
	tree   *checked.Tree
	names  map[string]bool
	places map[*types.Var][]inspector.Cursor // where each is used, in order
	// raw tells whether it handles addresses in ways that the compiler cannot see.
	raw, jumps bool
}

func (f *fixer) bodyOf(decl *ast.FuncDecl) *body {
	if known := f.bodies[decl]; known != nil {
		return known
	}
	b := &body{tree: f.paths.Func(decl).Tree, names: map[string]bool{}, places: map[*types.Var][]inspector.Cursor{}}
	for c := range b.tree.Root.Preorder((*ast.Ident)(nil), (*ast.BranchStmt)(nil)) {
		name, ok := c.Node().(*ast.Ident)
		if !ok {
			b.jumps = b.jumps || c.Node().(*ast.BranchStmt).Tok == token.GOTO
			continue
		}
		b.names[name.Name] = true
		switch object := f.Info.Uses[name].(type) {
		case nil:
		case *types.Var:
			if !object.IsField() {
				b.places[object] = append(b.places[object], c)
			}
		default:
			b.raw = b.raw || isRaw(object)
		}
	}
	f.bodies[decl] = b
	return b
}

func isRaw(object types.Object) bool {
	if object.Pkg() == nil {
		return false
	}
	switch name := object.Name(); object.Pkg().Path() {
	case "unsafe":
		return name != "Sizeof" && name != "Alignof" && name != "Offsetof"
	case "runtime":
		return name == "SetFinalizer" || name == "AddCleanup" || name == "Pin"
	case "weak":
		return true
	}
	return false
}

// An access is what an expression does with a variable, or with other memory.
type access struct {
	// operand is the memory concerned: v.f[0] for v, if f is an array.
	operand inspector.Cursor
	// pointer is the &x, x[:] or x.Method that takes its address, if addressed.
	pointer            inspector.Cursor
	addressed, written bool
}

func role(c inspector.Cursor) edge.Kind {
	kind, _ := c.ParentEdge()
	return kind
}

func (f *fixer) typeAt(c inspector.Cursor) types.Type { return f.Info.TypeOf(c.Node().(ast.Expr)) }

// access classifies the use of the addressable expression at c.
func (f *fixer) access(c inspector.Cursor) access {
	for ; ; c = c.Parent() {
		addressed := access{operand: c, pointer: c.Parent(), addressed: true}
		switch kind := role(c); kind {
		case edge.ParenExpr_X:
			continue
		case edge.SelectorExpr_X:
			switch selection := f.Info.Selections[c.Parent().Node().(*ast.SelectorExpr)]; {
			case indirections(selection) > 0:
			case selection.Kind() == types.FieldVal:
				continue
			case hasPointerReceiver(selection.Obj().(*types.Func)):
				return addressed
			}
		case edge.IndexExpr_X, edge.SliceExpr_X:
			switch t := f.typeAt(c); {
			case isTypeParam(t), is[*types.Array](t) && kind == edge.SliceExpr_X: // the former may be an array
				return addressed
			case is[*types.Array](t):
				continue
			}
		case edge.UnaryExpr_X:
			if c.Parent().Node().(*ast.UnaryExpr).Op == token.AND {
				return addressed
			}
		case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
			return access{operand: c, written: true}
		}
		return access{operand: c}
	}
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func hasPointerReceiver(method *types.Func) bool {
	return is[*types.Pointer](method.Signature().Recv().Type())
}

// holders returns the types of the operand and of the embedded fields through
// which a selection gets to its field or method.
func holders(selection *types.Selection) []types.Type {
	path := []types.Type{selection.Recv()}
	for _, index := range selection.Index()[:len(selection.Index())-1] {
		path = append(path, pointee(path[len(path)-1]).Underlying().(*types.Struct).Field(index).Type())
	}
	return path
}

// indirections counts the pointers on a selection's path.
func indirections(selection *types.Selection) int {
	return len(slices.DeleteFunc(holders(selection), func(t types.Type) bool { return !is[*types.Pointer](t) }))
}

// pointee returns what t points to, or t if it is no pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// closureAround returns the outermost func literal or range-over-func loop that
// makes the use at c a capture of a variable declared at pos.
func (f *fixer) closureAround(c inspector.Cursor, pos token.Pos) (closure inspector.Cursor, found bool) {
	for ; !checked.Holds(c.Node(), pos); c = c.Parent() {
		if _, ok := c.Node().(*ast.FuncLit); ok {
			closure, found = c, true
		} else if loop, ok := c.Parent().Node().(*ast.RangeStmt); ok && c.Node() == loop.Body && !checked.Holds(loop, pos) && f.isIterator(loop.X) {
			closure, found = c.Parent(), true
		}
	}
	return closure, found
}

func (f *fixer) isIterator(e ast.Expr) bool { return is[*types.Signature](f.Info.TypeOf(e)) }

// An argument is an operand of a call. The index counts a receiver as the first.
type argument struct {
	call   inspector.Cursor
	callee *types.Func // nil unless it is a declared function
	index  int
}

func (a argument) expr() *ast.CallExpr { return a.call.Node().(*ast.CallExpr) }

// param returns the parameter that receives the argument, and whether that
// packs it with others.
func (a argument) param() (param *types.Var, packed bool) {
	signature, index := a.callee.Origin().Signature(), a.index
	if signature.Recv() != nil {
		if index--; index < 0 {
			return signature.Recv(), false
		}
	}
	last := signature.Params().Len() - 1
	return signature.Params().At(min(index, last)), signature.Variadic() && index >= last && !a.expr().Ellipsis.IsValid()
}

// asArgument returns the call that is made at once with the value or the method
// selector at c. A go or defer statement makes it later.
func (f *fixer) asArgument(c inspector.Cursor) (a argument, ok bool) {
	kind, index := c.ParentEdge()
	if kind != edge.CallExpr_Args && kind != edge.CallExpr_Fun || role(c.Parent()) == edge.GoStmt_Call || role(c.Parent()) == edge.DeferStmt_Call {
		return a, false
	}
	a = argument{call: c.Parent(), index: index}
	a.callee = typeutil.StaticCallee(f.Info, a.expr())
	if selector, ok := ast.Unparen(a.expr().Fun).(*ast.SelectorExpr); ok && f.Info.Selections[selector] != nil {
		if a.index++; f.Info.Selections[selector].Kind() == types.MethodExpr {
			a.callee = nil
		}
	}
	return a, true
}

func (f *fixer) builtinOf(call *ast.CallExpr) string {
	if builtin, ok := typeutil.Callee(f.Info, call).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// isLent reports whether nothing holds a pointer once its statement has run.
func (f *fixer) isLent(pointer inspector.Cursor) bool {
	for role(pointer) == edge.ParenExpr_X || role(pointer) == edge.SliceExpr_X {
		pointer = pointer.Parent()
	}
	a, ok := f.asArgument(pointer)
	if !ok {
		return false
	}
	if _, isMethod := pointer.Node().(*ast.SelectorExpr); isMethod && a.index != 0 {
		return false // a method value
	}
	if a.callee == nil {
		switch f.builtinOf(a.expr()) {
		case "copy", "clear", "len", "cap":
			return true
		case "append":
			return a.index > 0 && a.expr().Ellipsis.IsValid()
		}
		return f.Info.Types[a.expr().Fun].IsType() && types.Identical(f.Info.TypeOf(a.expr()).Underlying(), types.Typ[types.String])
	}
	// A box or a pack would put the pointer at another depth than the tag's.
	if param, packed := a.param(); packed || types.IsInterface(param.Type()) || a.callee.Pkg() == f.Pkg && f.Body(a.callee) == nil {
		return false
	}
	tags := f.a.Tags(a.callee)
	if tags == nil {
		return false
	}
	leaks := tags[a.index].Leaks
	for result := range ir.Sink(ir.MaxTaggedResults) {
		if leaks.To(ir.FirstResult+result) == 0 && role(a.call) != edge.ExprStmt_X {
			return false
		}
	}
	return leaks.To(ir.Heap) != 0
}

// contains reports whether test holds for t or for a part that t holds by value.
func contains(t types.Type, test func(types.Type) bool) bool {
	seen := map[types.Type]bool{}
	var search func(t types.Type) bool
	search = func(t types.Type) bool {
		if seen[t] {
			return false
		}
		if seen[t] = true; test(t) {
			return true
		}
		switch t := t.Underlying().(type) {
		case *types.Array:
			return search(t.Elem())
		case *types.Struct:
			for field := range t.Fields() {
				if search(field.Type()) {
					return true
				}
			}
		}
		return false
	}
	return search(t)
}

// holdsLock reports whether go vet would object to a copy.
func holdsLock(t types.Type) bool {
	return contains(t, func(t types.Type) bool {
		named, ok := types.Unalias(t).(*types.Named)
		if !ok || !is[*types.Struct](named) && !is[*types.Basic](named) {
			return false
		}
		if path := named.Obj().Pkg().Path(); path == "sync" || path == "sync/atomic" {
			return true
		}
		return slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return m.Name() == "Lock" && hasPointerReceiver(m) })
	})
}

// mayPointToItself reports whether a method could have hidden a value's address
// in the value, as strings.Builder's do.
func mayPointToItself(t types.Type) bool {
	return contains(t, func(outer types.Type) bool {
		return contains(outer, func(part types.Type) bool {
			if basic, ok := part.Underlying().(*types.Basic); ok {
				return basic.Kind() == types.Uintptr || basic.Kind() == types.UnsafePointer
			}
			return isTypeParam(part) || part != outer && is[*types.Pointer](part) && types.Identical(pointee(part), outer)
		})
	})
}
