package lower

import (
	"go/ast"
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (b *builder) compositeLit(e *ast.CompositeLit, t types.Type) *ir.Node {
	pos := b.posOf(e)
	if pointer, ok := core(t).(*types.Pointer); ok { // []*T{{...}}
		return b.Make(ir.PointerLit, pos, b.typ(t), b.compositeLit(e, pointer.Elem()), nil)
	}
	n := b.MakeList(ir.StructLit, pos, b.typ(t), b.NewList(len(e.Elts)))
	var key, elem *layout.Type
	switch t := core(t).(type) {
	case *types.Struct:
		for i, element := range e.Elts {
			if keyed, ok := element.(*ast.KeyValueExpr); ok {
				n.List[i] = b.element(b.typ(b.info.Uses[keyed.Key.(*ast.Ident)].Type()), keyed.Value)
			} else {
				n.List[i] = b.element(b.typ(t.Field(i).Type()), element)
			}
		}
		return n
	case *types.Array:
		n.Op, elem = ir.ArrayLit, b.typ(t.Elem())
	case *types.Slice:
		n.Op, elem = ir.SliceLit, b.typ(t.Elem())
	case *types.Map:
		n.Op, key, elem = ir.MapLit, b.typ(t.Key()), b.typ(t.Elem())
	}
	var next int64
	for i, element := range e.Elts {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			n.List[i] = b.Make(ir.KeyValue, b.posOf(keyed.Key), nil, b.exprAs(key, keyed.Key), b.element(elem, keyed.Value))
			next = n.List[i].X.Int
		} else {
			n.List[i] = b.element(elem, element)
		}
		if next++; n.Op == ir.SliceLit {
			n.Int = max(n.Int, next)
		}
	}
	return n
}

// element lowers a value in a composite literal. No stage reads the numbers that
// generated tables are full of, so all those of one type share a node.
func (b *builder) element(want *layout.Type, e ast.Expr) *ir.Node {
	if _, plain := e.(*ast.BasicLit); !plain || want.Kind() > layout.Complex {
		return b.exprAs(want, e)
	}
	n := b.pkg.numbers[want]
	if n == nil {
		n = b.NewNode(ir.Const, ir.Pos{}, want)
		b.pkg.numbers[want] = n
	}
	return n
}
