package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (b *builder) typeArgs(name *ast.Ident) []*layout.Type {
	return b.pkg.types.list(b.info.Instances[name].TypeArgs)
}

func anyOpen(args []*layout.Type) bool {
	return slices.ContainsFunc(args, func(t *layout.Type) bool { return t.Open })
}

func (b *builder) instance(obj *types.Func, kind ir.FuncKind, args []*layout.Type) *ir.Func {
	return b.pkg.instance(b.pkg.Func(obj), kind, args)
}

func (pkg *Package) instance(fn *ir.Func, kind ir.FuncKind, args []*layout.Type) *ir.Func {
	if len(args) == 0 {
		return fn
	}
	return pkg.instances.Of(fn, kind, args)
}

// dictionary returns the hidden argument of a generic function. If the type
// arguments are not known yet, it is found in the caller's own dictionary.
func (b *builder) dictionary(args []*layout.Type) *ir.Node {
	if anyOpen(args) {
		return b.MakeInt(ir.Dict, ir.Pos{}, b.pkg.types.word(), ir.DictWord)
	}
	return b.MakeInt(ir.Dict, ir.Pos{}, b.pkg.types.word(), ir.StaticWord)
}

func (b *builder) funcValue(whole ast.Expr, name *ast.Ident, obj *types.Func, typ *layout.Type) *ir.Node {
	args := b.typeArgs(name)
	if anyOpen(args) {
		callee := b.Ref(b.posOf(whole), b.instance(obj, ir.Instance, args), false)
		return b.bind(Anchor(whole), b.info.Instances[name].Type.(*types.Signature), callee, nil, b.dictionary(args), nil)
	}
	if instance, ok := b.info.Instances[name]; ok {
		typ = b.typ(instance.Type)
	}
	n := b.Ref(b.posOf(whole), b.instance(obj, ir.Adapter, args), false)
	n.Type = typ
	return n
}

// receiver lowers the x of x.M to the value that M receives, and returns the
// type that provides M.
func (b *builder) receiver(e *ast.SelectorExpr, selection *types.Selection) (*ir.Node, types.Type) {
	return b.adjustReceiver(b.posOf(e), b.expr(e.X), selection)
}

func (b *builder) adjustReceiver(pos ir.Pos, x *ir.Node, selection *types.Selection) (*ir.Node, types.Type) {
	path := selection.Index()
	x, t := b.fields(pos, x, selection.Recv(), path[:len(path)-1])
	if types.IsInterface(t) { // or a type parameter
		return x, t
	}
	return b.Receiver(pos, x, hasPointerReceiver(selection.Obj().(*types.Func))), t
}

func hasPointerReceiver(method *types.Func) bool {
	_, pointer := types.Unalias(method.Signature().Recv().Type()).(*types.Pointer)
	return pointer
}

// A method holds the ways to call a method.
type method struct {
	dynamic    bool     // through an interface
	direct     *ir.Node // otherwise what to call
	dictionary *ir.Node // its hidden argument, or nil
	// exact needs no hidden argument. It is nil for a dynamic method, for
	// one with type parameters of its own, and if the type arguments are open.
	exact *ir.Func
}

// method finds the selected method of t, which declares it.
func (b *builder) method(e *ast.SelectorExpr, selection *types.Selection, t types.Type) method {
	obj := selection.Obj().(*types.Func)
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		word := b.MakeInt(ir.Dict, b.posOf(e), b.pkg.types.word(), 1+ir.DictWord)
		word.Name = obj.Name()
		return method{direct: word}
	}
	if types.IsInterface(t) {
		if !obj.Exported() {
			b.pkg.dispatched[obj.Name()] = true
		}
		return method{dynamic: true}
	}
	args := append(b.pkg.types.list(receiverBase(t).TypeArgs()), b.typeArgs(e.Sel)...)
	m := method{direct: b.Ref(b.posOf(e), b.instance(obj, ir.Instance, args), true)}
	if obj.Name() == "Loop" && obj.Pkg().Path() == "testing" && b.discarded == nil {
		b.discarded = map[*ir.Node][]*layout.Type{}
	}
	if len(args) > 0 {
		m.dictionary = b.dictionary(args)
	}
	if !anyOpen(args) && obj.Origin().Signature().TypeParams().Len() == 0 {
		m.exact = b.instance(obj, ir.Adapter, args)
	}
	return m
}

func (b *builder) methodValue(e *ast.SelectorExpr, selection *types.Selection, sig *types.Signature) *ir.Node {
	receiver, t := b.receiver(e, selection)
	m := b.method(e, selection, t)
	if !m.dynamic && m.exact == nil {
		return b.bind(Anchor(e), sig, m.direct, receiver, m.dictionary, nil)
	}
	n := b.Make(ir.MethodValue, b.posOf(e), b.typ(sig), receiver, nil)
	n.Name, n.Func = e.Sel.Name, m.exact
	if m.exact != nil && m.exact.Origin == nil && !b.dead {
		b.pkg.bound = append(b.pkg.bound, m.exact)
	}
	return n
}

func (b *builder) methodExpr(e *ast.SelectorExpr, selection *types.Selection, sig *types.Signature) *ir.Node {
	path := selection.Index()
	t := selection.Recv()
	for _, index := range path[:len(path)-1] {
		t = fieldOf(t, index).Type()
	}
	m := b.method(e, selection, t)
	_, viaPointer := types.Unalias(t).(*types.Pointer)
	adjusted := len(path) > 1 || !types.IsInterface(t) && viaPointer != hasPointerReceiver(selection.Obj().(*types.Func))
	switch {
	case m.dynamic, m.exact != nil && (!adjusted || !b.typ(selection.Recv()).Open):
		n := b.Ref(b.posOf(e), m.exact, true)
		n.Type = b.typ(sig)
		if adjusted { // the compiler calls a wrapper, but uses the method's tags
			n.Flags |= ir.Fixed
		}
		return n
	case m.direct.Op == ir.Dict && !adjusted:
		m.direct.Type = b.typ(sig)
		return m.direct
	}
	return b.bind(Anchor(e), sig, m.direct, nil, m.dictionary, selection)
}

// bind returns a closure of type sig that calls callee with a fixed receiver
// and dictionary, either of which may be nil. Given the selection of a method
// expression, it takes the receiver from its first parameter.
func (b *builder) bind(at token.Pos, sig *types.Signature, callee, receiver, dictionary *ir.Node, selection *types.Selection) *ir.Node {
	pos := ir.PosOf(at)
	var init []*ir.Node
	var temps []*ir.Var
	for _, operand := range []**ir.Node{&callee, &receiver, &dictionary} {
		if *operand != nil && (*operand).Op != ir.FuncRef {
			temp := b.temp(pos, (*operand).Type)
			init, temps = append(init, b.Define(pos, temp, *operand)), append(temps, temp)
			*operand = temp.Node
		}
	}
	n := b.closure(ir.Thunk, at, b.typ(sig), func(fn *ir.Func) {
		for _, t := range b.pkg.types.tuple(sig.Params()) {
			fn.Params = append(fn.Params, b.NewVar(fn, ir.Param, ".p"+strconv.Itoa(len(fn.Params)), ir.Pos{}, t))
		}
		for _, t := range b.pkg.types.tuple(sig.Results()) {
			fn.Results = append(fn.Results, b.NewVar(fn, ir.Result, "~r"+strconv.Itoa(len(fn.Results)), ir.Pos{}, t))
		}
		args := slices.Concat([]*ir.Node{receiver}, b.Uses(fn.Params), []*ir.Node{dictionary})
		if selection != nil {
			args[1], _ = b.adjustReceiver(pos, args[1], selection)
		}
		fn.Captures = temps
		b.Forward(fn, callee, slices.DeleteFunc(args, func(arg *ir.Node) bool { return arg == nil }))
	})
	n.Init = init
	return n
}

// Methods returns the methods that a call through an interface can reach, for
// a type that this package puts in one. It reports false for any other type.
func (pkg *Package) Methods(t *layout.Type) ([]ir.MethodEntry, bool) {
	source := pkg.boxed[t]
	entries, known := pkg.methodSets[t]
	if known || source == nil {
		return entries, known
	}
	for selection := range types.NewMethodSet(source).Methods() {
		obj := selection.Obj().(*types.Func)
		if !pkg.visible(obj) || obj.Signature().TypeParams().Len() > 0 {
			continue
		}
		entry := ir.MethodEntry{Name: obj.Name()}
		provider := source
		for _, index := range selection.Index()[:len(selection.Index())-1] {
			provider = fieldOf(provider, index).Type()
			entry.Path = append(entry.Path, pkg.types.of(provider))
		}
		if !types.IsInterface(provider) {
			fn, found := pkg.find(obj)
			if !found {
				continue // its package calls it through no interface
			}
			entry.Func = pkg.instance(fn, ir.Adapter, pkg.types.list(receiverBase(provider).TypeArgs()))
			entry.Indirect = hasPointerReceiver(obj)
		}
		entries = append(entries, entry)
	}
	pkg.methodSets[t] = entries
	return entries, true
}

// visible reports whether code outside this package can end up calling method.
func (pkg *Package) visible(method *types.Func) bool {
	return method.Exported() || method.Pkg() != pkg.source.Pkg || pkg.dispatched[method.Name()]
}
