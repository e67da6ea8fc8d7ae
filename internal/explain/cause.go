// Package explain puts the engine's verdicts into the user's terms.
//
// A verdict comes with flows: the ways by which an address gets to something
// that outlives it. The last step of a flow picks the rule and the predicate of
// the message, and the first step its subject:
//
//	table (40 B) moves to the heap: the address of one element is returned
//
// Every message stands alone, and none names a temporary of the compiler's.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
	"example.com/govet-escape/internal/rule"
)

// Rule returns the rule under which a flow is reported. Inlining does not
// change it: what the package's own functions do with a value is named, and
// what another package does is a call.
func Rule(flow escape.Flow) rule.Name {
	last := flow.Last()
	blame := last.Blame()
	switch {
	case ownRule(last.Cause) == rule.TooLarge:
		return rule.TooLarge
	case blame.Cause == ir.Started && blame.Local:
		return rule.Goroutine
	case last.Cause == ir.Deferred:
		return rule.Loop
	case flow[0].Cause == ir.Captured && flow[0].Derefs < 0 && flow[0].At.Op == ir.Closure && flow[0].Address == nil:
		return rule.Closure
	case blame.Cause == ir.PassedInterface && (blame.Local || isBoxed(flow)):
		return rule.Interface
	}
	if name := ownRule(blame.Cause); name != "" && (blame.Local || last.Cause == ir.Returned) {
		return name
	}
	if isBoxed(flow) {
		return rule.Interface
	}
	return rule.Call
}

func isBoxed(flow escape.Flow) bool {
	return slices.ContainsFunc(flow, func(s escape.Step) bool { return s.Boxed || s.Cause == ir.Boxed })
}

func ownRule(cause ir.Cause) rule.Name {
	switch cause {
	case ir.Returned:
		return rule.Returned
	case ir.StoredGlobal:
		return rule.Global
	case ir.StoredPointer:
		return rule.PointerStore
	case ir.StoredSlice, ir.Appended, ir.Copied:
		return rule.SliceStore
	case ir.StoredMap, ir.KeyedMap:
		return rule.MapStore
	case ir.Sent:
		return rule.Channel
	case ir.OutlivedLoop, ir.Deferred:
		return rule.Loop
	case ir.OutlivedClosure:
		return rule.Closure
	case ir.TooLarge, ir.TooAligned, ir.ZeroSized:
		return rule.TooLarge
	}
	return ""
}

// Cause returns a clause that tells why a flow makes a site escape.
func Cause(a *engine.Analysis, site escape.Site, flow escape.Flow) string {
	first, last := flow[0], flow.Last()
	if last.At == site.Node && len(flow) == 1 && ownRule(last.Cause) == rule.TooLarge {
		return limitExceeded(site.Node, last.Cause)
	}
	fate := fateOf(a, flow, site.Pos())
	if site.Node.Op != ir.Local {
		return "it " + fate
	}
	if first.Cause == ir.Captured && first.Address == nil {
		switch closure := first.At.Func; {
		case closure.Kind == ir.RangeBody:
			return "the body of a range-over-func loop refers to it, and that body " + fate
		case last.Cause == ir.Started && len(flow) == 2:
			return "a new goroutine refers to it"
		}
		return "a closure refers to it, and the closure " + fate
	}
	if i := slices.IndexFunc(flow, isBound); i >= 0 && i <= 1 {
		return "the method value " + Expression(a, flow[i].At) + " refers to it, and that " + fate
	}
	switch subject, isPart := addressOf(first.Address); {
	case !isPart:
		return subject + " " + fate
	case site.Node.Type.Is(layout.Array):
		return subject + " " + fate + ", which takes the whole array"
	default:
		return subject + " " + fate + ", which takes the whole struct"
	}
}

// isBound reports whether a step puts a receiver in a method value.
func isBound(step escape.Step) bool { return step.Cause == ir.Captured && step.At.Op == ir.MethodValue }

// addressOf describes an AddrOf or Slice of a variable, and tells whether that
// points to only a part of it.
func addressOf(n *ir.Node) (subject string, isPart bool) {
	switch {
	case n == nil:
	case n.Op == ir.Slice:
		if part := n.X.X; part != nil && part.Op == ir.Field {
			return "a slice of its field " + part.Name, true
		}
		return "a slice of it", false
	case n.X.Op == ir.Field:
		return "the address of its field " + n.X.Name, true
	case n.X.Op == ir.Index:
		return "the address of one element", true
	}
	return "its address", false
}

func limitExceeded(n *ir.Node, cause ir.Cause) string {
	switch {
	case cause == ir.TooAligned:
		return "it needs more alignment than the stack has on this architecture"
	case cause == ir.ZeroSized:
		return "the compiler never puts a make of empty elements on the stack"
	case n.Op == ir.Local:
		return fmt.Sprintf("it is larger than the %d KiB that a variable may take on the stack", escape.MaxVariableSize>>10)
	}
	return fmt.Sprintf("it is larger than the %d KiB that such a value may take on the stack", escape.MaxImplicitSize>>10)
}

// Fate returns what happens to a value in the last step of a flow, as a
// predicate such as "is returned".
func Fate(a *engine.Analysis, last escape.Step) string { return fateOf(a, escape.Flow{last}, ir.Pos{}) }

// heldAndReturned is how a parameter leaks by a return, which alone is no leak.
const heldAndReturned = "is kept in a new value that is returned"

// ParameterFate is Fate for a flow by which a parameter leaks to the heap.
func ParameterFate(a *engine.Analysis, last escape.Step) string {
	if last.Cause == ir.Returned {
		return heldAndReturned
	}
	return Fate(a, last)
}

// fateOf is Fate for a value that is made at origin.
func fateOf(a *engine.Analysis, flow escape.Flow, origin ir.Pos) string {
	last := flow.Last()
	blame := last.Blame()
	switch last.Cause {
	case ir.OutlivedLoop, ir.OutlivedClosure:
		blame.Detail = declaredName(last.Into)
	case ir.TooLarge, ir.TooAligned:
		blame.Detail = declaredName(last.At)
	}
	if !blame.Local && blame.Cause != ir.PassedInterface && blame.Cause != ir.StoredGlobal {
		blame.Detail = "" // another package's local names would mean nothing here
	}
	callee := calleeOf(a, lastTraceable(flow))
	if callee != nil && callee == inlinedAt(a, origin) { // it was made there, not passed
		if callee = nil; last.Cause == ir.Passed {
			callee = last.Callee
		}
	}
	if callee == nil {
		return predicate(a, blame)
	}
	passed := "is passed to " + a.Name(callee)
	switch direct := blame.In == callee.Display; {
	case direct && blame.Cause == ir.PassedBodiless:
		return passed + ", which has no Go body to analyse"
	case direct && blame.Cause == ir.PassedLate:
		return passed + ", which the compiler does not analyse when only an inlined body calls it"
	case direct && blame.Cause == ir.Unanalysed:
		return passed + ", which could not be analysed"
	case !direct && !blame.Local && slices.Contains([]ir.Cause{ir.PassedBodiless, ir.PassedDynamic, ir.StoredPointer, ir.Returned}, blame.Cause):
		return passed + ", which lets it escape" // how, deep in a library, is for explain to show
	case blame.Cause == ir.Returned:
		return passed + ", where it " + heldAndReturned
	case direct || !blame.Local || blame.In == "":
		return passed + ", where it " + predicate(a, blame)
	}
	return fmt.Sprintf("%s, and in %s it %s", passed, a.Unqualified(blame.In), predicate(a, blame))
}

// lastTraceable returns the last step, at a position that leads back to the
// user's code. That of a closure from an inlined body, as in log.Printf, does not,
// so the inlined variable that it captures stands in.
func lastTraceable(flow escape.Flow) escape.Step {
	last := flow.Last()
	if last.At == nil || last.At.Pos.At >= 0 || last.At.Pos.Call != 0 {
		return last
	}
	for _, step := range slices.Backward(flow) {
		if step.Into != nil && step.Into.Var != nil && step.Into.Var.Pos.Call != 0 {
			last.At = &ir.Node{Op: last.At.Op, Pos: step.Into.Var.Pos}
			break
		}
	}
	return last
}

// calleeOf returns the function that the user's code calls to take a step,
// whether or not it is inlined, or nil.
func calleeOf(a *engine.Analysis, step escape.Step) *ir.Func {
	if step.At != nil && step.Cause != ir.Returned {
		if callee := inlinedAt(a, step.At.Pos); callee != nil {
			return callee
		}
	}
	return step.Callee
}

// inlinedAt returns the outermost declared function that is inlined at pos, or nil.
func inlinedAt(a *engine.Analysis, pos ir.Pos) (callee *ir.Func) {
	for call := a.Program.CallOf(pos); call != nil; call = a.Program.CallOf(call.Pos) {
		if call.Callee.Parent == nil {
			callee = call.Callee
		} else if call.Callee.Pos.At > 0 && call.Pos.Call != 0 {
			break // the user's own closure, called back
		}
	}
	return callee
}

func declaredName(n *ir.Node) string {
	if n != nil && n.Var != nil && n.Var.Declared() {
		return n.Var.Name
	}
	return ""
}

func predicate(a *engine.Analysis, blame ir.Blame) string {
	detail := a.Unqualified(blame.Detail)
	with := func(plain, format string) string {
		if detail == "" {
			return plain
		}
		return fmt.Sprintf(format, detail)
	}
	switch blame.Cause {
	case ir.Returned:
		return "is returned"
	case ir.StoredGlobal:
		return "is stored in the global variable " + detail
	case ir.StoredPointer:
		return with("is stored through a pointer", "is stored through a pointer, in %s")
	case ir.StoredSlice:
		return with("is stored in a slice", "is stored in a slice, as %s")
	case ir.Appended:
		return "is appended to a slice"
	case ir.Copied:
		return "is copied into a slice"
	case ir.StoredMap:
		return with("is stored in a map", "is stored in a map, as %s")
	case ir.KeyedMap:
		return with("is a key of a map", "is a key of a map, in %s")
	case ir.Sent:
		return "is sent on a channel"
	case ir.Panicked:
		return "is passed to panic"
	case ir.Started:
		return "is handed to a new goroutine"
	case ir.Deferred:
		return "is kept by a defer in a loop"
	case ir.PassedDynamic:
		return with("is passed to a function value", "is passed to the function value %s")
	case ir.PassedInterface:
		return with("is passed to an interface's method", "is passed to the interface method %s")
	case ir.PassedBodiless:
		return "is passed to a function that has no Go body"
	case ir.PassedLate:
		return "is passed to a generic function, which the compiler does not analyse when only an inlined body calls it"
	case ir.OutlivedLoop:
		return with("is kept beyond its iteration", "is kept in %s, which is declared outside the loop")
	case ir.OutlivedClosure:
		return with("is kept beyond its closure", "is kept in %s, which is declared outside the closure")
	case ir.TooLarge, ir.TooAligned:
		return "is stored in " + cmp.Or(detail, "a value") + " that cannot be on the stack"
	}
	return "is passed to a function that is not analysed"
}
