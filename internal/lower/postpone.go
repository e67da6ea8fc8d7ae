package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// postponed lowers go or defer, which can only call a func().
//
//	defer f(x) // t := x; defer func() { f(t) }()
func (b *builder) postponed(op ir.Op, keyword token.Pos, source *ast.CallExpr) *ir.Node {
	pos := ir.PosOf(keyword)
	call := b.expr(source)
	n := b.NewNode(op, pos, nil)
	n.Init, call.Init = call.Init, nil
	if call.Op == ir.Call && len(call.List) == 0 && core(b.info.TypeOf(source.Fun)).(*types.Signature).Results().Len() == 0 {
		call.Flags |= ir.Fixed
		n.X = call
		return n
	}

	var temps []*ir.Var
	var values []*ir.Node
	evaluateNow := func(operand **ir.Node) {
		at := (*operand).Pos
		if (*operand).Op <= ir.Global {
			at = pos
		}
		temp := b.temp(at, (*operand).Type)
		temps, values = append(temps, temp), append(values, *operand)
		*operand = temp.Node
	}
	if call.Op == ir.InterfaceCall {
		evaluateNow(&call.X)
	} else if call.X != nil {
		eachVarying(&call.X, evaluateNow)
	}
	for i := range call.List {
		eachVarying(&call.List[i], evaluateNow)
	}
	if len(temps) > 0 {
		n.Init = append(n.Init, b.AssignAll(pos, b.Uses(temps), values, temps))
	}
	if call.Op == ir.InterfaceCall {
		n.Init = append(n.Init, b.nilCheck(pos, temps[0]))
	}
	thunk := b.closure(ir.Thunk, keyword, b.Types.Make(layout.Func, 0), func(fn *ir.Func) {
		fn.Captures, fn.Body = temps, b.seq(b.ListOf(call))
	})
	n.X = b.Make(ir.Call, call.Pos, nil, thunk, nil)
	n.X.Flags = ir.Fixed
	return n
}

// eachVarying visits the parts of an operand whose values could change before
// the call is made.
func eachVarying(operand **ir.Node, visit func(**ir.Node)) {
	switch n := *operand; {
	case n.Op == ir.Const, n.Op == ir.Nil, n.Op == ir.FuncRef, n.Op == ir.New:
	case n.Op == ir.Reinterpret && n.Type.Is(layout.Uintptr) && n.X.Type.Is(layout.UnsafePointer):
		eachVarying(&n.X, visit)
	case n.Op == ir.KeyValue:
		eachVarying(&n.Y, visit)
	case n.Op == ir.ArrayLit, n.Op == ir.SliceLit, n.Op == ir.StructLit:
		for i := range n.List {
			eachVarying(&n.List[i], visit)
		}
	default:
		visit(operand)
	}
}

// nilCheck stands for the test that an interface has a method table.
func (b *builder) nilCheck(pos ir.Pos, v *ir.Var) *ir.Node {
	table := b.MakeInt(ir.Unary, pos, b.pkg.types.integer(), int64(token.AND))
	table.X = v.Node
	return b.MakeList(ir.Builtin, pos, nil, b.ListOf(table))
}
