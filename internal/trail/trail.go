// Package trail follows a value from where it is made to each statement that is
// to blame for its escape, through callees and packages.
//
// The engine gives flows within one group of functions, after inlining. Here
// they become call trees of plain data, which outlive the package's analysis:
//
//	Cause: steps in one function, the last of them the blame or a call
//	Leak:  the causes by which that call's parameter escapes in turn
//
// A tree has the same shape whether a call is inlined, recursive or neither.
// Leaks are shared between their callers, and never form a cycle: a callee is
// either solved before its caller, or is in the same graph, where a flow visits
// no variable twice.
package trail

import (
	"cmp"
	"slices"

	"example.com/govet-escape/internal/engine"
)

// A Step is a place that a value passes, and what happens to it there.
type Step struct {
	Pos  engine.Position
	Text string
}

// A Cause is one way through one function. It has at least one step.
type Cause struct {
	Steps  []Step
	Callee *Leak // where it goes on, if the last step is a call

	argument int16 // of that call
}

// Last returns the step that ends the cause.
func (c *Cause) Last() Step { return c.Steps[len(c.Steps)-1] }

func (c *Cause) endsLike(other *Cause) bool {
	return c.Last() == other.Last() && c.argument == other.argument
}

// Tell returns the steps to show for each of a function's causes. Those that
// lead to several causes are told with the first.
func Tell(causes []*Cause) [][]Step {
	all := make([][]Step, len(causes))
	told := map[Step]bool{}
	for i, cause := range causes {
		steps := cause.worded()
		for len(steps) > 1 && told[steps[0]] {
			steps = steps[1:]
		}
		for _, step := range steps {
			told[step] = true
		}
		all[i] = steps
	}
	return all
}

// worded returns the steps, the last with what is known of the callee.
func (c *Cause) worded() []Step {
	last := c.Last()
	switch {
	case c.Callee == nil:
	case len(c.Callee.Causes) == 0 && c.Callee.outcome != "":
		last.Text = c.Callee.outcome
	case c.Callee.Param != "":
		last.Text += " as " + c.Callee.Param
	}
	return append(slices.Clone(c.Steps[:len(c.Steps)-1]), last)
}

// A Leak tells how a parameter gets to the heap.
type Leak struct {
	Param   string   // its name, if it has one
	Package string   // import path
	Causes  []*Cause // in the order of the source; none until its package is read
	Partial bool     // the search gave up, so there may be more causes

	outcome string // what the caller's analysis knows without the causes
	wanted  key    // if the causes are in another package
	nearest *Cause // the one that reaches its blame through the fewest calls
	height  int    // that number of calls
}

// A key names a leak in every package.
type key struct {
	pkg, name string
	param     int
	further   int // see escape.Site.LeaksBeyond
}

// maxFurther bounds the levels of indirection that get leaks of their own.
const maxFurther = 2

// foreignHeight is assumed of a leak in another package, so that a cause that
// can be told without leaving the package is preferred.
const foreignHeight = 4

func (c *Cause) height() int {
	if c.Callee == nil {
		return 0
	}
	return c.Callee.height + 1
}

// settle orders a leak's causes, and those of the calls that were made up with it.
func (l *Leak) settle(fresh map[*Leak]bool) {
	for _, cause := range l.Causes {
		if fresh[cause.Callee] {
			cause.Callee.settle(fresh)
		}
	}
	slices.SortStableFunc(l.Causes, func(a, b *Cause) int { return a.Last().Pos.Compare(b.Last().Pos) })
	if len(l.Causes) > 0 {
		l.nearest = slices.MinFunc(l.Causes, func(a, b *Cause) int { return cmp.Compare(a.height(), b.height()) })
		l.height = l.nearest.height()
	}
}
