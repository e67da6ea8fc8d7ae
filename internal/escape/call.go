package escape

import (
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// call adds the edges of a call, whose results flow into results unless that
// is nil. It does not visit n's Init.
func (w *walker) call(results []hole, n *ir.Node) {
	switch n.Op {
	case ir.Call:
		w.funcCall(results, n)
	case ir.InterfaceCall: // w.Write(buf[:]) moves buf
		w.expr(toHeap(ir.PassedInterface, n), n.X)
		for _, arg := range n.List {
			w.expr(toHeap(ir.PassedInterface, n), arg)
		}
	case ir.Inlined:
		w.stmts(n.X.List)
		for i, k := range results {
			w.expr(k, n.List[i])
		}
	case ir.Append:
		w.appendCall(results[0], n)
	case ir.Copy: // copy(dst, []*int{&x}) moves x
		w.expr(hole{dst: mutator}, n.List[0])
		w.expr(elementsToHeap(ir.Copied, n, n.List[1]), n.List[1])
	case ir.Clear:
		w.expr(hole{dst: mutator}, n.List[0])
	case ir.Panic:
		w.expr(toHeap(ir.Panicked, n), n.List[0])
	case ir.MinMax:
		for _, arg := range n.List {
			w.expr(results[0], arg)
		}
	case ir.UnsafeView:
		w.expr(results[0], n.List[0])
		w.discardAll(n.List[1:])
	default:
		w.discardAll(n.List)
	}
}

// appendCall assumes that the slice may or may not grow.
//
//	t := append(s, &x) // t = s, x moves, and so does what s points to
func (w *walker) appendCall(result hole, n *ir.Node) {
	old := w.tee(result, hole{dst: mutator})
	if elements := elementsToHeap(ir.Appended, n, n.List[0]); elements.dst != nowhere {
		old = w.tee(old, elements)
	}
	w.expr(old, n.List[0])
	for _, arg := range n.List[1:] {
		if n.Has(ir.Spread) {
			w.expr(elementsToHeap(ir.Appended, n, arg), arg)
		} else {
			w.expr(toHeap(ir.Appended, n), arg)
		}
	}
	// The new array may be on the stack only once, so no loop can outlive it.
	w.locations[w.spill(result, n, ir.Placed).dst].depth = 0
}

func elementsToHeap(cause ir.Cause, at, slice *ir.Node) hole {
	if slice.Type.Is(layout.Slice) && slice.Type.Elem().HasPointers() {
		return toHeap(cause, at).shift(1)
	}
	return hole{}
}

func (w *walker) funcCall(results []hole, n *ir.Node) {
	var buffer [1]*ir.Func
	callees := w.callees(buffer[:0], n.X)
	if len(callees) == 0 {
		w.unknownCall(results, n)
		return
	}
	for _, fn := range callees {
		if w.inGroup[fn] {
			for i, k := range results {
				w.expr(k, fn.Results[i].Node)
			}
		}
	}
	w.discard(n.X)
	for i, arg := range n.List {
		k := w.parameter(results, n, callees[0], i)
		for _, other := range callees[1:] {
			k = w.tee(k, w.parameter(results, n, other, i))
		}
		if fn := callees[0]; fn.Pragmas&(ir.UintptrKeepAlive|ir.UintptrEscapes) != 0 {
			w.keepAlive(n, fn, arg)
		} else if fn.Name == "EscapeNonString" && fn.Package == "internal/abi" && fn.Kind == ir.Instance {
			if k = (hole{}); arg.Type.Measures().Traits&layout.OtherPointers != 0 {
				k = toHeap(ir.PassedBodiless, n)
			}
		}
		w.expr(k, arg)
	}
}

// unknownCall lets every argument escape.
//
//	func apply(f func(*int)) { x := 1; f(&x) }
func (w *walker) unknownCall(results []hole, n *ir.Node) {
	// A closure called here can return to code that the graph does not connect.
	if slices.ContainsFunc(results, func(k hole) bool { return k.dst != nowhere }) {
		w.expr(hole{dst: callee}, n.X)
	} else {
		w.discard(n.X)
	}
	cause := ir.PassedDynamic
	if n.X.Op == ir.Dict || n.X.Op == ir.FuncRef {
		cause = ir.PassedInterface
	}
	for _, arg := range n.List {
		w.expr(toHeap(cause, n), arg)
	}
}

// parameter returns where an argument of fn goes.
func (w *walker) parameter(results []hole, call *ir.Node, fn *ir.Func, index int) hole {
	passed := func(dst place) hole {
		return hole{dst: dst, reason: reason{Cause: ir.Passed, At: call, Callee: fn, Index: int16(index)}}
	}
	switch {
	case w.inGroup[fn] && fn.Params[index].Name[0] == '~':
		return hole{}
	case w.inGroup[fn]:
		return passed(w.variable(fn.Params[index]))
	case fn.Late || fn.Failed:
		return passed(heap)
	}
	leaks := fn.Tags[index].Leaks
	var buffer [len(leaks)]hole
	holes := buffer[:0]
	for sink, dst := range [...]place{ir.Heap: heap, ir.Mutator: mutator, ir.Callee: callee} {
		if derefs := leaks.To(ir.Sink(sink)); derefs >= 0 {
			holes = append(holes, passed(dst).shift(derefs))
		}
	}
	for i, k := range results[:min(len(results), ir.MaxTaggedResults)] {
		if derefs := leaks.To(ir.FirstResult + ir.Sink(i)); derefs >= 0 {
			holes = append(holes, k.shift(derefs))
		}
	}
	return w.tee(holes...)
}

// keepAlive treats uintptr(p) as the pointer p, for system calls and the like.
func (w *walker) keepAlive(call *ir.Node, fn *ir.Func, arg *ir.Node) {
	k := hole{dst: mutator}
	if fn.Pragmas&ir.UintptrEscapes != 0 {
		k = toHeap(ir.PassedBodiless, call)
	}
	if arg.Op != ir.SliceLit {
		w.keptAlive[arg] = k
		return
	}
	for _, element := range arg.List {
		if element.Op == ir.KeyValue {
			element = element.Y
		}
		w.keptAlive[element] = k
	}
}

// callees appends the functions that fun can be, or nothing if they are unknown.
func (w *walker) callees(list []*ir.Func, fun *ir.Node) []*ir.Func {
	value := ir.StaticValue(fun)
	if fn := namedFunc(value); fn != nil {
		return append(list, fn)
	}
	if value.Op == ir.Local && w.program.Target.Release >= 27 {
		return w.assignmentsIn(w.fn.Top()).funcsOf(value.Var)
	}
	return list
}

func namedFunc(n *ir.Node) *ir.Func {
	if n.Op == ir.FuncRef || n.Op == ir.Closure {
		return n.Func
	}
	return nil
}

// funcAssignments holds the functions that are assigned to each local. A nil
// among them stands for an unknown one. Go 1.27 began to use them:
//
//	var walk func(*Node)
//	walk = func(n *Node) { walk(n.next) }
type funcAssignments map[*ir.Var][]*ir.Func

func (s *Solver) assignmentsIn(top *ir.Func) funcAssignments {
	if known := s.assigned[top]; known != nil {
		return known
	}
	assigned := funcAssignments{}
	ir.WalkWithClosures(top.Body, func(n *ir.Node) {
		if n.Op == ir.Case && n.X != nil {
			assigned[n.X.Var] = append(assigned[n.X.Var], nil)
		}
		n.EachTarget(func(target *ir.Node) {
			switch v := target.Var; {
			case v == nil || !v.Type.Is(layout.Func):
			case n.Op != ir.Assign:
				assigned[v] = append(assigned[v], nil)
			case n.Y != nil && ir.StripReinterpret(n.Y).Op != ir.Nil:
				assigned[v] = append(assigned[v], namedFunc(n.Y))
			}
		})
	})
	s.assigned[top] = assigned
	return assigned
}

func (a funcAssignments) funcsOf(v *ir.Var) []*ir.Func {
	unusable := func(fn *ir.Func) bool { return fn == nil || fn.Pragmas&(ir.UintptrKeepAlive|ir.UintptrEscapes) != 0 }
	if v.Class != ir.Auto || v.AddrTaken || slices.ContainsFunc(a[v], unusable) {
		return nil
	}
	return a[v]
}
