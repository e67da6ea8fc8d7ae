package cycle

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/govet-escape/internal/busy/flow"
)

// A snapshot is the state between two trips.
type snapshot struct {
	phis   []*term
	memory map[*term]*term
	trace  []*term
}

// cycle returns the run's path if it is a cycle.
func (r *run) cycle() *Cycle {
	f := r.stack[0]
	header := f.code.Loops[r.loop].Header
	if _, reachable := r.distance[header]; !reachable {
		return nil
	}
	r.assumeEntry(header)
	first := f.code.Blocks[header].First
	var previous, current snapshot
	for r.trip = range 3 {
		r.forks, r.trace = 0, nil
		clear(f.visits)
		from, _ := r.walk(f, header)
		if len(r.locks) > 0 || r.released != nil {
			r.stop("the trip ends with a lock in another state than it began")
		}
		if r.ended {
			return nil
		}
		f.enter(from, header)
		previous, current = current, snapshot{memory: maps.Clone(r.memory), trace: r.trace}
		for i := first; f.code.Instrs[i].Op == flow.Phi; i++ {
			current.phis = append(current.phis, f.values[i])
		}
	}
	r.pos = 0
	if reason := r.progress(previous, current); reason != "" {
		r.stop(reason)
		return nil
	}
	if reason := r.doubt(); reason != "" {
		r.stop(reason)
		return nil
	}
	return new(r.Cycle)
}

// assumeEntry assumes the conditions on the way into the loop.
func (r *run) assumeEntry(b int) {
	code := r.top.code
	for range maxDefinitions {
		preds := slices.DeleteFunc(slices.Clone(code.Blocks[b].Preds), func(pred int) bool { return code.Inside(pred, r.loop) })
		if len(preds) != 1 {
			return
		}
		pred := &code.Blocks[preds[0]]
		if last := &code.Instrs[pred.End-1]; last.Op == flow.If && pred.Succs[0] != pred.Succs[1] {
			r.require(r.assume(r.top.before(last.Args[0]), pred.Succs[0] == b))
		}
		b = preds[0]
	}
}

// progress tells what the last trip changed, or returns "".
func (r *run) progress(before, after snapshot) string {
	code := r.top.code
	first := code.Blocks[code.Loops[r.loop].Header].First
	steered := !slices.Equal(before.trace, after.trace)
	for i, value := range after.phis {
		if value != before.phis[i] && (steered || !r.tally(before.phis[i], value)) {
			if name := code.Instrs[first+i].Text; name != "" && !strings.HasPrefix(name, "range") {
				return name + " changes on every trip, which is progress"
			}
			return "the loop's counter changes on every trip, which is progress"
		}
	}
	var changed *term
	for address, value := range after.memory {
		old := before.memory[address]
		if address.root().op != opFresh && value != old && (steered || old == nil || !r.tally(old, value)) &&
			(changed == nil || address.id < changed.id) {
			changed = address
		}
	}
	if changed != nil {
		return changed.String() + " changes on every trip, which is progress"
	}
	if steered {
		return "each trip tests new values, which is progress"
	}
	return ""
}

// tally reports whether two values differ only by constant steps.
func (r *run) tally(x, y *term) bool {
	if x == y {
		return true
	}
	if x.op == opWith && y.op == opWith {
		return x.text == y.text && r.tally(x.a, y.a) && r.tally(x.b, y.b)
	}
	a, _ := x.split()
	b, _ := y.split()
	r.Tallies = true
	return a == b && a != nil
}

// briefSpin is the longest time limit that makes a spin a bounded one.
const briefSpin = int64(time.Millisecond)

// doubt tells why the frozen state of the cycle would not arise or not last.
func (r *run) doubt() string {
	others, unblocked := false, false
	for _, step := range r.Steps {
		unblocked = unblocked || step.Kind >= Closed
		if !step.Decides && step.Kind != Closed {
			continue
		}
		others = others || step.Kind > Clock
		if step.address == nil {
			continue
		}
		if step.Kind != Plain && r.refetched(step) {
			return "the loop fetches afresh the object that it tests, so it retries rather than waits"
		}
		if step.value != nil && step.value.op == opLoad &&
			slices.ContainsFunc(r.written, func(w *term) bool { return w != step.address && mayAlias(w, step.address) }) {
			return "the loop may itself write " + step.Subject + " through another pointer"
		}
	}
	for _, address := range r.written {
		if !unblocked && r.isResult(address) {
			return "storing a result in " + address.String() + " is the loop's work"
		}
	}
	for _, cond := range r.trace {
		if cond.op == opIsZero {
			cond = cond.a
		}
		if others && cond.op == opIsBelow && cond.a.op == opOffset && max(cond.a.n, -cond.a.n) <= briefSpin &&
			cond.a.a.op == opDiff && cond.contains(func(part *term) bool { return part.op == opClock }) {
			return "the spin is limited to a millisecond or less"
		}
	}
	return ""
}

// isResult reports whether the cycle leaves at an address something other than
// a constant, a tally or what it polls.
func (r *run) isResult(address *term) bool {
	base, _ := r.load(address).split()
	return base != nil && base != r.initial(address) && base.op != opNewError &&
		!base.contains(func(part *term) bool { return r.reads[part] != nil && r.reads[part].Decides })
}

// refetched reports whether a step synchronises on an object that the cycle
// itself has just looked up. Optimistic algorithms do so to learn that the
// object was retired in between, which a frozen world cannot show twice.
func (r *run) refetched(step *Step) bool {
	address := cmp.Or(step.lock, step.address)
	if step.Kind == Guarded && step.lock == nil {
		return false
	}
	if step.Kind == Closed && address.op != opDone {
		return address.op != opLoad && r.polled(address) || address.op == opLoad && r.polled(address.a)
	}
	return address.contains(func(cursor *term) bool {
		source := r.reads[cursor]
		if source == nil || source == step || source.Kind != Atomic && source.Kind != Guarded && source.Kind != Contended {
			return false
		}
		// A ring's slot that lags behind the cursor does wait for its consumer.
		_, related := r.constraints[relation{step.value, cursor}]
		return !related || r.difference(step.value, cursor).low >= 0
	})
}
