package lower

import (
	"go/ast"
	"go/constant"
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (b *builder) call(e *ast.CallExpr, typ *layout.Type) *ir.Node {
	pos, fun := b.posOf(e), b.info.Types[e.Fun]
	switch {
	case fun.IsType():
		return b.conversion(typ, e.Args[0])
	case fun.IsBuiltin():
		return b.builtin(e, typ)
	}
	sig := core(fun.Type).(*types.Signature)
	n := b.callee(e.Fun, pos)
	n.Type = typ
	args := b.arguments(e, sig)
	if last := sig.Params().Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() {
		packed := b.NewNode(ir.Nil, pos, b.typ(sig.Params().At(last).Type()))
		if extra := args[last:]; len(extra) > 0 {
			packed.Op, packed.Flags, packed.List, packed.Int = ir.SliceLit, ir.Implicit, extra, int64(len(extra))
		}
		args = append(args[:last:last], packed)
	}
	return b.addArguments(n, args)
}

func (b *builder) callWith(fun ast.Expr, pos ir.Pos, args []*ir.Node) *ir.Node {
	return b.addArguments(b.callee(fun, pos), args)
}

// addArguments puts args after a call's receiver and before its dictionary.
func (b *builder) addArguments(call *ir.Node, args []*ir.Node) *ir.Node {
	hidden := call.List
	if len(hidden) == 0 {
		call.List = args
		return call
	}
	receivers := len(hidden)
	if hidden[receivers-1].Op == ir.Dict {
		receivers--
	}
	call.List = append(append(append(b.NewList(len(hidden) + len(args))[:0], hidden[:receivers]...), args...), hidden[receivers:]...)
	return call
}

func (b *builder) arguments(e *ast.CallExpr, sig *types.Signature) []*ir.Node {
	params := sig.Params()
	return b.values(b.posOf(e), e.Args, func(i int) *layout.Type {
		if last := params.Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() && i >= last {
			return b.typ(core(params.At(last).Type()).(*types.Slice).Elem())
		}
		return b.typ(params.At(i).Type())
	})
}

// callee returns a call of fun that has only its hidden arguments.
func (b *builder) callee(fun ast.Expr, pos ir.Pos) *ir.Node {
	n := b.NewNode(ir.Call, pos, nil)
	name, selector := b.calledName(fun)
	obj, _ := b.info.Uses[name].(*types.Func)
	selection := b.info.Selections[selector]
	switch {
	case obj != nil && selection == nil:
		args := b.typeArgs(name)
		n.X = b.Ref(pos, b.instance(obj, ir.Instance, args), false)
		if len(args) > 0 {
			n.List = b.ListOf(b.dictionary(args))
		}
	case obj != nil && selection.Kind() == types.MethodVal:
		receiver, t := b.receiver(selector, selection)
		if m := b.method(selector, selection, t); m.dynamic {
			n.Op, n.X, n.Name = ir.InterfaceCall, receiver, name.Name
		} else {
			n.X, n.List = m.direct, b.ListOf(receiver)
			if m.dictionary != nil {
				n.List = b.ListOf(receiver, m.dictionary)
			}
		}
	default:
		n.X = b.expr(fun)
	}
	// f()(x) is t := f(); t(x).
	if n.X.Op > ir.Dict && ir.Any(n.X, isCallOrReceive) {
		temp := b.temp(pos, n.X.Type)
		n.Init, n.X = b.ListOf(b.Define(pos, temp, n.X)), temp.Node
	}
	return n
}

func isCallOrReceive(n *ir.Node) bool {
	return n.Op == ir.Receive || ir.Call <= n.Op && n.Op <= ir.Builtin
}

// calledName returns the f of f, x.f and x.f[T]. Either result may be nil.
func (b *builder) calledName(fun ast.Expr) (*ast.Ident, *ast.SelectorExpr) {
	switch e := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return e, nil
	case *ast.SelectorExpr:
		return e.Sel, e
	case *ast.IndexListExpr:
		return b.calledName(e.X)
	case *ast.IndexExpr:
		if b.info.Types[e.Index].IsType() {
			return b.calledName(e.X)
		}
	}
	return nil, nil
}

func (b *builder) conversion(typ *layout.Type, operand ast.Expr) *ir.Node {
	n := b.NewNode(ir.Convert, b.posOf(operand), typ)
	n.X = b.expr(operand)
	if n.X.Op == ir.Nil {
		n.X = b.convertTo(typ, n.Pos, n.X)
	}
	if n.X.Type == typ {
		n.Flags = ir.Unchanged
	}
	if n.X.Op == ir.Const && typ.Form == layout.Param && b.Target.Release >= 27 {
		n.Flags |= ir.Fixed
	}
	if n.X.Op == ir.Const && !typ.Open && typ.Is(layout.Slice) && typ.Elem().Size() > 1 {
		n.X.Name = constant.StringVal(b.info.Types[operand].Value) // all its runes must be counted
	}
	b.noteBoxed(typ, n.X.Type, b.info.TypeOf(operand))
	return b.Settle(n)
}

func (b *builder) builtin(e *ast.CallExpr, typ *layout.Type) *ir.Node {
	name, _ := b.calledName(e.Fun)
	n := b.NewNode(ir.Builtin, b.posOf(e), typ)
	n.Name = name.Name
	switch n.Name {
	case "make":
		return b.makeCall(n, e)
	case "new":
		return b.newCall(n, e.Args[0])
	case "Sizeof", "Alignof", "Offsetof": // of a generic type, or it would be constant
		n.Op, n.X = ir.Sizeof, b.NewNode(ir.TypeRef, n.Pos, b.typ(b.info.TypeOf(e.Args[0])))
		return b.Settle(n)
	case "len", "cap":
		n.Op, n.X = ir.Len, b.expr(e.Args[0])
		return b.Settle(n)
	case "append":
		n.Op = ir.Append
	case "copy":
		n.Op = ir.Copy
	case "min", "max":
		n.Op = ir.MinMax
	case "clear":
		n.Op = ir.Clear
	case "panic":
		n.Op = ir.Panic
	case "recover":
		n.Op = ir.Recover
	case "Add", "Slice", "String", "SliceData", "StringData":
		n.Op = ir.UnsafeView
	}
	n.List = b.arguments(e, b.info.TypeOf(e.Fun).(*types.Signature))
	if e.Ellipsis.IsValid() {
		n.Flags = ir.Spread
		if last := n.List[1]; last.Has(ir.Implicit) && (last.Op == ir.Reinterpret || last.Op == ir.Convert || last.Op == ir.StringToBytes) {
			n.List[1] = last.X
		}
	}
	return n
}

func (b *builder) makeCall(n *ir.Node, e *ast.CallExpr) *ir.Node {
	switch core(b.info.TypeOf(e.Args[0])).(type) {
	case *types.Slice:
		n.Op = ir.MakeSlice
	case *types.Map:
		n.Op = ir.MakeMap
	default:
		n.Op = ir.MakeChan
	}
	n.X = b.NewNode(ir.Const, n.Pos, b.pkg.types.integer())
	if len(e.Args) > 1 {
		n.X = b.expr(e.Args[1])
	}
	if len(e.Args) > 2 {
		n.Y = b.expr(e.Args[2])
	}
	return n
}

func (b *builder) newCall(n *ir.Node, operand ast.Expr) *ir.Node {
	if b.info.Types[operand].IsType() {
		n.Op, n.X = ir.New, b.typeOperand(n.Type.Elem(), nil)
		return n
	}
	// new(v) is t := v; &t.
	temp := b.temp(n.Pos, n.Type.Elem())
	n.Op, n.Init, n.X = ir.AddrOf, b.ListOf(b.Define(n.Pos, temp, b.expr(operand))), temp.Node
	return b.Settle(n)
}
