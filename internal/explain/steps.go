package explain

import (
	"go/token"
	"strings"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
)

// A Step is a place in this package that a value passes on its way to the heap.
type Step struct {
	Pos  token.Pos
	Text string
}

// maxSteps is how many steps of a flow are shown, the last included.
const maxSteps = 8

// Steps describes the steps of a flow that can be seen in the source.
func Steps(a *engine.Analysis, flow escape.Flow) []Step {
	var steps []Step
	add := func(at *ir.Node, text string) {
		if at == nil || text == "" {
			return
		}
		step := Step{Visible(a, at.Pos), text}
		if last := len(steps) - 1; last >= 0 && steps[last].Pos == step.Pos {
			steps = steps[:last] // the later step says more
		}
		if step.Pos.IsValid() {
			steps = append(steps, step)
		}
	}
	if address := flow[0].Address; address != nil && address.Op == ir.Slice {
		add(address, "sliced here")
	} else {
		add(address, "address taken here")
	}
	for _, step := range flow[:len(flow)-1] {
		if len(steps) < maxSteps-1 && step.At != nil && step.At.Pos.At > 0 {
			add(step.At, Passage(a, step))
		}
	}
	if last := lastTraceable(flow); last.At != nil && last.At.Op != ir.Local {
		add(last.At, strings.TrimPrefix(fateOf(a, flow, ir.Pos{}), "is "))
	}
	return steps
}

// Visible returns the innermost position of pos that is in this package, or NoPos.
func Visible(a *engine.Analysis, pos ir.Pos) token.Pos {
	for pos.At <= 0 && pos.Call != 0 {
		pos = a.Program.CallOf(pos).Pos
	}
	return pos.Token()
}

// Passage describes a step that is not the last, or returns "" to skip it.
func Passage(a *engine.Analysis, step escape.Step) string {
	switch name := declaredName(step.Into); {
	case step.Cause == ir.Passed:
		return "passed to " + a.Name(step.Callee)
	case step.Cause == ir.Captured && step.At.Op == ir.MethodValue:
		return "bound to this method value"
	case step.Cause == ir.Captured && step.At.Func.Kind != ir.Thunk:
		return "captured by this closure"
	case step.Cause == ir.Boxed:
		return "copied into an interface"
	case step.Cause == ir.Placed && !step.At.Has(ir.Implicit):
		return "put in this literal"
	case name != "":
		return "assigned to " + name
	}
	return ""
}
