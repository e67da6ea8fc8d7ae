package ir

// Effects is all that a caller needs to know about what a function allocates.
// It holds no positions, so moving code about leaves it as it was.
type Effects struct {
	Known bool
	// Allocation is the first way in which a call can allocate, or nil. If there
	// is one, only Panics and Recovers are still meaningful.
	Allocation *Allocation
	// Calls has a bit for each parameter that it calls, or lets a callee call.
	Calls uint64
	// CallsCaptured lists such parameters of the functions around a closure.
	CallsCaptured []*Var

	Panics           bool // it never returns
	Recovers         bool // deferring it stops a panic
	Catches          bool // it may stop the panic of a function that it is given
	AllocatesToPanic bool // it can allocate on a path that ends in a panic
}

// An Allocation is something that can allocate, or a call that is not resolved,
// and the calls that lead to it.
type Allocation struct {
	// Chain holds the Display of each callee, outermost first. In a long one, an
	// ellipsis stands for some.
	Chain []string
	What  string // a clause: "make([]byte, n) allocates if it is over 32 B"
}

// Accepts reports whether an //escape:ignore noalloc covers pos, or a call that
// it is inlined through. One on a range-over-func loop does not cover its body.
func (p *Program) Accepts(pos Pos) bool {
	for {
		if place, foreign := p.Place(pos); place.Accepted || !foreign && p.Accepted != nil && p.Accepted(pos.Token()) {
			return true
		}
		call := p.CallOf(pos)
		if call == nil || call.Callee.Kind == RangeBody {
			return false
		}
		pos = call.Pos
	}
}
