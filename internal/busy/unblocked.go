package busy

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"example.com/govet-escape/internal/busy/cycle"
	"example.com/govet-escape/internal/busy/usage"
	"example.com/govet-escape/internal/rule"
)

// This file judges the waits that have stopped blocking.

func (u *unit) judgeFailure(l *loop, c *cycle.Cycle, step *cycle.Step, polls []*cycle.Step) (name rule.Name, doubt string) {
	if u.InTest(l.pos) && slices.ContainsFunc(c.Steps, func(s *cycle.Step) bool { return strings.HasSuffix(s.Subject, "Deadline") }) {
		return "", "a test that sets a deadline expects " + step.Subject + " to fail only by timing out"
	}
	if step.Kind == cycle.FailedRead && expectsInput(step, polls) {
		return "", "the loop calls " + step.Subject + " without waiting only when its counts show that there is input"
	}
	for _, poll := range polls {
		if poll.Kind == cycle.Default && !slices.ContainsFunc(poll.Channels, func(c cycle.Channel) bool { return !c.Send }) {
			continue // an offer to report the error is no test
		}
		// A listener can also run out of file descriptors. That is of no concern to
		// a test, and code that asks why Accept failed does not retry every error.
		onShutdown := step.Kind == cycle.FailedAccept || step.Kind == cycle.FailedListen &&
			(u.InTest(l.pos) || poll.Site > step.Site || u.usage().UnlistenedWith(l.watch(watchedBy(polls))))
		switch {
		case onShutdown && poll.Kind != cycle.Clock:
			return "", step.Subject + " fails for good only on shutdown, which the loop tests for"
		case poll.Kind == cycle.Plain && !step.Tested:
			return "", "the loop tests the data that " + step.Subject + " reads"
		}
	}
	return rule.StickyError, ""
}

// expectsInput reports whether a cycle gets to a read by finding a shared count
// above zero, or one cursor behind another. The read would then not fail.
//
//	if consumed.Load() >= produced.Load() { <-more }; n, err := file.Read(p)
func expectsInput(read *cycle.Step, polls []*cycle.Step) bool {
	return slices.ContainsFunc(polls, func(s *cycle.Step) bool {
		return (s.Counts || s.Lags) && s.Site < read.Site && !s.Exit && (s.Kind == cycle.Atomic || s.Kind == cycle.Guarded)
	})
}

// judgeClosed looks for evidence that a channel is closed while the loop runs.
func (u *unit) judgeClosed(l *loop, step *cycle.Step, polls []*cycle.Step) (name rule.Name, doubt string) {
	index := u.usage()
	channel := step.Channels[step.Chosen]
	use := index.Channel(channel.Var)

	// Whoever closes the channel may also set what makes the loop end.
	watched := watchedBy(polls)
	exits := l.exitsOf(step)

	name = rule.ClosedChan
	if channel.Done || use.Done || !use.Sent && (isQuit(channel) || channel.Signal && !step.Decides) {
		name = rule.DoneIgnored
	}
	if step.Fails {
		name = rule.StickyError
	}
	ending := channel.Name + " is closed only along with the signal that ends the loop, or after it has ended"
	switch {
	case channel.Fetched && index.Replaced(channel.Var):
		return "", channel.Name + " is replaced, and the loop reads it afresh"
	case slices.ContainsFunc(others(step), func(c cycle.Channel) bool { return c.Ends && index.ClosedWith(channel.Var, c.Var) }):
		return "", ending
	case slices.ContainsFunc(others(step), func(c cycle.Channel) bool { return u.readies(l, step, c) }):
		return "", "the case for " + channel.Name + " makes another case ready"
	case use.Done && slices.Contains(watched, usage.Context):
		return "", channel.Name + " may belong to the context that the loop tests"
	case channel.Done || use.Done:
		if index.CancelledWith(l.watch(watched)) {
			return "", ending
		}
	case step.Decides && use.Closed():
		if !index.ClosedDuring(channel.Var, l.watch(watched, exits)) {
			return "", ending
		}
	case use.Closed():
		if u.InTest(l.pos) && !use.ClosedIn(u.function) || use.Foreign && channel.Drops && name == rule.ClosedChan {
			return "", "the channel that is closed elsewhere need not be this " + channel.Name
		}
		if !index.ClosedDuring(channel.Var, l.watch(watched, exits, signalsOf(others(step)))) {
			return "", ending
		}
		if slices.ContainsFunc(polls, func(s *cycle.Step) bool {
			// A case that waits for a count to reach zero knows that closing did not set
			// it. But if raising the count wakes another case, that one is ready.
			awaits := s.Counts && s.Kind != cycle.Plain && l.inCase(step, s) && !index.SetWith(s.Var, signalsOf(others(step)))
			return s.Kind != cycle.Default && s.Kind != cycle.Clock && !awaits
		}) {
			return "", "the loop tests shared state, which may record that " + channel.Name + " is closed"
		}
	case step.Decides && (use.Foreign || !use.Made):
		if channel.Fetched && slices.ContainsFunc(polls, func(s *cycle.Step) bool { return s.Exit && s.Var.IsValid() && usage.NamedForQuitting(s.Subject) }) {
			return "", ending // whoever sets the flag may end the subscription
		}
	case channel.Signal && isQuit(channel) && !use.Sent && !use.Made && len(polls) == 0 && channel.Var.IsValid():
	default:
		return "", "nothing shows that " + channel.Name + " is ever closed"
	}
	return name, ""
}

// readies reports whether the case that a Closed step takes gives, on an earlier
// trip, the signal that another case of its select waits for.
func (u *unit) readies(l *loop, step *cycle.Step, other cycle.Channel) bool {
	if other.Send || !other.Ends && !other.Signal {
		return false
	}
	code := l.node
	if cases := l.casesOf(step); step.Chosen < len(cases) {
		code = cases[step.Chosen]
	}
	if other.Done || u.usage().Channel(other.Var).Done {
		return u.usage().Signals(code, usage.Context)
	}
	return u.usage().Signals(code, other.Var)
}

func (l *loop) watch(signals ...[]token.Pos) usage.Watch {
	return usage.Watch{Loop: l, Syntax: l.node, Host: l.hostID(), Signals: slices.Concat(signals...)}
}

// watchedBy returns the variables through which the polls may learn of a shutdown.
func watchedBy(polls []*cycle.Step) (watched []token.Pos) {
	for _, poll := range polls {
		if poll.Kind == cycle.ContextErr {
			watched = append(watched, usage.Context)
		} else if poll.Var.IsValid() && !poll.Counts {
			watched = append(watched, poll.Var)
		}
		watched = append(watched, signalsOf(poll.Channels)...)
	}
	return watched
}

// others returns the rest of the channels in the select of a Closed step.
func others(step *cycle.Step) []cycle.Channel {
	return slices.Delete(slices.Clone(step.Channels), step.Chosen, step.Chosen+1)
}

// signalsOf returns the variables of the channels that may tell a loop to end.
func signalsOf(channels []cycle.Channel) []token.Pos {
	var all []token.Pos
	for _, c := range channels {
		if c.Done {
			all = append(all, usage.Context)
		} else if c.Var.IsValid() && (c.Signal || isQuit(c)) {
			all = append(all, c.Var)
		}
	}
	return all
}

// exitsOf returns the variables of the other channels in the select of a Closed
// step whose cases end the loop, whatever they carry.
func (l *loop) exitsOf(step *cycle.Step) (all []token.Pos) {
	cases := l.casesOf(step)
	for i, c := range step.Channels {
		switch {
		case i == step.Chosen:
		case c.Done && c.Ends:
			all = append(all, usage.Context)
		case c.Var.IsValid() && (c.Ends && c.Drops || i < len(cases) && leaves(cases[i].(*ast.CommClause).Body)):
			all = append(all, c.Var)
		}
	}
	return all
}

// casesOf returns the clause of each channel of a step, if its select is the loop's own.
func (l *loop) casesOf(step *cycle.Step) []ast.Stmt {
	s := l.selectAt(step.Site)
	if s == nil || step.Via != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Body.List), func(c ast.Stmt) bool { return c.(*ast.CommClause).Comm == nil })
}

func leaves(list []ast.Stmt) bool {
	return slices.ContainsFunc(list, func(s ast.Stmt) bool {
		branch, _ := s.(*ast.BranchStmt)
		_, returns := s.(*ast.ReturnStmt)
		return returns || branch != nil && branch.Tok == token.BREAK && branch.Label != nil
	})
}
