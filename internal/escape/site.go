package escape

import (
	"iter"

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

// SitesOf returns the sites of one top-level function and its closures, in time
// that does not grow with the rest of its group.
func (g *Graph) SitesOf(top *ir.Func) []Site {
	if g.byTop == nil {
		g.byTop = map[*ir.Func][]Site{}
		for site := range g.Sites() {
			g.byTop[site.Func.Top()] = append(g.byTop[site.Func.Top()], site)
		}
	}
	return g.byTop[top]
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
