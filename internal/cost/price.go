package cost

import (
	"fmt"
	"slices"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// The limits of the compiler and the runtime, which Go 1.26 and 1.27 share.
const (
	stackBuffer    = 32   // bytes for make, append and strings; runes for []rune
	maxStackBox    = 1024 // bytes of an interface's value that does not escape
	smallIntegers  = 256  // boxed from a table
	smallMap       = 8    // entries that fit the one group on the stack
	maxInlineEntry = 128  // a larger key or element of a map is a heap object
	maxRuneBytes   = 4
)

const (
	overBuffer  = "if it is over 32 B"
	fitsBuffer  = "as it fits a 32 B buffer on the stack"
	unlessEmpty = "unless it is empty"
)

func (b *body) site(e event) Site {
	s := Site{Site: b.verdict(e.node), At: e.at}
	if s.Silent() {
		s.Node, s.Func, s.Escapes, s.Mutated, s.InLoop = e.node, b.fn, true, true, e.inLoop
	}
	if v := e.node.Var; v != nil && v.Pos.At != 0 {
		s.At = v.Pos // where the compiler and heap profiles have it
	}
	if reason := b.waived[e.node]; reason != "" {
		s.Cost = free(reason)
	} else {
		s.Cost = b.price(s.Site, e.inLoop)
	}
	return s
}

func (b *body) price(s escape.Site, inLoop bool) Cost {
	switch n := s.Node; n.Op {
	case ir.ToInterface:
		return b.box(n.X, s.Escapes)
	case ir.MakeSlice:
		return b.makeSlice(n, s.Escapes)
	case ir.Append:
		return b.appendCall(n, s.Escapes, inLoop)
	case ir.MakeMap, ir.MapLit:
		return b.makeMap(n, s.Escapes)
	case ir.MapIndex:
		return b.mapStore(n)
	case ir.Concat:
		return b.concat(n.List, !s.Escapes)
	case ir.AssignOp:
		if n.Y.Op == ir.Concat {
			return b.concat(append([]*ir.Node{n.X}, n.Y.List...), false)
		}
		return b.concat([]*ir.Node{n.X, n.Y}, false)
	case ir.BytesToString, ir.RunesToString, ir.StringToBytes, ir.StringToRunes:
		return b.conversion(s)
	case ir.MakeChan:
		return Cost{Class: Always}
	case ir.Range:
		return provided("for most values")
	case ir.Go:
		return provided("unless a finished goroutine can be reused")
	case ir.Defer:
		if inLoop || n.Y != nil {
			return provided("unless the runtime has a spare record, as it is in a loop")
		}
		return Cost{}
	}
	if !s.Escapes {
		return Cost{}
	}
	return b.heapObject(s)
}

// heapObject prices what allocates exactly when it escapes.
func (b *body) heapObject(s escape.Site) Cost {
	switch n, word := s.Node, b.program.Types.WordSize; n.Op {
	case ir.Local:
		return object(n.Type.Size())
	case ir.New, ir.PointerLit:
		return object(n.Type.Elem().Size())
	case ir.SliceLit:
		return object(n.Int * n.Type.Elem().Size())
	case ir.RuneToString:
		return object(maxRuneBytes)
	case ir.MethodValue: // the code's address, then the receiver
		return object(word + (max(n.X.Type.Size(), 1)+word-1)/word*word)
	case ir.Closure:
		if !n.Func.Captive() {
			return free("as it captures nothing")
		}
		return object((s.ClosureSize() + word - 1) / word * word)
	}
	panic(fmt.Sprintf("no cost for operation %d", s.Node.Op))
}

// box prices the conversion of x to an interface.
func (b *body) box(x *ir.Node, escapes bool) Cost {
	t, value := x.Type, ir.StaticValue(x)
	m, sole := t.Measures(), soleComponent(t)
	isWord := !t.HasPointers() && (m.Size == 2 || m.Size == 4 || m.Size == 8) && m.Align == min(m.Size, b.program.Types.WordSize)
	// The runtime takes these by value, so a literal behind a variable is not seen.
	byValue := isWord || sole.Is(layout.String) || sole.Is(layout.Slice) || isOpaque(sole)
	switch {
	case m.Size == 0:
		return object(0)
	case !escapes && m.Size <= maxStackBox:
		return Cost{}
	case value.Op == ir.Const, isStatic(x), value.Op == ir.Nil && t.Is(layout.Slice), !byValue && isStatic(value):
		return free("as a constant is boxed at compile time")
	case m.Size == 1 && (sole.IsInteger() || sole.Is(layout.Bool)):
		return free("as the runtime has a box for every byte")
	case isWord && t.IsInteger() && b.usage().bounds(x).within(smallIntegers-1):
		return free("as the runtime has a box for every integer under 256")
	case isWord && sole.IsInteger():
		return Cost{Conditional, m.Size, "unless it is from 0 to 255"}
	case isWord:
		return Cost{Conditional, m.Size, "unless its bits make an integer under 256"}
	case sole.Is(layout.String):
		return Cost{Conditional, m.Size, unlessEmpty}
	case sole.Is(layout.Slice):
		return Cost{Conditional, m.Size, "unless it is nil"}
	case isOpaque(sole) && (m.Size == 1 || t.HasPointers() && m.Size <= 3*b.program.Types.WordSize):
		return Cost{Conditional, m.Size, "for most values"}
	case !escapes:
		return Cost{Always, m.Size, "as a box on the stack holds at most 1 KiB"}
	}
	return object(m.Size)
}

// soleComponent looks through structs of one field and arrays of one element.
func soleComponent(t *layout.Type) *layout.Type {
	for t.Is(layout.Struct) && len(t.Underlying().Parts) == 1 || t.Is(layout.Array) && t.Len() == 1 {
		t = t.Underlying().Parts[0]
	}
	return t
}

func isOpaque(t *layout.Type) bool { return t.Is(layout.Struct) && t.Underlying().Parts == nil }

// isStatic reports whether the compiler can lay n out in read-only data.
func isStatic(n *ir.Node) bool {
	switch n.Op {
	case ir.Const, ir.Nil:
		return true
	case ir.KeyValue:
		return isStatic(n.Y)
	case ir.ToInterface:
		return isStatic(n.X)
	case ir.StructLit, ir.ArrayLit:
		return !slices.ContainsFunc(n.List, func(element *ir.Node) bool { return !isStatic(element) })
	}
	return false
}

func (b *body) makeSlice(n *ir.Node, escapes bool) Cost {
	size := n.Type.Elem().Size()
	capacity, constant := escape.ConstantCapacity(n)
	switch {
	case constant && !escapes:
		return Cost{}
	case constant || size == 0:
		return object(capacity * size)
	}
	operand := n.X
	if n.Y != nil {
		operand = n.Y
	}
	switch count := b.usage().bounds(operand); {
	case !escapes && count.high <= stackBuffer/size:
		return free(fitsBuffer)
	case !escapes && size <= stackBuffer:
		return provided(overBuffer)
	case count.low > 0:
		return Cost{Class: Always}
	}
	return provided(unlessEmpty)
}

// concat prices the joining of strings. If only one is not empty, that one is
// the result.
func (b *body) concat(parts []*ir.Node, buffered bool) Cost {
	var constant, longest, nonEmpty int64
	for _, part := range parts {
		if part.Op == ir.Const {
			constant, nonEmpty = constant+part.Int, nonEmpty+min(part.Int, 1)
		}
		longest += b.usage().extent(part).length
	}
	switch buffered = buffered && constant < stackBuffer; {
	case buffered && longest <= stackBuffer:
		return free(fitsBuffer)
	case buffered:
		return provided(overBuffer)
	case nonEmpty > 1:
		return Cost{Class: Always}
	}
	return provided("unless all but one of its parts are empty")
}

func (b *body) conversion(s escape.Site) Cost {
	n := s.Node
	switch {
	case n.Op == ir.StringToBytes && !s.Mutated:
		return free("as nothing writes to the bytes")
	case n.Op == ir.StringToBytes && n.X.Op == ir.Const && !s.Escapes && n.X.Int <= escape.MaxImplicitSize:
		return Cost{}
	case n.Op == ir.StringToBytes && n.X.Op == ir.Const:
		return object(n.X.Int)
	}
	// The longest result that the buffer on the stack takes.
	limit, overLimit := int64(stackBuffer), overBuffer
	switch n.Op {
	case ir.RunesToString: // the runtime asks for room for one more rune
		limit, overLimit = stackBuffer-(maxRuneBytes-1), "if it is over 29 B"
	case ir.StringToRunes:
		overLimit = "if it is over 32 runes"
	}
	switch longest := b.usage().extent(n).length; {
	case !s.Escapes && longest <= limit:
		return free("as it fits a buffer on the stack")
	case !s.Escapes:
		return provided(overLimit)
	case n.Op == ir.RunesToString:
		return Cost{Class: Always}
	case n.Op == ir.BytesToString && longest <= 1:
		return free("as the runtime has a string for every byte")
	case n.Op == ir.BytesToString:
		return provided("if it is over 1 B")
	}
	return provided(unlessEmpty)
}
