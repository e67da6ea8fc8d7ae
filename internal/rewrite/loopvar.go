// Package rewrite holds the changes that the compiler makes to a function around
// inlining. Before it, the compiler keeps the results in benchmark loops alive.
// After it, in this order, it splits loop variables, turns initializers into
// static data, and drops assignments to unused locals.
//
// Each works in place on one top-level function and its closures.
package rewrite

import (
	"slices"

	"example.com/govet-escape/internal/ir"
)

// SplitLoopVariables moves a loop variable's declaration into the loop's body,
// if it is per-iteration and a closure or a pointer could tell.
//
//	for i := 0; i < n; i++ { use(&i) }
//	for t := 0; ; { i := t; (i++, but not the first time); if i >= n { break }; use(&i); t = i }
func SplitLoopVariables(p *ir.Program, top *ir.Func) {
	s := splitter{Program: p}
	s.visit = s.scan
	for _, s.fn = range append([]*ir.Func{top}, top.Closures...) {
		s.scan(s.fn.Body)
	}
}

type splitter struct {
	*ir.Program
	fn      *ir.Func
	visit   func(*ir.Node)
	exposed map[*ir.Var]bool
	// The depth of per-iteration loops, and that at the enclosing return. What a
	// return exposes cannot be seen by another iteration.
	depth, returnDepth int
}

func (s *splitter) scan(n *ir.Node) {
	switch n.Op {
	case ir.Closure:
		s.expose(n.Func.Captures...)
	case ir.AddrOf:
		if root := ir.Root(n.X); root.Op == ir.Local {
			s.expose(root.Var)
		}
	case ir.Return:
		outer := s.returnDepth
		s.returnDepth = s.depth
		n.EachChild(s.visit)
		s.returnDepth = outer
		return
	case ir.For, ir.Range:
		if n.Has(ir.PerLoop) && (n.Op == ir.For || n.Has(ir.Defines)) {
			s.depth++
			n.EachChild(s.visit)
			s.depth--
			s.split(n)
			return
		}
	}
	if n.Op > ir.Dict {
		n.EachChild(s.visit)
	}
}

func (s *splitter) expose(vars ...*ir.Var) {
	if s.returnDepth < s.depth {
		if s.exposed == nil {
			s.exposed = map[*ir.Var]bool{}
		}
		for _, v := range vars {
			s.exposed[v] = true
		}
	}
}

func (s *splitter) split(loop *ir.Node) {
	header := loop // the statement that declares the variables
	if loop.Op == ir.For {
		if len(loop.Init) != 1 || !loop.Init[0].Has(ir.Defines) {
			return
		}
		header = loop.Init[0]
	}
	var before, after []*ir.Node
	replace := func(target **ir.Node) {
		v := (*target).Var
		if !s.exposed[v] {
			return
		}
		carrier := s.NewVar(s.fn, ir.Auto, "", v.Pos, v.Type)
		*target = carrier.Node
		header.Init = slices.DeleteFunc(header.Init, func(declare *ir.Node) bool { return declare.X == v.Node })
		before = append(before, s.Define(loop.Pos, v, carrier.Node))
		after = append(after, s.Make(ir.Assign, loop.Pos, nil, carrier.Node, v.Node))
	}
	targets := header.List
	switch header.Op {
	case ir.Assign:
		replace(&header.X)
	case ir.Range:
		targets = header.Y.List
	}
	for i := range targets {
		replace(&targets[i])
	}
	switch {
	case before == nil:
	case loop.Op == ir.Range:
		for _, define := range before {
			define.X.Var.Definition = nil // to the compiler, it is still the range clause
		}
		loop.List = slices.Concat(before, loop.List)
	default:
		// Only the order of the parts matters to the stages that follow.
		if loop.Y != nil {
			before = append(before, loop.Y)
		}
		if loop.X != nil {
			exit := s.MakeList(ir.Seq, loop.Pos, nil, s.ListOf(s.NewNode(ir.Break, loop.Pos, nil)))
			test := s.MakeList(ir.If, loop.Pos, nil, s.ListOf(s.NewNode(ir.Seq, loop.Pos, nil), exit))
			test.X = loop.X
			before = append(before, test)
		}
		loop.X, loop.Y, loop.List = nil, nil, slices.Concat(before, loop.List, after)
	}
}
