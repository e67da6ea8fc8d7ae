package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/cold"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// maxLines is how many lines a remark lists.
const maxLines = 4

// remark puts a verdict into words.
func (f *fixer) remark(v *cold.Verdict) string {
	payer := "call"
	if v.InLoop {
		payer = "iteration"
	}
	if !v.Always {
		payer += " that gets this far"
	}
	var lines []string
	for _, place := range v.Places {
		lines = append(lines, strconv.Itoa(f.line(place)))
	}
	lines = slices.Compact(lines)
	paths := fmt.Sprintf("%s path needs that (line %s)", [...]string{cold.Normal: "a conditional", cold.Error: "an error", cold.Panic: "a panic"}[v.Kind], lines[0])
	if count := len(lines); count > 1 {
		if count > maxLines {
			lines = append(lines[:maxLines], "...")
		}
		kind := [...]string{cold.Normal: "conditional", cold.Error: "error", cold.Panic: "panic"}[v.Kind]
		paths = fmt.Sprintf("%d %s paths need that (lines %s)", count, kind, strings.Join(lines, ", "))
	}
	return fmt.Sprintf("it is allocated on every %s, but only %s", payer, paths)
}

// Advice that several kinds of site share.
const (
	iteratorAdvice = "range over a call of a small iterator function, which the compiler can inline, or use a plain loop"
	appendAdvice   = "let the caller pass in a slice to append to"
	workerAdvice   = "start fewer goroutines, and send them the work on a channel"
	deferAdvice    = "move the loop's body into a function, so that its defer runs on each iteration"
)

// advice says what to do about a site that has no fix.
func (f *fixer) advice(s *subject) string {
	if !s.Escapes {
		return f.operationAdvice(s.Node)
	}
	if s.Node.Op == ir.Local && s.Node.Type.Size() == 0 {
		return "nothing needs to change, as an empty value takes no memory"
	}
	name := "the value"
	if explain.IsVariable(s.Site) {
		name = s.Node.Var.Name
	}
	advice := cmp.Or(coldAdvice(s, name), adviceByKind(s), f.adviceByCause(s, name))
	if s.obstacle != "" {
		advice += "; no edit is offered, because " + s.obstacle
	}
	return advice
}

// coldAdvice returns "" unless only some paths need the allocation.
func coldAdvice(s *subject, name string) string {
	switch address := s.flows[0][0].Address; {
	case s.Cold == nil, s.Node.Op == ir.Append:
		return ""
	case isFreshString(s.Node):
		return "use strings.Clone on the path that keeps the string"
	case s.Node.Op == ir.MakeSlice, s.Node.Op == ir.SliceLit, address != nil && address.Op == ir.Slice:
		return "give the path that needs it a copy of the elements, such as slices.Clone or string makes"
	case s.Node.Op != ir.Local:
		return "make the value later, on the path that needs it, or give that path a copy"
	}
	return fmt.Sprintf("copy %s on the path that needs it and let only the copy escape, writing it back if it changes", name)
}

// adviceByCause is for a variable, or a value that is made to be pointed to.
func (f *fixer) adviceByCause(s *subject, name string) string {
	flow := s.flows[0]
	last := flow.Last()
	blame := last.Blame()
	reuse := fmt.Sprintf("keep %s in a struct that outlives the call, or in a sync.Pool", name)
	if s.InLoop {
		reuse = fmt.Sprintf("make %s once before the loop and reset it on each iteration, if nothing keeps its address", name)
	}
	cause := explain.Rule(flow)
	if cause != rule.Goroutine && cause != rule.Closure && s.isLock() {
		return reuse // it must not be copied
	}
	switch cause {
	case rule.TooLarge:
		return "work in smaller pieces, or " + reuse
	case rule.Returned:
		if slices.ContainsFunc(flow, func(step escape.Step) bool { return step.Cause == ir.Captured }) {
			return fmt.Sprintf("return %s itself, and let the caller call its methods", name)
		}
		if part := partName(flow[0].Address); part != "" {
			return fmt.Sprintf("copy the %s to a variable of its own, so that the rest of %s stays on the stack", part, name)
		}
		return fmt.Sprintf("return %s itself rather than a reference to it, or let the caller pass in the storage", name)
	case rule.Global:
		return fmt.Sprintf("make %s hold a value, and copy %s into it", f.a.Unqualified(blame.Detail), name)
	case rule.PointerStore:
		return fmt.Sprintf("make %s hold a value rather than a reference, or fill in a local struct and return it", cmp.Or(blame.Detail, "the destination"))
	case rule.SliceStore:
		return "use a slice of values, or allocate all the values in one slice and point into that"
	case rule.MapStore:
		return fmt.Sprintf("store %s itself in the map, or an index into a slice of values", name)
	case rule.Channel:
		return fmt.Sprintf("send %s itself, which the channel copies, or take it from a sync.Pool", name)
	case rule.Loop:
		if last.Cause == ir.Deferred {
			return deferAdvice
		}
		return fmt.Sprintf("keep a copy of %s, or its index, rather than its address", name)
	case rule.Goroutine:
		return sharingAdvice(s, name, "goroutine")
	case rule.Closure:
		return sharingAdvice(s, name, "closure")
	}
	switch {
	case blame.Cause == ir.PassedInterface && blame.In == "":
		return fmt.Sprintf("call %s on a concrete type, or %s", cmp.Or(blame.Detail, "the method"), reuse)
	case blame.Cause == ir.PassedDynamic && blame.In == "":
		return fmt.Sprintf("let %s take %s by value, or %s", cmp.Or(blame.Detail, "the function"), name, reuse)
	case last.Callee != nil && !last.Callee.Foreign && blame.Local:
		return fmt.Sprintf("change %s so that it copies what it keeps, or %s", f.a.Unqualified(blame.In), reuse)
	}
	return reuse
}

// sharingAdvice is for a value that a closure or a goroutine refers to.
func sharingAdvice(s *subject, name, sharer string) string {
	const gather = "put all that it shares in one struct, which takes one allocation"
	switch v, first := s.Node.Var, s.flows[0][0]; {
	case first.Cause == ir.Captured && first.At.Op == ir.Closure && first.At.Func.Kind == ir.RangeBody:
		return iteratorAdvice
	case v == nil && sharer == "closure":
		return "make the value outside the closure, and let the closure fill it in"
	case s.isLock(), s.variable != nil && slices.ContainsFunc(s.variable.uses, func(u use) bool { return u.captured && u.written }):
		return fmt.Sprintf("the %s cannot do with a copy of %s, so %s", sharer, name, gather)
	case v != nil && v.Type.Size() > escape.MaxCapturedCopy && sharer == "closure":
		return fmt.Sprintf("let the closure refer only to the parts of %s that it needs, as it copies at most %d B", name, escape.MaxCapturedCopy)
	}
	return fmt.Sprintf("give the %s a copy of %s, if it neither changes it nor must see later changes; otherwise %s", sharer, name, gather)
}

// isLock reports whether the site is a variable that must not be copied.
func (s *subject) isLock() bool { return s.variable != nil && holdsLock(s.variable.Type()) }

// partName tells which part of a variable an address points to, if not the whole.
func partName(address *ir.Node) string {
	switch {
	case address == nil || address.Op != ir.AddrOf:
	case address.X.Op == ir.Index:
		return "element"
	case address.X.Op == ir.Field:
		return "field " + address.X.Name
	}
	return ""
}
