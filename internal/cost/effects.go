package cost

import (
	"slices"

	"example.com/govet-escape/internal/ir"
)

// maxChain is how many callees a chain names. It bounds the size of facts.
const maxChain = 7

// SumUp sets the Effects of the graph's functions. Those that call one another
// start out clean, and are judged again until nothing changes.
func (l *Ledger) SumUp() {
	var open []*ir.Func
	for _, fn := range l.graph.Funcs() {
		fn.Effects = ir.Effects{Known: true}
	}
	for _, fn := range slices.Backward(l.graph.Funcs()) { // callees and closures first
		if listed := behaviourOf(fn); listed != unlisted {
			fn.Effects = listed.effects()
			continue
		}
		b := l.body(fn)
		fn.Effects.Recovers = b.recovers || fn.Kind == ir.Thunk && b.callsRecoverer(false)
		fn.Effects.Panics = b.panics && !b.callsRecoverer(true)
		open = append(open, fn)
	}
	for changed := true; changed; {
		changed = false
		for _, fn := range open {
			if fn.Effects.Allocation == nil {
				changed = l.body(fn).sumUp() || changed
			}
		}
	}
}

func (b *body) sumUp() (changed bool) {
	e := &b.fn.Effects
	b.audit(func(c Charge) bool {
		if c.Param != nil && c.caught && !c.Accepted {
			changed, e.Catches = changed || !e.Catches, true
		}
		switch {
		case c.Accepted:
		case c.ToPanic:
			changed, e.AllocatesToPanic = changed || !e.AllocatesToPanic, true
		case c.Param == nil:
			cause := c.Cause()
			cause.Chain = shorten(append(InlinedChain(b.program, c.At, 0), cause.Chain...))
			changed, e.Allocation = true, &cause
			return false
		case c.Param.Owner == b.fn:
			bit := uint64(1) << slices.Index(b.fn.Params, c.Param)
			changed, e.Calls = changed || e.Calls&bit == 0, e.Calls|bit
		case !slices.Contains(e.CallsCaptured, c.Param):
			changed, e.CallsCaptured = true, append(e.CallsCaptured, c.Param)
		}
		return true
	})
	return changed
}

// InlinedChain names the functions that pos is inlined from, outermost first.
// It stops at the inlined call outer, or goes all the way if that is 0.
func InlinedChain(p *ir.Program, pos ir.Pos, outer int32) (chain []string) {
	for ; pos.Call != outer; pos = p.CallOf(pos).Pos {
		if callee := p.CallOf(pos).Callee; callee.Parent == nil {
			chain = append(chain, callee.Display)
		}
	}
	slices.Reverse(chain)
	return chain
}

// shorten keeps the first calls, which the user knows, and the last, which allocate.
func shorten(chain []string) []string {
	if chain = slices.Compact(chain); len(chain) <= maxChain {
		return chain
	}
	const kept = maxChain / 2
	return slices.Concat(chain[:kept], []string{"…"}, chain[len(chain)-kept:])
}

// callsRecoverer reports whether the function calls, or else defers, one that
// may call recover. An unknown one may.
func (b *body) callsRecoverer(deferred bool) bool {
	return slices.ContainsFunc(b.events, func(e event) bool {
		if !e.isCall() || e.deferred != deferred {
			return false
		}
		fn := ir.StaticValue(e.node.X).Func
		return e.node.Op == ir.InterfaceCall || fn == nil || fn.Effects.Recovers
	})
}
