package summary

import "example.com/govet-escape/internal/ir"

// The bits that start a function's effects.
const (
	effectsKnown = 1 << iota
	allocates
	panics
	recovers
	allocatesToPanic
)

func (w *writer) effects(e ir.Effects) {
	var bits uint8
	for i, set := range [...]bool{e.Known, e.Allocation != nil, e.Panics, e.Recovers, e.AllocatesToPanic} {
		if set {
			bits |= 1 << i
		}
	}
	if w.byte(bits); e.Allocation == nil {
		w.uint(e.Calls)
		return
	}
	w.string(e.Allocation.What)
	w.length(len(e.Allocation.Chain))
	for _, callee := range e.Allocation.Chain {
		w.string(callee)
	}
}

func (r *reader) effects() ir.Effects {
	bits := r.byte()
	e := ir.Effects{Known: bits&effectsKnown != 0, Panics: bits&panics != 0, Recovers: bits&recovers != 0, AllocatesToPanic: bits&allocatesToPanic != 0}
	if bits&allocates == 0 {
		e.Calls = r.uint()
		return e
	}
	e.Allocation = &ir.Allocation{What: r.string(), Chain: make([]string, r.length())}
	for i := range e.Allocation.Chain {
		e.Allocation.Chain[i] = r.string()
	}
	return e
}
