package engine

import (
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/inline"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/lower"
)

// Try analyses a declaration in place of one of the package's own functions,
// and returns its graphs, or nil if that fails. Edit, if not nil, may change the
// IR first. The real function's verdicts and the package's failures stay as
// they are.
func (a *Analysis) Try(fn *ir.Func, d lower.Declaration, edit func(variant *ir.Func)) []*escape.Graph {
	failures := len(a.Program.Failures)
	variant := a.Lowered.Variant(fn, d)
	if edit != nil && !variant.Failed {
		edit(variant)
	}
	a.Program.Guard(variant, func() { a.inliner.Price(variant) })
	graphs := a.GraphsOf(variant)
	if len(a.Program.Failures) > failures {
		a.Program.Failures = a.Program.Failures[:failures]
		return nil
	}
	return graphs
}

// IfInlined returns the graphs that caller would have if callee were within the
// inline budget. It returns nil unless both are declared in this package.
func (a *Analysis) IfInlined(caller, callee *ir.Func) []*escape.Graph {
	template := callee
	if callee.Kind == ir.Instance {
		template = callee.Origin
	}
	callerSource, ownCaller := a.Lowered.Declaration(caller)
	calleeSource, ownCallee := a.Lowered.Declaration(template)
	if !ownCaller || !ownCallee {
		return nil
	}
	cheap := a.cheap[callee]
	if cheap == nil {
		if cheap = a.Lowered.Variant(template, calleeSource); callee.Kind == ir.Instance {
			cheap = a.instances.Of(cheap, ir.Instance, callee.TypeArgs)
		}
		a.Program.Guard(cheap, func() { a.inliner.Price(cheap) })
		cheap.Inlining.Possible, cheap.Inlining.Cost = true, inline.Budget
		a.cheap[callee] = cheap
	}
	return a.Try(caller, callerSource, func(variant *ir.Func) {
		ir.WalkWithClosures(variant.Body, func(n *ir.Node) {
			if n.Op == ir.FuncRef && n.Func == callee {
				n.Func = cheap
			}
		})
	})
}
