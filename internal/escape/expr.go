package escape

import (
	"fmt"
	"go/token"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (w *walker) discard(n *ir.Node) { w.expr(hole{}, n) }

func (w *walker) discardAll(list []*ir.Node) {
	for _, n := range list {
		w.discard(n)
	}
}

// expr adds the edges for n's value flowing into k. A nil n adds none.
func (w *walker) expr(k hole, n *ir.Node) {
	if n == nil || n.Op <= ir.Dict && n.Op != ir.Local {
		return
	}
	w.stmts(n.Init)
	w.value(k, n)
}

// value is expr without n's Init.
func (w *walker) value(k hole, n *ir.Node) {
	if k.dst != nowhere && k.derefs >= 0 && !n.Type.HasPointers() {
		k.dst = nowhere
	}
	switch n.Op {
	case ir.Local:
		if k.dst != nowhere || k.addrTaken {
			w.flow(k, w.variable(n.Var))
		}
	case ir.Unary, ir.Binary, ir.MapIndex, ir.Receive, ir.MakeChan, ir.Len:
		// What comes out of a map or a channel is on the heap already.
		w.discard(n.X)
		w.discard(n.Y)
	case ir.AddrOf:
		if k.Address == nil || k.Address.X != n {
			k.Address = n
		}
		w.expr(k.shift(-1), n.X)
	case ir.Deref, ir.FieldOfPtr, ir.SliceToArray:
		w.expr(k.shift(1), n.X)
	case ir.Field, ir.SliceToPointer, ir.ConvertNumber:
		w.expr(k, n.X)
	case ir.Index:
		if !n.X.Type.Is(layout.Array) {
			k = k.shift(1)
		}
		w.expr(k, n.X)
		w.discard(n.Y)
	case ir.Slice:
		k.Address = n
		w.expr(k, n.X)
		w.discardAll(n.List)
	case ir.Assert:
		w.expr(unboxed(k, n.Type), n.X)
	case ir.Reinterpret:
		w.reinterpret(k, n)
	case ir.ToInterface: // var i any = x copies x into a box, unless x is a pointer
		if from := n.X.Type; !from.Is(layout.Interface) && !from.FitsInterface() {
			k = w.spill(k, n, ir.Boxed)
		}
		k.Boxed = true
		w.expr(k, n.X)
	case ir.New, ir.MakeSlice, ir.MakeMap, ir.Concat,
		ir.BytesToString, ir.RunesToString, ir.RuneToString, ir.StringToBytes, ir.StringToRunes:
		// These make fresh memory, and keep none of their operands.
		w.spill(k, n, ir.Placed)
		w.discard(n.X)
		w.discard(n.Y)
		w.discardAll(n.List)
	case ir.PointerLit:
		w.expr(w.spill(k, n, ir.Placed), n.X)
	case ir.StructLit, ir.ArrayLit, ir.SliceLit:
		if n.Op == ir.SliceLit {
			k = w.spill(k, n, ir.Placed)
		}
		for _, element := range n.List {
			if element.Op == ir.KeyValue {
				element = element.Y
			}
			w.expr(k, element)
		}
	case ir.MapLit: // map[*int]*int{&x: &y} moves both
		w.spill(k, n, ir.Placed)
		for _, entry := range n.List {
			w.expr(toHeap(ir.KeyedMap, n), entry.X)
			w.expr(toHeap(ir.StoredMap, n), entry.Y)
		}
	case ir.Closure:
		w.closure(w.spill(k, n, ir.Captured), n)
	case ir.MethodValue:
		w.methodValue(w.spill(k, n, ir.Captured), n)
	default:
		if n.Op < ir.Call || n.Op > ir.DeferToken {
			panic(fmt.Sprintf("unexpected expression %d", n.Op))
		}
		w.call([]hole{k}, n)
	}
}

// unboxed adjusts k for a value of type t that comes out of an interface.
func unboxed(k hole, t *layout.Type) hole {
	if !t.Is(layout.Interface) && !t.FitsInterface() {
		return k.shift(1)
	}
	return k
}

// spill makes the storage that n allocates, sends its address to k, and returns
// a hole for its contents.
func (w *walker) spill(k hole, n *ir.Node, cause ir.Cause) hole {
	storage := w.newLocation(n, w.fn, w.depth)
	w.flow(k.shift(-1), storage)
	return hole{dst: storage}.because(cause, n)
}

// tee returns a hole that flows into all the given ones.
func (w *walker) tee(holes ...hole) hole {
	switch len(holes) {
	case 0:
		return hole{}
	case 1:
		return holes[0]
	}
	junction := w.newLocation(nil, w.fn, w.depth)
	for _, k := range holes {
		w.flow(k, junction)
	}
	return hole{dst: junction}
}

func (w *walker) closure(storage hole, n *ir.Node) {
	if !n.Func.Captive() {
		return
	}
	w.closures = append(w.closures, pendingClosure{storage, n})
	for _, v := range n.Func.Captures {
		// Assignments before the first capture are forgiven, unless a loop can
		// run them again.
		if l := &w.locations[w.variable(v)]; !l.captured {
			l.captured = true
			l.reassigned = l.reassigned && l.depth != w.depth
		}
	}
	w.walkFunc(n.Func)
}

// methodValue treats x.M as a call whose results all go to the heap.
func (w *walker) methodValue(storage hole, n *ir.Node) {
	receiver := toHeap(ir.PassedInterface, n)
	if n.Func != nil {
		var results [ir.MaxTaggedResults]hole
		for i := range results {
			results[i] = toHeap(ir.PassedDynamic, n)
		}
		receiver = w.parameter(results[:], n, n.Func, 0)
	}
	w.expr(w.tee(receiver, storage), n.X)
}

func (w *walker) reinterpret(k hole, n *ir.Node) {
	switch from := n.X.Type; {
	case from.Is(layout.Uintptr) && n.Type.Is(layout.UnsafePointer):
		w.uintptrValue(k, n.X)
	case from.Is(layout.UnsafePointer) && n.Type.Is(layout.Uintptr):
		if kept, ok := w.keptAlive[n]; ok {
			k = kept
		}
		w.expr(k, n.X)
	default:
		w.expr(k, n.X)
	}
}

// uintptrValue follows a pointer through arithmetic, within one expression.
//
//	unsafe.Pointer(uintptr(p) + 8)
func (w *walker) uintptrValue(k hole, n *ir.Node) {
	if n.Op <= ir.Dict {
		return
	}
	w.stmts(n.Init)
	switch {
	case n.Op == ir.Reinterpret && n.X.Type.Is(layout.UnsafePointer):
		w.expr(k, n.X)
	case isHeaderData(n):
		w.expr(k.shift(1), n.X)
	case n.Op == ir.Unary:
		w.uintptrValue(k, n.X)
	case n.Op == ir.Binary:
		w.uintptrValue(k, n.X)
		if n.Token() == token.SHL || n.Token() == token.SHR {
			w.discard(n.Y)
		} else {
			w.uintptrValue(k, n.Y)
		}
	default:
		w.value(hole{}, n)
	}
}
