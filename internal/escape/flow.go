package escape

import (
	"slices"

	"example.com/govet-escape/internal/ir"
)

// A Flow is a way by which a site's address, or a parameter's value, gets to
// somewhere that outlives it. Its last step has the cause.
type Flow []Step

// Last returns the step that makes the value escape.
func (f Flow) Last() Step { return f[len(f)-1] }

// One search for flows is bounded, so that explaining all the variables of a
// huge function is not quadratic.
const (
	maxSearch = 1000 // locations visited
	maxSteps  = 400  // in the flows found
)

// Flows returns a shortest flow to each thing that makes the site escape, the
// most telling first. It reports whether those are all.
func (s Site) Flows() (flows []Flow, complete bool) {
	if !s.Escapes {
		return nil, true
	}
	rank := func(flow Flow) int {
		switch blame := flow.Last().Blame(); {
		case len(flow) == 1 && flow[0].At == s.Node:
			return 0 // no change to the code around a value helps while it is too large
		case blame.Local && blame.Cause == ir.Started:
			return 1 // nor while a goroutine shares it
		case blame.Local:
			return 2 // the user can change this, unlike a library
		}
		return 3
	}
	flows, complete = s.Graph.flows(s.at, -1)
	slices.SortStableFunc(flows, func(x, y Flow) int { return rank(x) - rank(y) })
	return flows, complete
}

// Leaks is like Flows for the value of a parameter, or what that points to.
func (s Site) Leaks() (flows []Flow, complete bool) {
	derefs := s.Graph.locations[s.at].leaks.To(ir.Heap)
	if derefs < 0 {
		return nil, true
	}
	return s.Graph.flows(s.at, derefs)
}

// A search follows a value along the edges.
type search struct {
	*Graph
	states []state
	seen   []uint16 // by place: a bit for each level
	exits  []int32  // the last edges of the flows
	flows  []Flow
	steps  int
}

type state struct {
	at      place
	level   int32 // the dereferences from this location to the value
	subject place // whose lifetime counts
	edge    int32
	parent  int32
}

func (g *Graph) indexOutgoing() {
	if g.outgoing == nil {
		g.search = &search{Graph: g, seen: make([]uint16, len(g.locations))}
		g.outgoing = make([][]int32, len(g.locations))
		for i, e := range g.edges {
			if e.dst != nowhere && e.dst != mutator && e.dst != callee {
				g.outgoing[e.src] = append(g.outgoing[e.src], int32(i))
			}
		}
	}
}

func (g *Graph) flows(start place, level int) ([]Flow, bool) {
	g.indexOutgoing()
	s := g.search
	for _, visited := range s.states {
		s.seen[visited.at] = 0
	}
	s.flows, s.steps, s.exits = nil, 0, s.exits[:0]
	s.states = append(s.states[:0], state{at: start, level: int32(level), subject: start, parent: -1})
	next := 0
	for ; next < len(s.states) && next < maxSearch && s.steps < maxSteps; next++ {
		s.expand(int32(next), level >= 0)
	}
	if len(s.flows) == 0 {
		return []Flow{{g.step(g.locations[start].exit - 1)}}, false
	}
	return s.flows, next == len(s.states) && s.steps < maxSteps
}

// maxLevel ends the search around a cycle such as p = &p.
const maxLevel = 8

func (s *search) expand(index int32, ofParam bool) {
	from := s.states[index]
	subject := &s.locations[from.subject]
	for _, i := range s.outgoing[from.at] {
		if s.steps >= maxSteps {
			return
		}
		e := &s.edges[i]
		to := state{e.dst, from.level - int32(e.derefs), from.subject, i, index}
		if to.level < 0 || to.level > maxLevel {
			continue
		}
		if e.dst == heap {
			s.found(to, nil)
			continue
		}
		holder := &s.locations[e.dst]
		cause, outlives := s.outlives(holder, subject)
		if ofParam && cause == ir.Returned && holder.fn == subject.fn {
			outlives = slices.Index(holder.fn.Results, holder.node.Var) >= ir.MaxTaggedResults
		}
		// The address of a variable that escapes may be outlived too.
		if source := &s.locations[from.at]; !outlives && e.derefs < 0 && source.escapes && from.at != from.subject {
			to.subject = from.at
			cause, outlives = s.outlives(holder, source)
		}
		if outlives {
			s.found(to, &Step{reason: reason{Cause: cause, At: e.At}, Into: holder.node, program: s.program})
		} else if s.seen[to.at]&(1<<to.level) == 0 {
			s.seen[to.at] |= 1 << to.level
			s.states = append(s.states, to)
		}
	}
}

func (s *search) found(end state, last *Step) {
	if slices.Contains(s.exits, end.edge) {
		return
	}
	s.exits = append(s.exits, end.edge)
	var flow Flow
	for at := end; at.parent >= 0; at = s.states[at.parent] {
		flow = append(flow, s.step(at.edge))
	}
	slices.Reverse(flow)
	if last != nil {
		flow = append(flow, *last)
	}
	s.flows, s.steps = append(s.flows, flow), s.steps+len(flow)
}
