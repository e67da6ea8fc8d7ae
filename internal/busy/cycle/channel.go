package cycle

import (
	"slices"

	"example.com/govet-escape/internal/busy/flow"
)

// isClosed returns the condition that a channel is closed. For a Done channel
// that is the same as its context having an error.
func (r *run) isClosed(channel *term) *term {
	if channel.op == opDone {
		return r.not(r.not(r.of(opErr, channel.a)))
	}
	return r.of(opClosed, channel)
}

func (r *run) mayBeClosed(channel *term) bool {
	return channel.op != opFresh && r.possible(r.not(channel), false) && r.possible(r.isClosed(channel), true)
}

func (r *run) describe(in *flow.Instr, channels []*term) []Channel {
	all := make([]Channel, len(channels))
	for i, c := range channels {
		fetched := c.contains(func(part *term) bool { return r.reads[part] != nil })
		all[i] = Channel{Arm: in.Arms[i], Name: c.String(), Var: c.variable, Done: c.op == opDone, Fetched: fetched, value: c}
	}
	return all
}

// receiveClosed returns the second result of a receive from a closed channel.
// Only such a receive can be on a cycle: any other blocks or consumes a value.
func (r *run) receiveClosed(in *flow.Instr, channels []*term, chosen int) *term {
	channel := channels[chosen]
	closed := r.isClosed(channel)
	r.require(r.assume(closed, true) && r.assume(r.not(channel), false) && r.assume(r.not(r.of(opLen, channel)), true))
	r.trace = append(r.trace, channel)
	r.decisions++
	step := r.step(Closed, channel.String())
	step.Var, step.Channels, step.Chosen, step.address = channel.variable, r.describe(in, channels), chosen, channel
	if channel.op != opDone && r.trip == 0 {
		r.reads[closed] = step
	}
	// A variable of the loop may get its channel from shared memory only after the first trip.
	if i := slices.IndexFunc(r.Steps, func(s *Step) bool { return s.Kind == Closed && s.Pos == step.Pos && r.carried(s.address) }); i >= 0 && step.Channels[chosen].Fetched {
		r.Steps[i].Channels, r.Steps[i].Chosen = step.Channels, chosen
	}
	return r.not(closed)
}

func (r *run) receive(in *flow.Instr, channel *term) *term {
	r.diverse = true
	r.note(r.pos, "the receive blocks or consumes a value while "+channel.String()+" is open")
	if r.require(r.mayBeClosed(channel)); r.ended {
		return nil
	}
	ok := r.receiveClosed(in, []*term{channel}, 0)
	if in.Is(flow.CommaOk) {
		return r.list([]*term{r.number(0), ok})
	}
	return r.number(0)
}

// choose executes a select. Its result is the case's index, whether a value
// arrived, and a value for each receive.
func (r *run) choose(in *flow.Instr, channels []*term) *term {
	const none = -1
	r.diverse = true
	var options []int
	if in.Is(flow.Blocking) {
		r.note(r.pos, "the select blocks or passes a value while its channels are open")
	} else {
		options = append(options, none)
	}
	for i, channel := range channels {
		if !in.Arms[i].Send && r.mayBeClosed(channel) {
			options = append(options, i)
		}
	}
	chosen := r.fork(options...)
	if r.ended {
		return nil
	}
	ok := r.number(0)
	if chosen == none {
		r.idle(in, channels)
	} else {
		ok = r.receiveClosed(in, channels, chosen)
	}
	return r.intern(shape{op: opSelected, n: int64(chosen), a: ok})
}

// idle assumes that no channel is ready. One that is sent to is taken to be
// buffered, and so cannot be empty as well as full.
func (r *run) idle(in *flow.Instr, channels []*term) {
	for i, channel := range channels {
		length := r.of(opLen, channel)
		switch {
		case channel.op == opFresh || !r.possible(r.not(channel), false):
			continue
		case in.Arms[i].Send:
			r.require(r.assume(r.not(length), false) && r.assume(r.equal(length, r.apply("cap", channel)), true))
		default:
			r.require(r.assume(r.not(length), true) && r.assume(r.isClosed(channel), false))
		}
		r.trace = append(r.trace, channel)
	}
	step := r.step(Default, "")
	step.Decides, step.Channels = true, r.describe(in, channels)
	r.decisions++
	r.useLocks()
}

// leave notes that the path has no way but out of the loop.
func (r *run) leave() {
	if i := slices.IndexFunc(r.Steps, func(s *Step) bool { return s.Kind == Closed }); i >= 0 && r.trip == 0 {
		r.ending[r.Steps[i].address] = true
	}
}

// noteCancelled restates a cycle that needs a context's Err to be set as one
// that needs its Done channel closed: it does not wait for Err to change.
func (r *run) noteCancelled() {
	if r.unblocked() {
		return
	}
	for _, step := range r.Steps {
		if step.Kind == ContextErr && step.Decides && !r.possible(r.not(step.value), true) {
			done := r.of(opDone, step.value.a)
			step.Kind, step.Asked, step.Subject, step.address, step.value = Closed, true, done.String(), done, nil
			step.Channels = []Channel{{Name: step.Subject, Done: true}}
			return
		}
	}
}
