// Package usage indexes what a package does with its variables, fields and
// channels: the evidence, from outside a loop, that a cycle can really occur.
//
// A variable is named by the position of its declaration, and a channel with no
// variable by the parenthesis of its make. The index ignores which object a
// field belongs to. Variables that a channel flows between form one class, as do
// a pointer parameter and the variables that it is given.
package usage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"example.com/govet-escape/internal/busy/flow"
	"example.com/govet-escape/internal/checked"
)

// An Index describes one package.
type Index struct {
	source      checked.Source
	writes      map[token.Pos][]site
	parents     map[token.Pos]token.Pos        // union-find over channel variables
	channels    map[token.Pos]*Channel         // by class
	launches    map[token.Pos][]site           // by function, where it is started as a goroutine
	arguments   map[token.Pos][]constant.Value // by parameter of an unexported function; nil for a variable
	called      map[*ast.Ident]bool            // the names of functions in their calls
	lent        map[ast.Expr]bool              // variables whose addresses go to functions of the package
	initialised map[token.Pos]bool             // by a declaration or a composite literal
	callers     map[token.Pos][]token.Pos      // by function; NoPos for a go statement
	cleared     map[token.Pos]bool             // assigned something other than true
	cancels     []site
}

// A site is a place in a function.
type site struct {
	pos      token.Pos
	in       *function
	deferred bool
}

// A function is a declaration or a literal, without the literals in it.
type function struct {
	id       token.Pos   // of its name, or its func keyword
	declared *types.Func // nil for a literal
	test     ast.Node    // the Test function around it, if any
	signals  []signal
	drains   []signal                // where it learns that a channel is closed
	waits    []token.Pos             // where it blocks
	calls    map[token.Pos]token.Pos // by callee, its last call that is not a go statement
}

// A signal is a write, send, close or cancellation.
type signal struct {
	site
	variable token.Pos // or Context
}

// Context stands for any context, in a list of variables.
const Context token.Pos = -1

// A Channel is what is known of a class of channel variables.
type Channel struct {
	Made    bool // by this package
	Sent    bool
	Done    bool // it holds the result of a Done method
	Foreign bool // code outside the package can reach it
	closes  []site
}

// Closed reports whether the package closes the channel.
func (c *Channel) Closed() bool { return len(c.closes) > 0 }

// ClosedIn reports whether some code closes the channel.
func (c *Channel) ClosedIn(code ast.Node) bool {
	return slices.ContainsFunc(c.closes, func(s site) bool { return code.Pos() <= s.pos && s.pos < code.End() })
}

// Channel describes the channel in a variable.
func (x *Index) Channel(variable token.Pos) *Channel {
	if c := x.channels[x.class(variable)]; c != nil && variable.IsValid() {
		return c
	}
	return &Channel{Foreign: true}
}

func (x *Index) class(variable token.Pos) token.Pos {
	parent, ok := x.parents[variable]
	if !ok {
		return variable
	}
	x.parents[variable] = x.class(parent)
	return x.parents[variable]
}

// Mutable reports whether a variable may change after its initialisation.
func (x *Index) Mutable(variable token.Pos) bool {
	return x.source.File(variable) == nil || len(x.writes[variable]) > 0
}

// Final reports whether a variable is only ever assigned true.
func (x *Index) Final(variable token.Pos) bool {
	return len(x.writes[variable]) > 0 && !x.cleared[variable]
}

// Replaced reports whether a variable may get a new channel once it has one.
func (x *Index) Replaced(variable token.Pos) bool {
	writes := x.writes[variable]
	if len(writes) != 1 {
		return len(writes) > 1
	}
	return x.initialised[variable] || slices.ContainsFunc(x.Channel(variable).closes, func(closing site) bool {
		return closing.in == writes[0].in && closing.pos < writes[0].pos
	})
}

// Raced reports whether a variable is written by a goroutine other than the one
// that runs a loop of the function host, and not by the loop.
func (x *Index) Raced(variable token.Pos, loop ast.Node, host token.Pos) bool {
	writes := x.writes[variable]
	return !slices.ContainsFunc(writes, func(w site) bool { return loop.Pos() <= w.pos && w.pos < loop.End() }) &&
		slices.ContainsFunc(writes, func(w site) bool { return w.in.id != host && len(x.launches[w.in.id])+len(x.launches[host]) > 0 })
}

// Fed is stronger evidence than [Index.Raced], and holds even if the loop writes
// the variable too: either goroutine is started by the other, which goes on.
func (x *Index) Fed(variable token.Pos, loop ast.Node, host token.Pos) bool {
	return slices.ContainsFunc(x.writes[variable], func(w site) bool {
		return w.in.id != host && (slices.ContainsFunc(x.launches[host], func(s site) bool { return s.in == w.in && s.pos < w.pos }) ||
			slices.ContainsFunc(x.launches[w.in.id], func(s site) bool { return s.in.id == host && s.pos < loop.Pos() }))
	})
}

// Arguments returns the constants that the package passes for a parameter, with
// 1 for true. It returns nothing if any other value may be passed.
func (x *Index) Arguments(param token.Pos) []int64 {
	var all []int64
	for _, value := range x.arguments[param] {
		if value == nil {
			return nil
		}
		in := flow.Constant(value)
		if in.Op != flow.Const {
			return nil
		}
		all = append(all, in.N)
	}
	return all
}

// ClosedDuring reports whether the package may close a channel while a loop
// in the function host runs, without also signalling one of the variables that
// the loop watches.
func (x *Index) ClosedDuring(channel token.Pos, loop ast.Node, host token.Pos, watched []token.Pos) bool {
	return x.closedDuring(channel, loop, host, watched, map[token.Pos]bool{})
}

func (x *Index) closedDuring(channel token.Pos, loop ast.Node, host token.Pos, watched []token.Pos, known map[token.Pos]bool) bool {
	during, ok := known[x.class(channel)]
	if ok {
		return during
	}
	known[x.class(channel)] = true
	during = slices.ContainsFunc(x.Channel(channel).closes, func(closing site) bool {
		start := closing.in.calls[host]
		if closing.in.id == host {
			start = loop.Pos()
		}
		callers := x.callers[closing.in.id]
		switch test := closing.in.test; {
		case test != nil && (loop.Pos() < test.Pos() || test.End() < loop.Pos()):
			return false // another test's channel
		case start.IsValid() && (closing.deferred || closing.pos > start):
			return false // the loop is over by then
		case len(callers) > 0 && !slices.ContainsFunc(callers, func(caller token.Pos) bool { return caller != host }):
			return false // the loop's own clean-up
		}
		// A stage of a pipeline closes its output once its input is closed.
		return !x.accompanied(closing, watched, start) && !slices.ContainsFunc(closing.in.drains, func(input signal) bool {
			return (input.pos < closing.pos || closing.deferred) && x.Channel(input.variable).Closed() &&
				!x.closedDuring(input.variable, loop, host, watched, known)
		})
	})
	known[x.class(channel)] = during
	return during
}

// ClosedWith reports whether a channel is closed, and never without the other.
func (x *Index) ClosedWith(channel, other token.Pos) bool {
	c := x.Channel(channel)
	return c.Closed() && x.class(channel) != x.class(other) && !slices.ContainsFunc(c.closes, func(closing site) bool {
		return !slices.ContainsFunc(x.Channel(other).closes, func(s site) bool { return s.in == closing.in && s.deferred == closing.deferred }) ||
			!x.accompanied(closing, []token.Pos{other}, token.NoPos)
	})
}

// SetWith reports whether some function assigns a variable and signals one of
// the watched variables with it.
func (x *Index) SetWith(variable token.Pos, watched []token.Pos) bool {
	return slices.ContainsFunc(x.writes[variable], func(w site) bool { return x.accompanied(w, watched, token.NoPos) })
}

// CancelledWith reports whether some function cancels a context and signals one
// of the watched variables with it.
func (x *Index) CancelledWith(watched []token.Pos) bool {
	return slices.ContainsFunc(x.cancels, func(cancel site) bool { return x.accompanied(cancel, watched, token.NoPos) })
}

// accompanied reports whether a watched variable is signalled before s, or
// after it with no wait in between, such as the place where the loop runs.
func (x *Index) accompanied(s site, watched []token.Pos, loop token.Pos) bool {
	waits := append(slices.Clip(s.in.waits), loop)
	return slices.ContainsFunc(s.in.signals, func(other signal) bool {
		if other.pos == s.pos || !slices.ContainsFunc(watched, func(v token.Pos) bool { return x.class(v) == x.class(other.variable) }) {
			return false
		}
		return s.deferred || !slices.ContainsFunc(waits, func(wait token.Pos) bool {
			return s.pos < wait && (wait < other.pos || other.deferred)
		})
	})
}

// NamedForQuitting reports whether a name is one that programs give to a
// channel that is closed to stop them.
func NamedForQuitting(name string) bool {
	name = strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	return slices.ContainsFunc([]string{"quit", "stop", "done", "shutdown", "cancel", "clos", "exit", "dying"},
		func(word string) bool { return strings.Contains(name, word) })
}

func isChannel(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Chan)
	return ok
}
