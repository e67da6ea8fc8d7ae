package ir

import (
	"go/token"
	"unicode/utf8"

	"example.com/govet-escape/internal/layout"
)

// Settle completes a node whose children are settled, and returns it. Settling
// a copy again is harmless, and finishes what open types left undecided.
func (p *Program) Settle(n *Node) *Node {
	switch n.Op {
	case Assign, AssignOp, AssignList, AssignTuple, Range:
		noteAssignment(n)
	case AddrOf:
		if root := Root(n.X); root.Op == Local {
			root.Var.AddrTaken = true
		}
		// Only the inline cost of &v.f asks for an offset.
		if f := n.X; (f.Op == Field || f.Op == FieldOfPtr) && (f.X.Op == Local || f.X.Op == Global) {
			noteOffset(f)
		}
	case Binary:
		if n.Token() == token.ADD && n.Type.Is(layout.String) {
			p.concatenate(n)
		}
	case Index:
		if n.X.Type.IsArrayPointer() {
			n.X = p.Make(Deref, n.Pos, n.X.Type.Elem(), n.X, nil)
		}
	case Slice:
		if n.X.Type.Is(layout.Array) {
			n.X = p.AddrOf(n.Pos, n.X)
		}
	case Sizeof:
		if operand := n.X.Type; !operand.Open {
			*n = Node{Op: Const, Pos: n.Pos, Type: n.Type, Int: operand.Size()}
		}
	case Convert:
		if !n.Type.Open && !n.X.Type.Open {
			p.convert(n)
		}
	}
	return n
}

func noteAssignment(n *Node) {
	if n.Has(Defines) && n.Op != Range {
		for _, init := range n.Init {
			if init.Op == Declare {
				init.X.Var.Definition = n
			}
		}
	}
	n.EachTarget(func(target *Node) {
		if root := Root(target); root.Op == Local && root.Var.Definition != n {
			root.Var.Reassigned = true
		}
	})
}

func noteOffset(field *Node) {
	container := field.X.Type
	if field.Op == FieldOfPtr {
		container = container.Elem()
	}
	// An opaque struct comes with a body in which this is already settled.
	if !container.Open && container.Underlying().Parts != nil && container.FieldStartsStruct(int(field.Int)) {
		field.Flags |= AtStart
	}
}

// concatenate makes a + b + c one node, as it is one allocation.
func (p *Program) concatenate(n *Node) {
	if n.X.Op == Concat {
		n.List = n.X.List
	} else {
		n.List = p.ListOf(n.X)
	}
	if n.Y.Op == Concat {
		n.List = append(n.List, n.Y.List...)
	} else {
		n.List = append(n.List, n.Y)
	}
	n.Op, n.X, n.Y = Concat, nil, nil
}

func (p *Program) convert(n *Node) {
	n.Op = conversion(n.X.Type, n.Type, n.Has(Unchanged))
	if n.Op == ConvertNumber && n.Has(Fixed) {
		n.Op = Reinterpret
	}
	if n.Op == StringToRunes && n.X.Op == Const {
		// []rune("ab") is the literal []rune{0: 'a', 1: 'b'}.
		runes := int64(utf8.RuneCountInString(n.X.Name)) + n.X.Int - int64(len(n.X.Name))
		element := p.NewNode(Const, n.Pos, n.Type.Elem())
		n.Op, n.X, n.Int, n.List = SliceLit, nil, runes, p.NewList(int(runes))
		for i := range n.List {
			n.List[i] = p.Make(KeyValue, n.Pos, nil, element, element)
		}
	}
}

func conversion(from, to *layout.Type, unchanged bool) Op {
	source, result := from.Kind(), to.Kind()
	switch {
	case result == layout.Interface:
		// Two interfaces of one shape may still need different method tables.
		if from.IsEmptyInterface() && to.IsEmptyInterface() || from == to && (unchanged || !to.HasShape) {
			return Reinterpret
		}
		return ToInterface
	case from.IsInteger() && to.IsInteger():
		if from.Size() == to.Size() && (source == layout.Int) == (result == layout.Int) {
			return Reinterpret
		}
		return ConvertNumber
	case source == layout.Float || source == layout.Complex || result == layout.Float || result == layout.Complex:
		return ConvertNumber // even to its own type, as that rounds
	case result == layout.String && from.IsInteger():
		return RuneToString
	case result == layout.String && source == layout.Slice:
		if from.Elem().Size() == 1 {
			return BytesToString
		}
		return RunesToString
	case source == layout.String && result == layout.Slice:
		if to.Elem().Size() == 1 {
			return StringToBytes
		}
		return StringToRunes
	case source == layout.Slice && result == layout.Array:
		return SliceToArray
	case source == layout.Slice && result == layout.Pointer:
		return SliceToPointer
	}
	return Reinterpret
}
