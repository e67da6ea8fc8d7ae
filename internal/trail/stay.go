package trail

import (
	"fmt"
	"slices"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// Stay returns why a site does not escape: a step for each call, closure and
// inlined return that has its address. There is none if nothing else sees it.
func (t *Tracer) Stay(site escape.Site) []Step {
	r := reach{site.Holders()}
	var steps []Step
	add := func(n *ir.Node, text string) {
		// What happens inside an inlined callee is summed up at its call.
		if step := (Step{t.Position(n.Pos), text}); n.Pos.At != 0 && t.isAround(site.Pos(), n.Pos.Call) && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, n := range t.usesIn(site.Func.Top()) {
		switch n.Op {
		case ir.Call:
			if callee := ir.StaticValue(n.X).Func; callee != nil {
				for i, arg := range n.List {
					if level := r.level(arg); level >= 0 {
						add(n, fmt.Sprintf("passed to %s, which %s", t.funcName(callee), treatment(callee, i, level)))
					}
				}
			}
		case ir.Inlined:
			if text := t.inlinedUse(site, r, n); text != "" {
				add(n, text)
			}
		case ir.Closure:
			if _, holds := r.holders[n]; holds && n != site.Node && n.Func.Kind == ir.Literal {
				add(n, "captured by a func literal that does not escape")
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return a.Pos.Compare(b.Pos) })
	return steps
}

// isAround reports whether pos is in the given inlined call, or that is none.
func (t *Tracer) isAround(pos ir.Pos, call int32) bool { return call == 0 || t.within(pos, call) }

// usesIn returns the calls and closures of a top-level function.
func (t *Tracer) usesIn(top *ir.Func) []*ir.Node {
	uses, known := t.uses[top]
	if !known && top.Body != nil {
		ir.WalkWithClosures(top.Body, func(n *ir.Node) {
			if n.Op == ir.Call || n.Op == ir.Inlined || n.Op == ir.Closure {
				uses = append(uses, n)
			}
		})
		t.uses[top] = uses
	}
	return uses
}

// treatment tells what a callee does with an address that is some dereferences
// behind its parameter, given that it does not let it escape.
func treatment(fn *ir.Func, param, level int) string {
	var leaks ir.Leaks
	if param < len(fn.Tags) {
		leaks = fn.Tags[param].Leaks
	}
	for i := range ir.MaxTaggedResults {
		if derefs := leaks.To(ir.FirstResult + ir.Sink(i)); 0 <= derefs && derefs <= level {
			return "only hands it back in a result"
		}
	}
	if leaks.To(ir.Heap) > level {
		return "keeps only what it points to"
	}
	return "does not keep it"
}

func (t *Tracer) inlinedUse(site escape.Site, r reach, call *ir.Node) string {
	name := t.funcName(call.Func)
	if t.isCallAround(site.Pos(), call) {
		if slices.ContainsFunc(call.List, func(result *ir.Node) bool { return r.level(result) >= 0 }) {
			return fmt.Sprintf("returned by %s, but that is inlined, so it lives in the frame of %s", name, t.funcName(site.Func))
		}
		return ""
	}
	for _, bind := range call.Init {
		if bind.Op != ir.AssignList || bind.Pos != call.Pos {
			continue
		}
		for i, arg := range bind.Y.List {
			level := r.level(arg)
			if level < 0 {
				continue
			}
			if tags := t.tagsOf(call.Func); i < len(tags) && 0 <= tags[i].Leaks.To(ir.Heap) && tags[i].Leaks.To(ir.Heap) <= level {
				return fmt.Sprintf("passed to %s, which would let it escape if it were not inlined", name)
			}
			return fmt.Sprintf("passed to %s (inlined), which %s", name, treatment(call.Func, i, level))
		}
	}
	return ""
}

// isCallAround reports whether pos is in the body that an Inlined node stands for.
func (t *Tracer) isCallAround(pos ir.Pos, inlined *ir.Node) bool {
	for call := t.Program.CallOf(pos); call != nil; call = t.Program.CallOf(call.Pos) {
		if call.Pos == inlined.Pos {
			return true
		}
	}
	return false
}

// tagsOf returns the tags that a callee has when it is not inlined, if it has any.
func (t *Tracer) tagsOf(fn *ir.Func) []ir.Tag {
	if fn.Parent == nil {
		t.Graph(fn)
	}
	return fn.Tags
}

// A reach knows which expressions lead to a site. The graph cannot tell, as it
// has no edge for an argument that goes nowhere.
type reach struct{ holders map[*ir.Node]int }

// unreached is the level of a value from which the site cannot be reached.
const unreached = -1 << 16

// level returns the dereferences from n's value to the site's address: 0 for a
// pointer to it, and -1 for the site's own value.
func (r reach) level(n *ir.Node) int {
	if level, holds := r.holders[n]; holds && n.Op == ir.Local {
		return level
	} else if holds && n.Op != ir.Append {
		return level + 1 // the expression's value points to its storage
	}
	switch n.Op {
	case ir.AddrOf:
		return r.level(n.X) + 1
	case ir.Deref, ir.FieldOfPtr:
		return r.loaded(n, r.level(n.X)-1)
	case ir.Index:
		if n.X.Type.Is(layout.Array) {
			return r.loaded(n, r.level(n.X))
		}
		return r.loaded(n, r.level(n.X)-1)
	case ir.Field, ir.Slice, ir.Reinterpret, ir.ToInterface, ir.Assert, ir.SliceToPointer:
		return r.loaded(n, r.level(n.X))
	case ir.KeyValue:
		return r.level(n.Y)
	case ir.Append:
		if _, holds := r.holders[n]; holds {
			return 0
		}
		return r.level(n.List[0])
	case ir.StructLit, ir.ArrayLit, ir.Inlined, ir.UnsafeView:
		level := unreached
		for _, part := range n.List {
			level = max(level, r.level(part))
		}
		return level
	case ir.Call:
		return r.result(n)
	}
	return unreached
}

// loaded returns the level of a part of a value. A part of the site itself keeps
// its level, for the sake of &x.f.
func (reach) loaded(part *ir.Node, level int) int {
	if level < -1 || level >= 0 && !part.Type.HasPointers() {
		return unreached
	}
	return level
}

func (r reach) result(call *ir.Node) int {
	level := unreached
	if callee := ir.StaticValue(call.X).Func; callee != nil && len(callee.Tags) >= len(call.List) {
		for i, arg := range call.List {
			if derefs := callee.Tags[i].Leaks.To(ir.FirstResult); derefs >= 0 {
				level = max(level, r.level(arg)-derefs)
			}
		}
	}
	return level
}
