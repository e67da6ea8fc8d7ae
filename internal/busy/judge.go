package busy

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"example.com/govet-escape/internal/busy/catalog"
	"example.com/govet-escape/internal/busy/cycle"
	"example.com/govet-escape/internal/busy/usage"
	"example.com/govet-escape/internal/rule"
)

// A wait is a cycle that has been judged busy.
type wait struct {
	*cycle.Cycle
	rule rule.Name
	on   *cycle.Step // what it waits for; nil for an empty loop
}

// judge names a cycle's kind, or tells why it is not a busy wait.
func (u *unit) judge(l *loop, c *cycle.Cycle) (w wait, doubt string) {
	var polls, unblocked []*cycle.Step
	var incidental, request *cycle.Step
	for _, step := range c.Steps {
		switch {
		case step.Kind >= cycle.Closed:
			unblocked = append(unblocked, step)
		case step.Decides:
			polls = append(polls, step)
		case step.Kind == cycle.Incidental:
			incidental = step
		case step.Kind == cycle.Request:
			request = step
		}
	}
	w.Cycle = c
	for _, step := range unblocked {
		var name rule.Name
		if step.Kind == cycle.Closed {
			name, doubt = u.judgeClosed(l, step, polls)
		} else {
			name, doubt = u.judgeFailure(l, c, step, polls)
		}
		if doubt != "" {
			return w, doubt
		}
		if w.rule != rule.StickyError {
			w.rule, w.on = name, step
		}
	}
	switch {
	case request != nil && (w.rule != rule.DoneIgnored || len(polls) > 0 || slices.ContainsFunc(others(w.on), u.mayBeRequested)):
		return w, request.Subject + " may cause what the loop waits for"
	case w.on != nil:
		return w, ""
	case incidental != nil:
		return w, incidental.Subject + " counts as a yield"
	}
	return u.judgePolls(l, c, polls)
}

// judgePolls is judge for a cycle on which nothing was meant to block.
func (u *unit) judgePolls(l *loop, c *cycle.Cycle, polls []*cycle.Step) (w wait, doubt string) {
	w.Cycle = c
	locks := slices.ContainsFunc(c.Steps, func(s *cycle.Step) bool { return s.Kind == cycle.Locked })
	if len(polls) == 0 {
		w.rule = rule.EmptyLoop
		if !c.Alone || locks || slices.ContainsFunc(c.Steps, func(s *cycle.Step) bool { return s.Kind > cycle.Plain }) {
			doubt = "no path waits for anything that another goroutine or the clock changes"
		}
		return w, doubt
	}
	for _, poll := range polls {
		if poll.Kind == cycle.Guarded && poll.IsSet && !poll.Exit && usage.NamedForQuitting(poll.Subject) && u.usage().Final(poll.Var) {
			return w, "the path needs " + poll.Subject + ", which is set for good at shutdown"
		}
	}
	slices.Reverse(polls) // of equals, the last is what sends the loop round
	w.on = slices.MaxFunc(polls, func(a, b *cycle.Step) int { return cmp.Compare(rank(a), rank(b)) })
	if w.on.Kind == cycle.Plain && w.on.UnderLock && c.Alone {
		w.on.Kind = cycle.Guarded
	}
	w.rule = u.kindOf(l, w.on)
	switch {
	case w.rule == rule.PlainFlag && !c.Alone:
		raced := slices.IndexFunc(polls, func(s *cycle.Step) bool {
			return s.Exit && u.usage().Raced(s.Var, l, l.hostID()) || len(polls) == 1 && u.usage().Fed(s.Var, l, l.hostID())
		})
		if raced < 0 {
			return w, "the loop tests ordinary variables that no other goroutine is seen to write"
		}
		w.on = polls[raced]
	case w.on.Kind == cycle.Atomic && !w.on.Exit && polls[0].Kind == cycle.Plain && polls[0].Exit && !u.usage().Raced(polls[0].Var, l, l.hostID()):
		return w, "the loop ends on " + polls[0].Subject + ", which " + w.on.Subject + " may show to be set"
	case makesLoad(c, polls) && (u.InTest(l.pos) || c.Writes && locks && !slices.ContainsFunc(polls, awaited)):
		return w, "a loop that exercises shared state until it is stopped is there to make load"
	}
	if w.rule == rule.AtomicPoll && w.on.Via != "" && !w.on.Exit && (w.on.IsSet || w.on.Counts) && strings.HasSuffix(strings.ToLower(w.on.Subject), "closed") {
		w.rule = rule.DoneIgnored // the flag is not awaited: it has turned off the callee's wait
	} else if w.rule != rule.LockSpin && w.rule != rule.PlainFlag &&
		slices.ContainsFunc(polls, func(s *cycle.Step) bool { return s.Kind == cycle.Default && l.inCase(s, w.on) }) {
		w.rule = rule.SelectDefault
	}
	return w, ""
}

// makesLoad reports whether a cycle does more than poll for the signal to stop.
func makesLoad(c *cycle.Cycle, polls []*cycle.Step) bool {
	return slices.ContainsFunc(polls, func(stop *cycle.Step) bool {
		stops := stop.Exit && (stop.Kind == cycle.ContextErr || usage.NamedForQuitting(stop.Subject)) &&
			(stop.Kind != cycle.Plain || len(polls) == 1) // it may only carry the outcome of another poll
		if stop.Kind == cycle.Default {
			stops = !slices.ContainsFunc(stop.Channels, func(c cycle.Channel) bool { return c.Send || !c.Signal && !isQuit(c) })
		}
		return stops && (c.Writes || slices.ContainsFunc(c.Steps, func(s *cycle.Step) bool {
			switch s.Kind {
			case cycle.Called:
				return s.Subject != stop.Via
			case cycle.Locked:
				return s.Via == "" && stop.Kind != cycle.Guarded
			}
			return s.Kind == cycle.Contended && stop.Kind == cycle.Default
		}))
	})
}

// awaited tells a poll for work from a poll for the signal to stop.
func awaited(step *cycle.Step) bool {
	if step.Kind == cycle.Default {
		return slices.ContainsFunc(step.Channels, func(c cycle.Channel) bool { return !isQuit(c) })
	}
	return !step.Exit && step.Kind != cycle.Plain
}

// mayBeRequested reports whether a call that is not followed may close a channel
// before it returns.
func (u *unit) mayBeRequested(c cycle.Channel) bool {
	return c.Done || c.Signal && !u.usage().ClosedInSight(c.Var)
}

func isQuit(c cycle.Channel) bool { return !c.Send && (c.Done || usage.NamedForQuitting(c.Name)) }

// rank orders the polls of a cycle by how well they say what it waits for.
func rank(step *cycle.Step) int {
	const kinds = int(cycle.Closed)
	switch awaited := awaited(step); {
	case step.Deadline:
		return 0
	case step.Kind == cycle.Default && !awaited:
		return int(cycle.Clock)*2 - 1 // above only a plain read
	case awaited, step.Kind == cycle.Contended:
		return (kinds + int(step.Kind)) * 2
	}
	return int(step.Kind) * 2
}

func (u *unit) kindOf(l *loop, step *cycle.Step) rule.Name {
	switch step.Kind {
	case cycle.Default:
		return rule.SelectDefault
	case cycle.Contended:
		return rule.LockSpin
	case cycle.Atomic:
		// Test-and-test-and-set loads until the swap may succeed.
		if outer := l.parent; u.swaps(l, step) || outer != nil && len(outer.node.(*ast.ForStmt).Body.List) <= 3 && u.swaps(outer, step) {
			return rule.LockSpin
		}
		return rule.AtomicPoll
	case cycle.Clock:
		return rule.ClockPoll
	case cycle.Plain:
		return rule.PlainFlag
	}
	return rule.StatePoll
}

// swaps reports whether a loop also swaps the word that a step loads.
func (u *unit) swaps(l *loop, step *cycle.Step) bool {
	return slices.ContainsFunc(u.OfTrip(l.parts()...).Swaps, func(name string) bool {
		return name == catalog.AnyWord || strings.Contains("."+step.Subject+".", "."+name+".")
	})
}
