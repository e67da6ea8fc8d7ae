package usage

import (
	"go/ast"
	"go/token"
	"slices"

	"example.com/govet-escape/internal/checked"
)

// A Channel is what is known of a class of channel variables.
type Channel struct {
	Made    bool // by this package
	Sent    bool
	Done    bool // it holds the result of a Done method
	Foreign bool // code outside the package can reach it
	closes  []signal
}

// Closed reports whether the package closes the channel.
func (c *Channel) Closed() bool { return len(c.closes) > 0 }

// ClosedIn reports whether some code closes the channel.
func (c *Channel) ClosedIn(code ast.Node) bool {
	return slices.ContainsFunc(c.closes, func(s signal) bool { return checked.Holds(code, s.pos) })
}

// Channel describes the channel in a variable.
func (x *Index) Channel(variable token.Pos) *Channel {
	t := x.traffic()
	if c := t.channels[t.class(variable)]; c != nil && variable.IsValid() {
		// Two channels are one class if a function is given both, yet closing one leaves the other.
		own, origins := *c, t.origins(variable)
		own.closes = slices.DeleteFunc(slices.Clone(c.closes), func(closing signal) bool { return !t.share(origins, closing.variable) })
		return &own
	}
	return &Channel{Foreign: true}
}

// share reports whether a variable has one of the origins.
func (t *traffic) share(origins []token.Pos, variable token.Pos) bool {
	return slices.ContainsFunc(t.origins(variable), func(v token.Pos) bool { return slices.Contains(origins, v) })
}

// origins returns a variable and all that its value may come from.
func (t *traffic) origins(variable token.Pos) []token.Pos {
	all, seen := []token.Pos{variable}, map[token.Pos]bool{variable: true}
	for i := 0; i < len(all); i++ {
		for _, from := range t.sources[all[i]] {
			if !seen[from] {
				all, seen[from] = append(all, from), true
			}
		}
	}
	return all
}

// Replaced reports whether a variable may get a new channel once it has one.
func (x *Index) Replaced(variable token.Pos) bool {
	writes := x.writesOf(variable)
	if len(writes) != 1 {
		return len(writes) > 1
	}
	return x.traffic().initialised[variable] || slices.ContainsFunc(x.Channel(variable).closes, func(closing signal) bool {
		return closing.in == writes[0].in && closing.pos < writes[0].pos
	})
}

// A Watch describes a loop by what may end it.
type Watch struct {
	Loop    ast.Node    // the code that repeats
	Syntax  ast.Node    // its statement
	Host    token.Pos   // the function that it is in
	Signals []token.Pos // variables, channels and [Context]
}

// ClosedDuring reports whether the package may close a channel while a loop
// runs, without one of the signals that the loop watches.
func (x *Index) ClosedDuring(channel token.Pos, w Watch) bool {
	return x.closedDuring(channel, w, map[token.Pos]bool{})
}

func (x *Index) closedDuring(channel token.Pos, w Watch, known map[token.Pos]bool) bool {
	t := x.traffic()
	during, ok := known[t.class(channel)]
	if ok {
		return during
	}
	known[t.class(channel)] = true
	during = slices.ContainsFunc(x.Channel(channel).closes, func(closing signal) bool {
		in, callers := t.functions[closing.in], t.callers[closing.in]
		start, over := t.start(closing.site, w)
		switch {
		case in.test != nil && !checked.Holds(in.test, w.Loop.Pos()):
			return false // another test's channel
		case over, t.endsWithMarker(closing, w.Syntax):
			return false
		case len(callers) > 0 && !slices.ContainsFunc(callers, func(caller token.Pos) bool { return caller != w.Host }):
			return false // the loop's own clean-up
		}
		// A stage of a pipeline closes its output once its input is closed.
		return !t.accompanied(closing.site, w.Signals, start) && !t.awaits(closing.site, w.Signals) && !slices.ContainsFunc(in.drains, func(input signal) bool {
			return (input.pos < closing.pos || closing.deferred) && x.Channel(input.variable).Closed() &&
				!x.closedDuring(input.variable, w, known)
		})
	})
	known[t.class(channel)] = during
	return during
}

// start returns where the function of s runs a loop, if it does, and whether the
// loop is over when it reaches s.
func (t *traffic) start(s site, w Watch) (start token.Pos, over bool) {
	start = t.functions[s.in].calls[w.Host]
	if s.in == w.Host {
		start = w.Loop.Pos()
	}
	return start, start.IsValid() && (s.deferred || s.pos > start)
}

// ClosedWith reports whether a channel is closed, and never without the other.
func (x *Index) ClosedWith(channel, other token.Pos) bool {
	t, c := x.traffic(), x.Channel(channel)
	return c.Closed() && t.class(channel) != t.class(other) && !slices.ContainsFunc(c.closes, func(closing signal) bool {
		return !slices.ContainsFunc(x.Channel(other).closes, func(s signal) bool { return s.in == closing.in && s.deferred == closing.deferred }) ||
			!t.accompanied(closing.site, []token.Pos{other}, token.NoPos)
	})
}

// SetWith reports whether some function assigns a variable and gives one of the
// signals with it.
func (x *Index) SetWith(variable token.Pos, signals []token.Pos) bool {
	return slices.ContainsFunc(x.writesOf(variable), func(w mention) bool { return x.traffic().accompanied(w.site, signals, token.NoPos) })
}

// CancelledWith reports whether some function cancels a context, while a loop
// may run, along with one of the signals that the loop watches.
func (x *Index) CancelledWith(w Watch) bool {
	t := x.traffic()
	return slices.ContainsFunc(t.cancels, func(cancel site) bool {
		start, over := t.start(cancel, w)
		return !over && t.accompanied(cancel, w.Signals, start)
	})
}

// UnlistenedWith is like [Index.CancelledWith], for closing a listener.
func (x *Index) UnlistenedWith(w Watch) bool {
	t := x.traffic()
	return slices.ContainsFunc(t.unlistens, func(closing site) bool {
		start, over := t.start(closing, w)
		return !over && (t.accompanied(closing, w.Signals, start) || t.awaits(closing, w.Signals))
	})
}

// accompanied reports whether one of the signals is given before s, or after it
// with no wait in between, such as the place where the loop runs.
func (t *traffic) accompanied(s site, signals []token.Pos, loop token.Pos) bool {
	in := t.functions[s.in]
	waits := append(slices.Clip(in.waits), loop)
	return slices.ContainsFunc(in.signals, func(other signal) bool {
		if other.pos == s.pos || !t.among(signals, other.variable) {
			return false
		}
		if other.deferred && in.lastCall > s.pos && !s.deferred {
			return false // the callee may run the loop
		}
		return s.deferred || !slices.ContainsFunc(waits, func(wait token.Pos) bool {
			return s.pos < wait && (wait < other.pos || other.deferred)
		})
	})
}

func (t *traffic) among(variables []token.Pos, variable token.Pos) bool {
	return slices.ContainsFunc(variables, func(v token.Pos) bool { return t.class(v) == t.class(variable) })
}
