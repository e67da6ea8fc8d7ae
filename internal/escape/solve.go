package escape

import (
	"cmp"
	"math"
	"slices"

	"example.com/govet-escape/internal/ir"
)

// The compiler walks the graph once from every location. We reach the same
// fixed point with one walk for each class of locations that outlive the same
// things, so the time stays about linear in very long functions.

// A walk finds, against the edges, the fewest dereferences that lead from a set
// of holders to each location. A total of -1 means that a holder has its address.
type walk struct {
	derefs  []int16 // by place
	queue   []place
	next    int
	reached []place
}

const unreached = math.MaxInt16

func (w *walk) restart(locations int) {
	for _, at := range w.reached {
		w.derefs[at] = unreached
	}
	for len(w.derefs) < locations {
		w.derefs = append(w.derefs, unreached)
	}
	w.queue, w.next, w.reached = w.queue[:0], 0, w.reached[:0]
}

func (w *walk) offer(at place, derefs int16) (better bool) {
	if derefs >= w.derefs[at] {
		return false
	}
	if w.derefs[at] == unreached {
		w.reached = append(w.reached, at)
	}
	w.derefs[at] = derefs
	w.queue = append(w.queue, at)
	return true
}

// run calls visit for each location whose count has improved, until none has.
// It does not go on past one that escapes, unless it is the walk from the heap,
// nor to one for which skip, if not nil, returns true.
func (s *Solver) run(w *walk, skip func(*location, int16) bool, visit func(at place, l *location, derefs int)) {
	fromHeap := w == s.heapWalk()
	for ; w.next < len(w.queue); w.next++ {
		at := w.queue[w.next]
		l := &s.locations[at]
		if skip != nil && skip(l, w.derefs[at]) {
			continue
		}
		if at >= firstLocation {
			visit(at, l, int(w.derefs[at]))
		}
		if l.escapes && !fromHeap {
			continue
		}
		// Whoever has l's address can read l, but that is not its address again.
		base := max(w.derefs[at], 0)
		for i := l.in; i != 0; i = s.edges[i-1].next {
			e := &s.edges[i-1]
			if w.offer(e.src, min(base+e.derefs, math.MaxUint8)) && fromHeap {
				s.locations[e.src].exit = cmp.Or(l.exit, i)
			}
		}
	}
}

func (s *Solver) heapWalk() *walk { return &s.walks[0] }

// from runs a fresh walk.
func (s *Solver) from(holders []place, skip func(*location, int16) bool, visit func(at place, l *location, derefs int)) {
	w := &s.walks[1]
	w.restart(len(s.locations))
	for _, holder := range holders {
		w.offer(holder, 0)
	}
	s.run(w, skip, visit)
}

func (s *Solver) solve() {
	var unwalked []place // results
	called := func(l *location) {
		if l.node == nil || l.node.Op != ir.Closure || !s.inGroup[l.node.Func] || s.resultsLost[l.node.Func] {
			return
		}
		s.resultsLost[l.node.Func] = true
		for _, result := range l.node.Func.Results {
			unwalked = append(unwalked, s.placeOf[result.ID])
		}
	}
	spreadFromHeap := func() {
		s.run(s.heapWalk(), nil, func(_ place, l *location, derefs int) {
			l.escapes = l.escapes || derefs < 0
			l.leak(ir.Heap, derefs)
			if derefs <= 0 {
				l.mutated = true
				called(l)
			}
		})
	}

	s.heapWalk().restart(len(s.locations))
	s.heapWalk().offer(heap, 0)
	spreadFromHeap()
	s.from([]place{mutator}, nil, func(_ place, l *location, derefs int) {
		l.leak(ir.Mutator, derefs)
		l.mutated = l.mutated || derefs <= 0
	})
	s.from([]place{callee}, nil, func(_ place, l *location, derefs int) {
		if l.leak(ir.Callee, derefs); derefs <= 0 {
			called(l)
		}
	})
	for _, class := range s.holderClasses() {
		s.fromHolders(class)
		spreadFromHeap()
	}
	for len(unwalked) > 0 {
		result := unwalked[len(unwalked)-1]
		unwalked = unwalked[:len(unwalked)-1]
		if result != nowhere {
			s.fromHolders([]place{result})
			spreadFromHeap()
		}
	}
}

func (l *location) leak(sink ir.Sink, derefs int) {
	if l.class() == ir.Param {
		l.leaks.Add(sink, max(derefs, 0))
	}
}

// holderClasses groups the locations that may outlive others: each result by
// itself, and the rest by function and loop depth.
func (s *Solver) holderClasses() [][]place {
	type class struct {
		fn    *ir.Func
		depth int32
	}
	// A function's locations outlive only its deeper ones and its closures'.
	deepest := map[*ir.Func]int32{}
	for i := range s.locations {
		if l := &s.locations[i]; l.depth > 1 && l.depth > deepest[l.fn] {
			deepest[l.fn] = l.depth
		}
	}
	for _, fn := range s.funcs {
		for outer := fn.Parent; outer != nil && deepest[outer] != math.MaxInt32; outer = outer.Parent {
			deepest[outer] = math.MaxInt32
		}
	}
	var classes [][]place
	var index map[class]int
	for at := firstLocation; int(at) < len(s.locations); at++ {
		switch l := &s.locations[at]; {
		case l.in == 0 || l.escapes:
		case l.class() == ir.Result:
			classes = append(classes, []place{at})
		case l.depth < deepest[l.fn]:
			i, ok := index[class{l.fn, l.depth}]
			if !ok {
				if index == nil {
					index = map[class]int{}
				}
				i, classes = len(classes), append(classes, nil)
				index[class{l.fn, l.depth}] = i
			}
			classes[i] = append(classes[i], at)
		}
	}
	return classes
}

// fromHolders marks what a class of holders outlives and has the address of.
func (s *Solver) fromHolders(holders []place) {
	holder := &s.locations[holders[0]]
	var skip func(*location, int16) bool
	if holder.class() == ir.Result && holder.fn.Parent == nil && len(s.funcs) > 2 {
		skip = func(l *location, derefs int16) bool { return l.returnedBy.covers(holder.fn, derefs) }
	}
	s.from(holders, skip, func(at place, l *location, derefs int) {
		if l.escapes || derefs >= 0 && l.class() != ir.Param {
			return
		}
		cause, outlives := s.outlives(holder, l)
		if !outlives {
			return
		}
		if cause == ir.Returned && holder.fn == l.fn && derefs >= 0 {
			if i := slices.Index(l.fn.Results, holder.node.Var); i < ir.MaxTaggedResults {
				l.leak(ir.FirstResult+ir.Sink(i), derefs)
				return
			}
		}
		l.leak(ir.Heap, derefs)
		if l.escapes = derefs < 0; l.escapes || l.exit == 0 {
			// This edge only records the cause. It is in no location's list.
			s.edges = append(s.edges, edge{hole: hole{dst: nowhere}.because(cause, nil), src: at})
			l.exit = int32(len(s.edges))
		}
		if l.escapes {
			s.heapWalk().offer(at, -1)
		}
	})
}

// returners holds the two functions whose results are nearest to a location.
//
// A parameter that reaches another function's result leaks to the heap. So once
// the results of two functions have reached a location, a third that is no
// nearer has nothing to add, which keeps a huge cycle of functions linear.
type returners [2]struct {
	fn     *ir.Func
	derefs int16
}

// covers reports whether the visit is of no use, and otherwise records it.
func (r *returners) covers(fn *ir.Func, derefs int16) bool {
	slot := &r[0]
	if r[0].fn != fn && (r[1].fn == fn || r[0].fn != nil && (r[1].fn == nil || r[1].derefs > r[0].derefs)) {
		slot = &r[1]
	}
	if slot.fn != nil && slot.derefs <= derefs {
		return slot.fn != fn
	}
	slot.fn, slot.derefs = fn, derefs
	return false
}
