package lower

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strings"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// keptText is how much of a string constant the IR keeps.
const keptText = 64

// exprAs lowers e and converts it as an assignment would, unless want is nil.
func (b *builder) exprAs(want *layout.Type, e ast.Expr) *ir.Node {
	n := b.expr(e)
	if want == nil || n.Type == want {
		return n
	}
	if want.Is(layout.Interface) && b.pkg.boxed[n.Type] == nil {
		b.noteBoxed(want, n.Type, b.info.TypeOf(e))
	}
	return b.convertTo(want, b.posOf(e), n)
}

func (b *builder) convertTo(want *layout.Type, pos ir.Pos, n *ir.Node) *ir.Node {
	switch {
	case want == nil || n.Type == want:
		return n
	case n.Op == ir.Nil && n.Has(ir.Implicit):
		n.Type, n.Flags = want, 0
		return n
	}
	conversion := b.NewNode(ir.Convert, pos, want)
	conversion.X, conversion.Flags = n, ir.Implicit
	return b.Settle(conversion)
}

// noteBoxed remembers where to find the methods of a type that goes into an
// interface, in case a call through the interface is devirtualized.
func (b *builder) noteBoxed(want, t *layout.Type, source types.Type) {
	if want != nil && want.Is(layout.Interface) && !t.Open && source != types.Typ[types.UntypedNil] {
		b.pkg.boxed[t] = source
	}
}

func (b *builder) expr(e ast.Expr) *ir.Node {
	e = ast.Unparen(e)
	if name, ok := e.(*ast.Ident); ok {
		if obj, ok := b.info.Uses[name].(*types.Var); ok {
			return b.variable(obj)
		}
	}
	tv := b.info.Types[e]
	if tv.Value != nil {
		return b.constant(b.posOf(e), b.typ(tv.Type), tv.Value)
	}
	typ, pos := b.valueType(e, tv.Type), b.posOf(e)
	switch e := e.(type) {
	case *ast.Ident:
		return b.name(e, e, typ)
	case *ast.BasicLit: // converted to a type parameter
		return b.constant(pos, typ, constant.MakeFromLiteral(e.Value, e.Kind, 0))
	case *ast.SelectorExpr:
		return b.selector(e, e, typ)
	case *ast.CallExpr:
		return b.call(e, typ)
	case *ast.BinaryExpr:
		return b.binary(e, typ)
	case *ast.UnaryExpr:
		return b.unary(e, typ)
	case *ast.StarExpr:
		return b.Make(ir.Deref, pos, typ, b.expr(e.X), nil)
	case *ast.IndexExpr:
		return b.index(e, typ)
	case *ast.IndexListExpr:
		return b.instantiation(e, e.X, typ)
	case *ast.SliceExpr:
		n := b.MakeList(ir.Slice, pos, typ, b.NewList(3))
		n.X = b.expr(e.X)
		for i, bound := range [...]ast.Expr{e.Low, e.High, e.Max} {
			if bound != nil {
				n.List[i] = b.expr(bound)
			}
		}
		return b.Settle(n)
	case *ast.TypeAssertExpr:
		return b.assertion(pos, b.expr(e.X), typ)
	case *ast.CompositeLit:
		return b.compositeLit(e, tv.Type)
	case *ast.FuncLit:
		return b.funcLit(e)
	}
	panic(fmt.Sprintf("unexpected expression %T", e))
}

// valueType returns the type of e's node: for "v, ok" that of v, and nil for a
// call that does not have exactly one result.
func (b *builder) valueType(e ast.Expr, t types.Type) *layout.Type {
	switch t := t.(type) {
	case nil: // made by reduce
		return b.pkg.types.boolean()
	case *types.Tuple:
		if _, isCall := e.(*ast.CallExpr); isCall {
			return nil
		}
		return b.typ(t.At(0).Type())
	case *types.Signature:
		if t.TypeParams().Len() > 0 {
			return b.pkg.types.word()
		}
	}
	return b.typ(t)
}

func (b *builder) constant(pos ir.Pos, typ *layout.Type, value constant.Value) *ir.Node {
	n := b.NewNode(ir.Const, pos, typ)
	switch value.Kind() {
	case constant.String:
		text := constant.StringVal(value)
		n.Int, n.Name = int64(len(text)), text
		if len(text) > keptText {
			n.Name = strings.ToValidUTF8(text[:keptText], "")
		}
	case constant.Bool:
		if constant.BoolVal(value) {
			n.Int = 1
		}
	default:
		var exact bool
		if n.Int, exact = constant.Int64Val(constant.ToInt(value)); !exact {
			n.Int = math.MaxInt64
		}
	}
	return n
}

func (b *builder) variable(obj *types.Var) *ir.Node {
	if v := b.pkg.locals[obj]; v != nil {
		return b.use(v)
	}
	return b.global(obj)
}

func (b *builder) global(obj *types.Var) *ir.Node {
	n := b.pkg.globals[obj]
	if n == nil {
		n = b.NewNode(ir.Global, ir.Pos{}, b.typ(obj.Type()))
		n.Name = obj.Pkg().Name() + "." + obj.Name()
		b.pkg.globals[obj] = n
	}
	return n
}

// name lowers an identifier, which whole may qualify or instantiate.
func (b *builder) name(whole ast.Expr, name *ast.Ident, typ *layout.Type) *ir.Node {
	switch obj := b.info.Uses[name].(type) {
	case *types.Var:
		return b.variable(obj)
	case *types.Const: // converted to a type parameter
		return b.constant(b.posOf(whole), typ, obj.Val())
	case *types.Nil:
		n := b.NewNode(ir.Nil, b.posOf(whole), typ)
		n.Flags = ir.Implicit // until it gets a type from its context
		return n
	case *types.Func:
		return b.funcValue(whole, name, obj, typ)
	}
	panic("unexpected name " + name.Name)
}

// selector lowers x.f, which whole may instantiate.
func (b *builder) selector(whole ast.Expr, e *ast.SelectorExpr, typ *layout.Type) *ir.Node {
	selection := b.info.Selections[e]
	switch {
	case selection == nil:
		return b.name(e, e.Sel, typ)
	case selection.Kind() == types.MethodVal:
		return b.methodValue(e, selection, b.info.TypeOf(whole).(*types.Signature))
	case selection.Kind() == types.MethodExpr:
		return b.methodExpr(e, selection, b.info.TypeOf(whole).(*types.Signature))
	}
	n, _ := b.fields(b.posOf(e), b.expr(e.X), selection.Recv(), selection.Index())
	return n
}

// fields selects a path of fields from x, whose type is t.
func (b *builder) fields(pos ir.Pos, x *ir.Node, t types.Type, path []int) (*ir.Node, types.Type) {
	for _, index := range path {
		field := fieldOf(t, index)
		t = field.Type()
		x = b.Field(pos, x, index, field.Name(), b.typ(t))
	}
	return x, t
}

func fieldOf(t types.Type, index int) *types.Var {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return t.Underlying().(*types.Struct).Field(index)
}

func (b *builder) unary(e *ast.UnaryExpr, typ *layout.Type) *ir.Node {
	pos, x := b.posOf(e), b.expr(e.X)
	switch {
	case e.Op == token.ARROW:
		return b.Make(ir.Receive, pos, typ, x, nil)
	case e.Op == token.AND && ir.StructLit <= x.Op && x.Op <= ir.MapLit:
		return b.Make(ir.PointerLit, pos, typ, x, nil)
	case e.Op == token.AND:
		return b.Make(ir.AddrOf, pos, typ, x, nil)
	}
	n := b.MakeInt(ir.Unary, pos, typ, int64(e.Op))
	n.X = x
	return n
}

func (b *builder) binary(e *ast.BinaryExpr, typ *layout.Type) *ir.Node {
	n := b.MakeInt(ir.Binary, b.posOf(e), typ, int64(e.Op))
	n.X, n.Y = b.expr(e.X), b.expr(e.Y)
	if (e.Op == token.EQL || e.Op == token.NEQ) && n.X.Type != n.Y.Type {
		// err == io.EOF boxes nothing, but err == syscall.EINTR does.
		if types.AssignableTo(b.info.TypeOf(e.X), b.info.TypeOf(e.Y)) {
			n.X = b.convertTo(n.Y.Type, b.posOf(e.X), n.X)
		} else {
			n.Y = b.convertTo(n.X.Type, b.posOf(e.Y), n.Y)
		}
	}
	return b.Settle(n)
}

func (b *builder) index(e *ast.IndexExpr, typ *layout.Type) *ir.Node {
	switch operand := core(b.info.TypeOf(e.X)).(type) {
	case *types.Signature:
		return b.instantiation(e, e.X, typ)
	case *types.Map:
		return b.Make(ir.MapIndex, b.posOf(e), typ, b.expr(e.X), b.exprAs(b.typ(operand.Key()), e.Index))
	}
	return b.Make(ir.Index, b.posOf(e), typ, b.expr(e.X), b.expr(e.Index))
}

// instantiation lowers f[T], where generic is f.
func (b *builder) instantiation(whole, generic ast.Expr, typ *layout.Type) *ir.Node {
	generic = ast.Unparen(generic)
	if selector, ok := generic.(*ast.SelectorExpr); ok {
		if b.info.Selections[selector] != nil {
			return b.selector(whole, selector, typ)
		}
		generic = selector.Sel
	}
	return b.name(whole, generic.(*ast.Ident), typ)
}

func (b *builder) assertion(pos ir.Pos, x *ir.Node, typ *layout.Type) *ir.Node {
	n := b.Make(ir.Assert, pos, typ, x, nil)
	if wanted := b.typeOperand(typ, x.Type); wanted.Op == ir.Dict {
		// It takes both the wanted type and the interface's as operands.
		n.Y, wanted.Int = wanted, ir.DictWord+ir.StaticWord
		if x.Type.Open {
			wanted.Int = 2 * ir.DictWord
		}
	}
	return n
}
