package explain

import (
	"fmt"
	"slices"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/inline"
	"example.com/govet-escape/internal/ir"
)

// inliningRemark tells how inlining bears on a finding, if it does, and
// whether that holds for the code as it is.
func inliningRemark(a *engine.Analysis, f Finding) (remark string, holds bool) {
	fn := f.Site.Func
	if !f.Complete || fn.Parent != nil || isCopy(f.Site) {
		return "", false
	}
	all := func(test func(escape.Step) bool) bool {
		return !slices.ContainsFunc(f.Flows, func(flow escape.Flow) bool { return !test(flow.Last()) })
	}
	returned := func(last escape.Step) bool {
		return last.Cause == ir.Returned && last.Into != nil && last.Into.Var.Owner == fn
	}
	// Once inlined, a result is declared outside the loop.
	if f.Site.InLoop && slices.ContainsFunc(f.Flows, func(flow escape.Flow) bool { return returned(flow.Last()) }) {
		return "", false
	}
	if fn.Inlining.Possible && all(func(last escape.Step) bool { return returned(last) || callsParameter(last) }) {
		return a.Name(fn) + " is inlinable, so its callers can keep it on the stack" + whileSmall(f.Site.Node), true
	}
	if overBudget(fn) && all(returned) {
		return "callers could keep it on the stack" + whileSmall(f.Site.Node) + " if " + a.Name(fn) + " were inlined, but " + excess(fn), false
	}
	callee := f.Flows[0].Last().Callee
	if callee != nil && overBudget(callee) && all(func(last escape.Step) bool { return last.Callee == callee && hidesTarget(last) }) {
		if graphs := a.IfInlined(fn, callee); graphs != nil && staysIn(graphs, f.Site) {
			return "it would stay on the stack" + whileSmall(f.Site.Node) + " if " + a.Name(callee) + " were inlined, but " + excess(callee), false
		}
	}
	return "", false
}

// whileSmall qualifies a promise about a value of no fixed size, for which the
// stack has only a small buffer.
func whileSmall(n *ir.Node) string {
	switch n.Op {
	case ir.MakeSlice:
		if _, constant := escape.ConstantCapacity(n); constant {
			return ""
		}
	case ir.Append, ir.MakeMap, ir.MapLit, ir.Concat, ir.BytesToString, ir.RunesToString, ir.StringToBytes, ir.StringToRunes:
	default:
		return ""
	}
	return " while it is small"
}

// callsParameter reports whether a step is a dynamic call that a caller's
// argument can make direct.
func callsParameter(step escape.Step) bool {
	if step.Cause != ir.PassedDynamic && step.Cause != ir.PassedInterface || step.At.Op == ir.MethodValue {
		return false
	}
	v := step.At.X.Var
	return v != nil && v.Class == ir.Param && !v.Reassigned && !v.AddrTaken && !v.Type.HasShape
}

// hidesTarget reports whether a callee lets an argument escape in a way that
// inlining it could undo.
func hidesTarget(step escape.Step) bool {
	cause := step.Blame().Cause
	return cause == ir.PassedDynamic || cause == ir.PassedInterface || cause == ir.Returned
}

// maxMentionedCost is the highest cost that could be worth bringing under budget.
const maxMentionedCost = 10 * inline.Budget

func overBudget(fn *ir.Func) bool {
	return fn.Parent == nil && inline.Budget < fn.Inlining.Cost && fn.Inlining.Cost <= maxMentionedCost
}

func excess(fn *ir.Func) string {
	return fmt.Sprintf("its cost of %d is %d over the inline budget", fn.Inlining.Cost, fn.Inlining.Cost-inline.Budget)
}

func staysIn(graphs []*escape.Graph, original escape.Site) bool {
	for _, graph := range graphs {
		for site := range graph.Sites() {
			if site.Escapes && keyOf(site) == keyOf(original) {
				return false
			}
		}
	}
	return true
}
