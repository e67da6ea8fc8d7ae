// Package escape decides which values the compiler puts on the heap.
//
// Each variable and each allocating expression is a location. An assignment is
// an edge, weighted by dereferences minus address-ofs:
//
//	p = &q  // -1
//	p = q   //  0
//	p = *q  // +1
//
// A location escapes if its address can reach one that outlives it: the heap, a
// result, or a variable declared outside its loop or closure. The order of
// statements is ignored, a struct or array is one location, and every store
// through a pointer is a store to the heap.
//
// Functions that refer to one another share a graph. All others are known by
// their parameters' tags, so callees must be solved first. Solving sets tags,
// and changes nothing else in the IR: it can be repeated.
package escape

import "example.com/govet-escape/internal/ir"

// A place is the index of a location.
type place int32

const (
	nowhere place = iota // for values that are thrown away
	heap
	mutator // for pointers that are written through
	callee  // for functions that are called, and whose results are used
	firstLocation
)

type location struct {
	node  *ir.Node // a Local or an allocating expression; nil for a junction of edges
	fn    *ir.Func
	depth int32 // of the loops around its declaration
	in    int32 // one more than the index of its latest incoming edge
	size  int32 // of a closure

	captured, reassigned, addrTaken bool

	returnedBy returners

	// The solution.
	escapes, mutated bool
	leaks            ir.Leaks // of a parameter
	exit             int32    // one more than the index of the last edge on its way to the heap
}

func (l *location) class() ir.Class {
	if l.node == nil || l.node.Var == nil {
		return ir.Auto
	}
	return l.node.Var.Class
}

// A hole is a place that a value is about to flow into, and the reason.
type hole struct {
	dst       place
	derefs    int16
	addrTaken bool
	reason
}

// A reason is the part of a Step that is known while the graph is built.
type reason struct {
	Cause ir.Cause
	Boxed bool     // the value is put in an interface on the way
	Index int16    // which argument of a call, or which target of an assignment
	At    *ir.Node // the statement, call or literal that moves the value
	// Address is the AddrOf or Slice that takes the source's address, if any.
	Address *ir.Node
	Callee  *ir.Func // for ir.Passed
}

type edge struct {
	hole
	src  place
	next int32 // the previous edge into dst
}

func (k hole) because(cause ir.Cause, at *ir.Node) hole {
	k.reason = reason{Cause: cause, At: at}
	return k
}

func (k hole) shift(delta int) hole {
	k.derefs += int16(delta)
	k.addrTaken = delta < 0
	return k
}

func toHeap(cause ir.Cause, at *ir.Node) hole { return hole{dst: heap}.because(cause, at) }

// A Graph is the solved flow graph of a group of functions.
type Graph struct {
	program   *ir.Program
	funcs     []*ir.Func
	locations []location
	edges     []edge
	// resultsLost holds the closures that may be called from anywhere.
	resultsLost map[*ir.Func]bool
	byTop       map[*ir.Func][]Site // built on demand
	search      *search             // reused for each flow that is asked for
	outgoing    [][]int32           // by place; built when a flow is first asked for
}

func (g *Graph) flow(k hole, src place) {
	if k.addrTaken {
		g.locations[src].addrTaken = true
	}
	if k.dst == nowhere || k.dst == src && k.derefs >= 0 {
		return
	}
	dst := &g.locations[k.dst]
	g.edges = append(g.edges, edge{k, src, dst.in})
	dst.in = int32(len(g.edges))
}

// outlives reports why storing l's address in holder would move l to the heap,
// or false if it would not.
func (g *Graph) outlives(holder, l *location) (ir.Cause, bool) {
	switch {
	case holder.class() == ir.Result:
		// A closure whose calls are all known may return its parent's variables.
		//
		//	p := func() *int { return &x }()
		return ir.Returned, !l.fn.Encloses(holder.fn) || g.resultsLost[holder.fn]
	case holder.fn == l.fn:
		//	var p *int
		//	for { p = new(int) }
		return ir.OutlivedLoop, holder.depth < l.depth
	}
	//	var p *int
	//	func() { p = new(int) }()
	return ir.OutlivedClosure, holder.fn.Encloses(l.fn)
}
