package escape

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// target evaluates the left side of an assignment, and returns where it stores.
func (w *walker) target(stmt, n *ir.Node) hole {
	switch n.Op {
	case ir.Local: // v = &x
		return hole{dst: w.variable(n.Var)}.because(ir.Assigned, stmt)
	case ir.Global: // g = &x
		return toHeap(ir.StoredGlobal, stmt)
	case ir.Field: // v.f = &x is v = &x
		return w.target(stmt, n.X)
	case ir.Index: // s[i] = &x
		w.discard(n.Y)
		if n.X.Type.Is(layout.Array) {
			return w.target(stmt, n.X)
		}
		w.expr(hole{dst: mutator}, n.X)
		return toHeap(ir.StoredSlice, stmt)
	case ir.Deref, ir.FieldOfPtr: // p.f = &x, even if p points to the stack
		w.expr(hole{dst: mutator}, n.X)
		return toHeap(ir.StoredPointer, stmt)
	case ir.MapIndex: // m[&x] = &y
		w.discard(n.X)
		w.expr(toHeap(ir.KeyedMap, stmt), n.Y)
		return toHeap(ir.StoredMap, stmt)
	}
	return hole{}
}

// targets returns the holes of an assignment's left side. They are valid until
// the next group is solved.
func (w *walker) targets(stmt *ir.Node, targets []*ir.Node) []hole {
	start := len(w.holes)
	w.holes = slices.Grow(w.holes, len(targets))[:start+len(targets)]
	holes := w.holes[start:] // a target may hold assignments of its own
	for i, n := range targets {
		holes[i] = w.target(stmt, n)
		holes[i].Index = int16(i)
	}
	return holes
}

// assign handles parallel assignments. A missing or nil value is the zero value.
func (w *walker) assign(stmt *ir.Node, targets, values []*ir.Node) {
	holes := w.targets(stmt, targets)
	for i, value := range values {
		switch {
		case value == nil:
			return // var x T assigns nothing
		case isHeaderData(targets[i]):
			w.uintptrValue(holes[i], value)
		case isSelfAssignment(targets[i], value):
			w.discard(value)
		default:
			w.expr(holes[i], value)
		}
	}
	w.noteReassigned(stmt, holes)
}

func (w *walker) assignTuple(n *ir.Node) {
	if n.Y.Type != nil { // v, ok
		w.assign(n, n.List, []*ir.Node{n.Y})
		return
	}
	w.stmts(n.Y.Init)
	holes := w.targets(n, n.List)
	w.call(holes, n.Y)
	w.noteReassigned(n, holes)
}

func (w *walker) noteReassigned(stmt *ir.Node, holes []hole) {
	for _, k := range holes {
		if l := &w.locations[k.dst]; l.node != nil && l.node.Var.Definition != stmt {
			l.reassigned = true
		}
	}
}

// isHeaderData reports whether n is the Data of a reflect.SliceHeader or
// StringHeader behind a pointer, which is a uintptr that counts as a pointer.
func isHeaderData(n *ir.Node) bool {
	if n.Op != ir.FieldOfPtr || n.Name != "Data" {
		return false
	}
	name := n.X.Type.Elem().Name
	return name == "reflect.SliceHeader" || name == "reflect.StringHeader"
}

// isSelfAssignment reports whether an assignment only moves pointers within one
// object, and so cannot make anything escape.
//
//	b.buf = b.buf[n:]
//	b.head = b.tail
//	s[i] = s[j]
func isSelfAssignment(dst, src *ir.Node) bool {
	indirect := func(n *ir.Node) bool { return n.Op == ir.Deref || n.Op == ir.FieldOfPtr }
	switch {
	case src.Op == ir.Slice:
		return indirect(dst) && indirect(src.X) && dst.X.Op <= ir.Global && sameValue(dst.X, src.X.X)
	case dst.Op != src.Op:
		return false
	case dst.Op == ir.Field, dst.Op == ir.FieldOfPtr:
		return sameValue(dst.X, src.X)
	case dst.Op == ir.Index:
		return !mayWriteMemory(dst.Y) && !mayWriteMemory(src.Y) && sameValue(dst.X, src.X)
	}
	return false
}

// sameValue reports whether two pure expressions are written alike.
func sameValue(a, b *ir.Node) bool {
	a, b = ir.StripReinterpret(a), ir.StripReinterpret(b)
	if a.Op != b.Op || a.Type != b.Type && !a.Type.HasShape && !b.Type.HasShape || a.Int != b.Int {
		return false
	}
	switch a.Op {
	case ir.Local:
		return a == b
	case ir.Const, ir.Nil, ir.Global:
		return a.Name == b.Name
	case ir.Field, ir.FieldOfPtr, ir.Deref, ir.Unary, ir.ConvertNumber:
		return sameValue(a.X, b.X)
	case ir.Index, ir.MapIndex:
		return sameValue(a.X, b.X) && sameValue(a.Y, b.Y)
	case ir.Binary:
		return isArithmetic(a) && sameValue(a.X, b.X) && sameValue(a.Y, b.Y)
	}
	return false
}

func isArithmetic(binary *ir.Node) bool {
	return token.ADD <= binary.Token() && binary.Token() <= token.AND_NOT
}

func mayWriteMemory(n *ir.Node) bool {
	switch n.Op {
	case ir.Local, ir.Global, ir.Const, ir.Nil:
		return false
	case ir.Reinterpret, ir.ConvertNumber, ir.Len, ir.Unary, ir.Field, ir.FieldOfPtr, ir.Deref:
		return mayWriteMemory(n.X)
	case ir.Index, ir.Binary:
		return n.Op == ir.Binary && !isArithmetic(n) || mayWriteMemory(n.X) || mayWriteMemory(n.Y)
	}
	return true
}
