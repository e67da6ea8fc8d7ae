package escape

import (
	"iter"
	"slices"

	"example.com/govet-escape/internal/ir"
)

// A Site is a variable or an allocating expression, with its verdict.
type Site struct {
	Graph *Graph
	// Node is a Local or the expression. An inlined copy is a site of its own.
	Node    *ir.Node
	Func    *ir.Func // the function whose frame would hold it
	Escapes bool
	Mutated bool // something may write to it through a pointer
	InLoop  bool

	at place
}

// Pos returns where the site is declared or written.
func (s Site) Pos() ir.Pos {
	if s.Node.Var != nil {
		return s.Node.Var.Pos
	}
	return s.Node.Pos
}

// ClosureSize returns the bytes that a closure with captures takes.
func (s Site) ClosureSize() int64 { return int64(s.Graph.locations[s.at].size) }

// Funcs returns the functions that the graph describes.
func (g *Graph) Funcs() []*ir.Func { return g.funcs }

// Sites yields the graph's sites. A parameter that is never used is left out.
func (g *Graph) Sites() iter.Seq[Site] {
	return func(yield func(Site) bool) {
		for at := firstLocation; int(at) < len(g.locations); at++ {
			if g.locations[at].node != nil && !yield(g.site(at)) {
				return
			}
		}
	}
}

func (g *Graph) site(at place) Site {
	l := &g.locations[at]
	return Site{Graph: g, Node: l.node, Func: l.fn, Escapes: l.escapes, Mutated: l.mutated, InLoop: l.depth > 1, at: at}
}

// A Step is one move of a value.
type Step struct {
	reason
	// Into is the variable or storage that receives the value. It is nil for the
	// heap, and where a value fans out to several places.
	Into    *ir.Node
	Derefs  int // -1 if the source's address is what moves
	program *ir.Program
}

func (g *Graph) step(index int32) Step {
	e := &g.edges[index]
	return Step{reason: e.reason, Into: g.locations[e.dst].node, Derefs: int(e.derefs), program: g.program}
}

// Target returns the operand that the step assigns to, or nil.
func (s Step) Target() *ir.Node {
	var targets []*ir.Node
	if s.At != nil {
		s.At.EachTarget(func(n *ir.Node) { targets = append(targets, n) })
	}
	if int(s.Index) < len(targets) {
		return targets[s.Index]
	}
	return nil
}

// Blame describes the last step of a flow, looking into the callee if it is a
// call of a known function.
func (s Step) Blame() ir.Blame {
	if s.Cause == ir.Passed {
		blame := ir.Blame{Cause: ir.Unanalysed}
		if s.Callee.Late {
			blame.Cause = ir.PassedLate
		} else if !s.Callee.Failed {
			blame = s.Callee.Tags[s.Index].Blame
		}
		if blame.In == "" {
			blame.In = s.Callee.Display
		}
		return blame
	}
	blame := ir.Blame{Cause: s.Cause, Local: s.At == nil || s.At.Pos.At >= 0}
	if s.At == nil {
		return blame
	}
	if call := s.program.CallOf(s.At.Pos); call != nil && call.Callee.Parent == nil {
		blame.In = call.Callee.Display
	}
	switch s.Cause {
	case ir.StoredGlobal:
		blame.Detail = ir.Root(s.Target()).Name
	case ir.StoredPointer, ir.StoredSlice, ir.StoredMap, ir.KeyedMap:
		if target := s.Target(); target != nil && !ir.Any(target, isTemporary) {
			blame.Detail = target.String()
		}
	case ir.PassedInterface:
		if blame.Detail = s.At.Name; s.At.Op == ir.Call {
			blame.Detail = s.At.X.Name
		}
	case ir.PassedDynamic:
		if s.At.Op == ir.Call && !ir.Any(s.At.X, isTemporary) {
			blame.Detail = s.At.X.String()
		}
	case ir.PassedBodiless:
		blame.In = s.At.X.String()
	}
	return blame
}

func isTemporary(n *ir.Node) bool { return n.Var != nil && !n.Var.Declared() }

// A Flow is a way by which a site's address, or a parameter's value, gets to
// somewhere that outlives it. Its last step has the cause.
type Flow []Step

// Last returns the step that makes the value escape.
func (f Flow) Last() Step { return f[len(f)-1] }

// One search for flows is bounded, so that explaining all the variables of a
// huge function is not quadratic.
const (
	maxSearch = 2000 // locations visited
	maxSteps  = 400  // in the flows found
)

// Flows returns a shortest flow to each thing that makes the site escape,
// nearest first. It reports whether those are all.
func (s Site) Flows() (flows []Flow, complete bool) {
	if !s.Escapes {
		return nil, true
	}
	return s.Graph.flows(s.at, -1)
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
	seen   map[[2]int32]bool
	exits  map[int32]bool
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
	s := search{Graph: g, seen: map[[2]int32]bool{}, exits: map[int32]bool{}}
	s.states = []state{{at: start, level: int32(level), subject: start, parent: -1}}
	next := 0
	for ; next < len(s.states) && next < maxSearch && s.steps < maxSteps; next++ {
		s.expand(int32(next), level >= 0)
	}
	if len(s.flows) == 0 {
		return []Flow{{g.step(g.locations[start].exit - 1)}}, false
	}
	return s.flows, next == len(s.states)
}

// maxLevel ends the search around a cycle such as p = &p.
const maxLevel = 8

func (s *search) expand(index int32, ofParam bool) {
	from := s.states[index]
	subject := &s.locations[from.subject]
	for _, i := range s.outgoing[from.at] {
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
		} else if key := [2]int32{int32(to.at), to.level}; !s.seen[key] {
			s.seen[key] = true
			s.states = append(s.states, to)
		}
	}
}

func (s *search) found(end state, last *Step) {
	if s.exits[end.edge] {
		return
	}
	s.exits[end.edge] = true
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
