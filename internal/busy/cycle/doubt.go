package cycle

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The search starts from an arbitrary state, and a program's invariants may
// exclude the one that a cycle needs. This file holds the signs of that.

// briefSpin is the longest time limit that makes a spin a bounded one.
const briefSpin = int64(time.Millisecond)

// doubt tells why the state of the cycle would not arise or not last, or
// returns "".
func (r *run) doubt() string {
	for _, loads := range r.gathered {
		if !slices.ContainsFunc(loads, func(s *Step) bool { return s.Decides }) {
			return innerWork
		}
	}
	waits, polls, unblocked := false, false, r.unblocked()
	for _, step := range r.Steps {
		if step.Decides || step.Kind == Closed {
			waits, polls = waits || step.Kind > Plain, polls || step.Kind > Clock
			if reason := r.doubtStep(step); reason != "" {
				return reason
			}
		}
	}
	if i := slices.IndexFunc(r.written, r.isResult); i >= 0 && !unblocked {
		return "storing a result in " + r.written[i].String() + " is the loop's work"
	}
	for _, found := range r.searches {
		if slices.ContainsFunc(r.written, func(w *term) bool { return w.root() == found.a }) {
			return "the loop writes to the slice that it searches"
		}
		if waits && !unblocked && !r.polled(found) {
			return found.text + " is the loop's work"
		}
	}
	if waits && r.bypassed != "" {
		return r.bypassed + " is the loop's work, and skips it only in a state that the loop is unlikely to meet"
	}
	if name := r.fullAndEmpty(); name != "" {
		return "the path needs " + name + " to be both full and empty"
	}
	if r.unmatched && (waits || unblocked) {
		return "the path needs a value that no case of a switch expects"
	}
	if setting := r.unmetSetting(); setting != nil {
		return "the path needs a value of " + setting.String() + " that the package never gives it"
	}
	if name := r.unmetMerge(); name != "" {
		return ruledOut(name)
	}
	if polls && slices.ContainsFunc(r.trace, isBrief) {
		return "the spin is limited to a millisecond or less"
	}
	return ""
}

// unmetSetting returns a parameter or field whose every value is a constant that
// rules out the cycle, or nil.
func (r *run) unmetSetting() (unmet *term) {
	for _, cond := range r.trace {
		if cond.contains(func(t *term) bool { unmet = t; return r.isUnmet(t) }) {
			return unmet
		}
	}
	return nil
}

func (r *run) isUnmet(t *term) bool {
	if _, constrained := r.constraints[relation{x: t}]; !constrained || !t.variable.IsValid() || t.op != opSymbol && t.op != opLoad && t.op != opField {
		return false
	}
	if step := r.reads[t]; step != nil && (step.Kind != Plain || step.Exit) {
		return false // it is awaited
	}
	given := r.env.Settings(t.variable)
	return len(given) > 0 && !slices.ContainsFunc(given, func(n int64) bool { return r.possible(r.equal(t, r.number(n)), true) })
}

// fullAndEmpty names a channel that the cycle can neither send on nor, through
// another variable, receive from, or returns "".
func (r *run) fullAndEmpty() string {
	var idle []Channel
	for _, step := range r.Steps {
		if step.Kind == Default {
			idle = append(idle, step.Channels...)
		}
	}
	for _, full := range idle {
		if full.Send && slices.ContainsFunc(idle, func(c Channel) bool { return !c.Send && c.Var != full.Var && r.env.Aliased(c.Var, full.Var) }) {
			return full.Name
		}
	}
	return ""
}

// offers reports whether a select that takes its default has a case for a channel.
func (r *run) offers(channel *term) bool {
	return slices.ContainsFunc(r.Steps, func(s *Step) bool {
		return s.Kind == Default && slices.ContainsFunc(s.Channels, func(c Channel) bool { return c.value == channel })
	})
}

// readyCase returns a channel that the cycle needs to be ready, in a select where
// it takes a closed one, or nil. The select would soon take that case instead.
func (r *run) readyCase(step *Step) *Channel {
	for i, c := range step.Channels {
		if i != step.Chosen && !c.Send && (c.value == step.address || !r.possible(r.not(r.of(opLen, c.value)), true)) {
			return &step.Channels[i]
		}
	}
	return nil
}

func (r *run) doubtStep(step *Step) string {
	switch {
	case step.address == nil:
		return ""
	case step.Kind != Plain && r.refetched(step):
		return "the loop fetches afresh the object that it tests, so it retries rather than waits"
	case step.Kind == Closed && r.carried(step.address) && r.testsCarriedAfter(step.address):
		return "the loop replaces " + step.Subject + " on a path that it remembers having taken"
	case step.Kind == ChanLen && step.Exit && r.offers(step.value.a):
		return "the loop fills or drains the channel itself, until " + step.Subject + " is right"
	case step.Kind == Plain && step.late && step.address.op == opIndexAddr:
		return "the path needs " + step.Subject + " to lead back to itself"
	case step.Kind == Closed && r.readyCase(step) != nil:
		return "the path needs " + r.readyCase(step).Name + " to be ready, so the select soon takes that case"
	case step.value == nil:
		return ""
	case step.value.op == opLoad && r.overwrites(step):
		return "the loop may itself write " + step.Subject + " through another pointer"
	case step.Kind == Plain && !step.Exit && r.defaulted(step):
		return ruledOut(step.Subject)
	case r.isUnknownState(step):
		return "the path needs a value of " + step.Subject + " that the loop does not know"
	case step.Kind == Contended && step.address.op == opSymbol && strings.HasSuffix(step.address.text, ")") &&
		slices.ContainsFunc(r.Steps, func(s *Step) bool { return s.Kind == Atomic && s.Decides }):
		return step.Subject + " may point into the word that the loop has just tested"
	}
	if !r.possible(r.not(step.value), true) {
		step.IsSet = r.bounds(step.value).point()
		step.Counts = !step.IsSet
	}
	step.Lags = !r.bounds(step.value).point() && slices.ContainsFunc(r.Steps, func(other *Step) bool {
		return other != step && other.Decides && other.value != nil && r.difference(step.value, other.value).high < 0
	})
	return ""
}

func (r *run) testsCarriedAfter(channel *term) bool {
	return slices.ContainsFunc(r.trace[slices.Index(r.trace, channel)+1:], func(cond *term) bool {
		return cond.contains(func(part *term) bool { return part != channel && r.carried(part) })
	})
}

// isUnknownState reports whether the cycle has ruled out, one by one, the
// values of a state word: the first three, or the one that a rival's swap leaves.
func (r *run) isUnknownState(step *Step) bool {
	except := r.constraints[relation{x: step.value}].except
	return step.taken != nil && slices.Contains(except, step.taken.n) && len(except) > 1 ||
		slices.Contains(except, 0) && slices.Contains(except, 1) && slices.Contains(except, 2)
}

// isBrief reports whether a condition compares the clock with a near deadline.
func isBrief(cond *term) bool {
	if cond.op == opIsZero {
		cond = cond.a
	}
	return cond.op == opIsBelow && cond.a.op == opOffset && max(cond.a.n, -cond.a.n) <= briefSpin &&
		cond.a.a.op == opDiff && cond.contains(isClock)
}

func isClock(t *term) bool { return t.op == opClock }

// isResult reports whether the cycle leaves at an address something other than
// a constant, a tally, the time, the time elapsed or what it polls.
func (r *run) isResult(address *term) bool {
	base, _ := r.load(address).split()
	return base != nil && base != r.initial(address) && base.op != opNewError && !isClock(base) && (base.op != opDiff || !isClock(base.a)) &&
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
		if source == nil || source == step || step.lock != nil && source.lock == step.lock || source.Kind != Atomic && source.Kind != Guarded && source.Kind != Contended {
			return false
		}
		// A ring's slot that lags behind the cursor does wait for its consumer.
		_, related := r.constraints[relation{step.value, cursor}]
		return !related || r.difference(step.value, cursor).low >= 0
	})
}
