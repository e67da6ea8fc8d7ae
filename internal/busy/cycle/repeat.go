package cycle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
	phis := func() (all []*term) {
		for i := first; f.code.Instrs[i].Op == flow.Phi; i++ {
			all = append(all, f.value(i))
		}
		return all
	}
	r.start = phis()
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
		previous, current = current, snapshot{phis(), maps.Clone(r.memory), r.trace}
	}
	r.pos = 0
	if reason := r.progress(previous, current); reason != "" {
		r.stop(reason)
		return nil
	}
	r.noteCancelled()
	if reason := r.doubt(); reason != "" {
		r.stop(reason)
		return nil
	}
	return new(r.Cycle)
}

// progress tells what the last trip changed, or returns "".
func (r *run) progress(before, after snapshot) string {
	code := r.top.code
	first := code.Blocks[code.Loops[r.loop].Header].First
	steered := !slices.Equal(before.trace, after.trace)
	for i, value := range after.phis {
		old := before.phis[i]
		// A captured loop variable is copied for each trip.
		if value.op == opFresh && old.op == opFresh && value.text == code.Instrs[first+i].Text {
			r.written = slices.DeleteFunc(r.written, func(address *term) bool { return address == r.start[i] })
			value, old = r.load(value), cmp.Or(before.memory[old], r.number(0))
		}
		if value != old && (steered || !r.tally(old, value)) {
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
