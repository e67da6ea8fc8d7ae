// Package cost tells what really allocates.
//
// Escaping is not allocating. A boxed constant escapes for free, make([]byte, n)
// may allocate without escaping, and make(chan T) gets no verdict at all. A
// [Ledger] applies the rules of the compiler's later passes and of the runtime
// to one solved graph. It prices each site, and sums up for callers whether a
// function can allocate.
//
// Invariants:
//   - Free and Always are proofs. Whatever cannot be proved is Conditional.
//   - A cost is that of one evaluation; how often that happens is not judged.
//   - The runtime's own bookkeeping, such as stacks, wait queues and the caches
//     of type assertions, is nobody's allocation.
package cost

import (
	"fmt"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
)

// A Class tells whether a site allocates.
type Class uint8

// The classes.
const (
	Free Class = iota
	Conditional
	Always
)

func (c Class) String() string { return [...]string{"free", "conditional", "always"}[c] }

// A Cost is what one evaluation of a site takes from the heap.
type Cost struct {
	Class Class
	Bytes int64 // before the allocator rounds it up; 0 if unknown
	// Clause is the condition of a Conditional cost: "if it is over 32 B". For
	// the other classes it is a reason, if one is needed: "as it is empty".
	Clause string
}

// String returns a predicate, such as "allocates 8 B unless it is nil".
func (c Cost) String() string {
	text := "allocates"
	if c.Class == Free {
		text += " nothing"
	} else if c.Bytes > 0 {
		text += fmt.Sprintf(" %d B", c.Bytes)
	}
	switch {
	case c.Clause == "":
		return text
	case c.Class == Conditional:
		return text + " " + c.Clause
	}
	return text + ", " + c.Clause
}

// Condition returns the Clause of a Conditional cost, and "" for any other.
func (c Cost) Condition() string {
	if c.Class != Conditional {
		return ""
	}
	return c.Clause
}

func free(reason string) Cost     { return Cost{Clause: reason} }
func provided(clause string) Cost { return Cost{Class: Conditional, Clause: clause} }

// object returns the cost of a heap object.
func object(bytes int64) Cost {
	if bytes == 0 {
		return free("as all empty values share one address")
	}
	return Cost{Class: Always, Bytes: bytes}
}

// A Site is a variable, an expression or a statement that could allocate.
type Site struct {
	// Site has no Graph if the compiler is silent. Node is then a MakeChan, the
	// MapIndex of a store, an AssignOp, Go, Defer or Range, or the Local of a
	// slice that leaves its stack buffer.
	escape.Site
	At   ir.Pos
	Cost Cost
}

// Silent reports whether the compiler's escape analysis has no verdict on s.
func (s Site) Silent() bool { return s.Graph == nil }

// A Ledger holds the costs of one graph. It works them out on demand.
type Ledger struct {
	program *ir.Program
	graph   *escape.Graph

	verdicts map[*ir.Node]escape.Site // of expressions
	moved    map[*ir.Func][]*ir.Node  // the variables that escape
	bodies   map[*ir.Func]*body
	usages   map[*ir.Func]*usage
	costs    map[*ir.Node]Cost
}

// Open returns the ledger of a graph, whose callees have been summed up.
func Open(program *ir.Program, graph *escape.Graph) *Ledger {
	l := &Ledger{program: program, graph: graph, bodies: map[*ir.Func]*body{}}
	for site := range graph.Sites() {
		if site.Node.Op == ir.Local && site.Escapes {
			if l.moved == nil {
				l.moved = map[*ir.Func][]*ir.Node{}
			}
			l.moved[site.Func] = append(l.moved[site.Func], site.Node)
		}
	}
	return l
}

// verdict returns the graph's site for n. Its Graph is nil if there is none.
func (l *Ledger) verdict(n *ir.Node) escape.Site {
	if l.verdicts == nil {
		l.verdicts = map[*ir.Node]escape.Site{}
		for site := range l.graph.Sites() {
			if site.Escapes || site.Node.Op != ir.Local {
				l.verdicts[site.Node] = site
			}
		}
	}
	return l.verdicts[n]
}

// Sites returns the graph's sites and the silent ones, in no useful order.
func (l *Ledger) Sites() (sites []Site) {
	for site := range l.graph.Sites() {
		if site.Node.Op == ir.Local && !site.Escapes {
			sites = append(sites, Site{Site: site, At: site.Pos()})
		}
	}
	for _, fn := range l.graph.Funcs() {
		b := l.body(fn)
		for _, e := range b.events {
			if !e.isCall() {
				sites = append(sites, b.site(e))
			}
		}
		sites = append(sites, b.bufferExits()...)
	}
	return sites
}

// Of returns the cost of one of the graph's sites.
func (l *Ledger) Of(site escape.Site) Cost {
	if l.costs == nil {
		l.costs = map[*ir.Node]Cost{}
		for _, s := range l.Sites() {
			if !s.Silent() {
				l.costs[s.Node] = s.Cost
			}
		}
	}
	return l.costs[site.Node]
}
