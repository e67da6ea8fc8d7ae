package summary

import (
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// The bits that start a function's effects.
const (
	effectsKnown = 1 << iota
	allocates
	panics
	recovers
	allocatesToPanic
	catches
)

func (e *encoder) effects(effects ir.Effects) {
	var bits uint8
	for i, set := range [...]bool{effects.Known, effects.Allocation != nil, effects.Panics, effects.Recovers, effects.AllocatesToPanic, effects.Catches} {
		if set {
			bits |= 1 << i
		}
	}
	if e.byte(bits); effects.Allocation == nil {
		e.uint(effects.Calls)
		return
	}
	// Many functions come to the same few allocations, so the chain's end is shared.
	chain, what := effects.Allocation.Chain, effects.Allocation.What
	shared := chain[max(len(chain)-sharedCallees, 0):]
	e.strings(chain[:len(chain)-len(shared)])
	if !e.bool(len(shared) > 0) {
		e.string(what)
		return
	}
	e.ref(e.add(layout.Mix(layout.Hash("allocation", what), layout.Hash(shared...)), func(e *encoder) {
		e.strings(shared)
		e.string(what)
	}))
}

const sharedCallees = 2

func (w *writer) strings(list []string) {
	w.length(len(list))
	for _, s := range list {
		w.string(s)
	}
}

func (d *decoder) effects() ir.Effects {
	bits := d.byte()
	e := ir.Effects{Known: bits&effectsKnown != 0, Panics: bits&panics != 0, Recovers: bits&recovers != 0, AllocatesToPanic: bits&allocatesToPanic != 0}
	if bits&allocates == 0 {
		e.Calls, e.Catches = d.uint(), bits&catches != 0
		return e
	}
	chain := d.strings(nil)
	if d.bool() {
		d = d.open(d.fact, d.ref())
		chain = d.strings(chain)
	}
	e.Allocation = &ir.Allocation{Chain: chain, What: d.string()}
	return e
}

// strings appends a list of strings to list.
func (r *reader) strings(list []string) []string {
	for range r.length() {
		list = append(list, r.string())
	}
	return list
}
