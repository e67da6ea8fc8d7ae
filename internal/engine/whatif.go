package engine

import (
	"go/types"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/inline"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/lower"
)

// A Variant is a changed declaration of one of the package's functions.
type Variant struct {
	lower.Declaration
	// KeepsNothing, if not nil, is a function that lets no argument escape. It may
	// come from a package that is not imported yet, and so has no fact.
	KeepsNothing *types.Func
	// Edit, if not nil, may change the IR.
	Edit func(*ir.Func)
}

// Try analyses a variant in place of one of the package's own functions, or of
// an instance of one. It returns the stand-in, whose graphs can be asked for, or
// nil if that fails. The real function's verdicts and the package's failures
// stay as they are.
func (a *Analysis) Try(fn *ir.Func, v Variant) *ir.Func {
	defer a.forgetMissing(len(a.Lowered.Missing))
	failures := len(a.Program.Failures)
	if v.KeepsNothing != nil {
		if callee := a.Lowered.Func(v.KeepsNothing); callee.Failed {
			a.assumeHarmless(callee, v.KeepsNothing.Signature().Params().Len())
		}
	}
	variant := a.variant(fn, v.Declaration)
	if variant.Load(); v.Edit != nil && !variant.Failed {
		v.Edit(variant)
	}
	a.Program.Guard(variant, func() { a.inliner.Price(variant) })
	a.GraphsOf(variant)
	if len(a.Program.Failures) > failures {
		a.Program.Failures = a.Program.Failures[:failures]
		return nil
	}
	return variant
}

func (a *Analysis) assumeHarmless(fn *ir.Func, params int) {
	fn.Failed, fn.Tags, fn.Inlining = false, make([]ir.Tag, params), ir.Inlining{Judged: true}
}

// variant lowers a declaration, and instantiates it if fn is an instance.
func (a *Analysis) variant(fn *ir.Func, d lower.Declaration) *ir.Func {
	if fn.Kind != ir.Instance {
		return a.Lowered.Variant(fn, d)
	}
	return a.instances.Of(a.Lowered.Variant(fn.Origin, d), ir.Instance, fn.TypeArgs)
}

// forgetMissing drops the functions without summaries that only a question met.
func (a *Analysis) forgetMissing(known int) { a.Lowered.Missing = a.Lowered.Missing[:known] }

// Tags returns what a function does with its parameters, or nil if it is generic
// or was not analysed.
func (a *Analysis) Tags(obj *types.Func) []ir.Tag {
	defer a.forgetMissing(len(a.Lowered.Missing))
	fn := a.Lowered.Func(obj)
	if fn.Generic != nil || fn.Failed {
		return nil
	}
	a.Graph(fn)
	return fn.Tags
}

// IfInlined returns the graphs that caller would have if callee were within the
// inline budget. It returns nil unless both are declared in this package.
func (a *Analysis) IfInlined(caller, callee *ir.Func) []*escape.Graph {
	graphs, known := a.ifInlined[call{caller, callee}]
	if !known {
		graphs = a.forceInlining(caller, callee)
		a.ifInlined[call{caller, callee}] = graphs
	}
	return graphs
}

type call struct{ caller, callee *ir.Func }

func (a *Analysis) forceInlining(caller, callee *ir.Func) []*escape.Graph {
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
		cheap = a.variant(callee, calleeSource)
		a.Program.Guard(cheap, func() { a.inliner.Price(cheap) })
		cheap.Inlining.Possible, cheap.Inlining.Cost = true, inline.Budget
		a.cheap[callee] = cheap
	}
	variant := a.Try(caller, Variant{Declaration: callerSource, Edit: func(variant *ir.Func) {
		ir.WalkWithClosures(variant.Body, func(n *ir.Node) {
			if n.Op == ir.FuncRef && n.Func == callee {
				n.Func = cheap
			}
		})
	}})
	if variant == nil {
		return nil
	}
	return a.GraphsOf(variant)
}
