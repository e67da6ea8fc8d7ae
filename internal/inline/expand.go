package inline

import "example.com/govet-escape/internal/ir"

// An expansion inlines into one top-level function and its closures.
type expansion struct {
	*Inliner
	top      *ir.Func
	calls    map[*ir.Func]int // for each closure, the calls known to reach it
	concrete concreteTypes
}

// A caller is a function with the calls in it, innermost first.
type caller struct {
	fn    *ir.Func
	sites []site
}

type site struct {
	call   *ir.Node
	callee *ir.Func // nil until resolved
}

// Expand inlines and devirtualizes the calls in a top-level function and in its
// closures. As in the compiler, closures that arrive with an inlined body are
// left as they are.
func (in *Inliner) Expand(top *ir.Func) {
	x := expansion{Inliner: in, top: top}
	callers := make([]caller, 1+len(top.Closures))
	for i := range callers {
		fn := top
		if i > 0 {
			fn = top.Closures[i-1]
		}
		if fn.Inlining.Possible {
			fn.Inlining.Source = &ir.Func{Kind: fn.Kind}
			(&ir.Copier{Program: in.program, From: fn, To: fn.Inlining.Source}).Whole()
		}
		callers[i].fn = fn
		callers[i].find(fn.Body)
	}
	for i := range callers {
		x.resolveFrom(&callers[i], 0)
	}
	for changed := true; changed; {
		changed = false
		for i := range callers {
			changed = x.sweep(&callers[i]) || changed
		}
	}
}

func (c *caller) find(body *ir.Node) {
	var visit func(*ir.Node)
	visit = func(n *ir.Node) {
		if n.Op <= ir.Dict {
			return
		}
		n.EachChild(visit)
		if n.Op == ir.InterfaceCall || n.Op == ir.Call && !n.Has(ir.Fixed) {
			c.sites = append(c.sites, site{call: n})
		}
	}
	visit(body)
}

// sweep tries each call once. The calls that one batch of inlining adds are all
// resolved before any is tried, so that a closure's calls are counted first.
func (x *expansion) sweep(c *caller) (changed bool) {
	for start, end := 0, len(c.sites); start < end; start, end = end, len(c.sites) {
		for i := start; i < end; i++ {
			call := c.sites[i].call
			if call.Op == ir.Inlined {
				continue
			}
			if callee := x.resolve(c.fn, &c.sites[i]); callee != nil && x.allowed(c.fn, call, callee) {
				x.inline(c.fn, call, callee)
				c.find(call.X)
				changed = true
			}
		}
		x.resolveFrom(c, end)
	}
	return changed
}

func (x *expansion) resolveFrom(c *caller, start int) {
	for i := start; i < len(c.sites); i++ {
		x.resolve(c.fn, &c.sites[i])
	}
}

func (x *expansion) resolve(fn *ir.Func, s *site) *ir.Func {
	if s.call.Op == ir.InterfaceCall {
		x.devirtualize(s.call)
	}
	if s.callee != nil || s.call.Op != ir.Call || x.mode.Off || x.special.of(s.call.X) >= intrinsic {
		return s.callee
	}
	if s.callee = staticCallee(fn, s.call); s.callee != nil && s.callee.Parent != nil {
		if x.calls == nil {
			x.calls = map[*ir.Func]int{}
		}
		x.calls[s.callee]++
	}
	return s.callee
}

func (x *expansion) allowed(fn *ir.Func, call *ir.Node, callee *ir.Func) bool {
	if callee.Parent != nil && !callee.Inlining.Judged { // it came with an inlined body
		ir.WalkWithClosures(callee.Body, func(n *ir.Node) {
			if n.Func != nil {
				x.Discover(n.Func)
			}
		})
		x.judge(callee)
	}
	x.Discover(callee)
	if !affordable(fn, callee, x.calls[callee] == 1) {
		return false
	}
	// A recursive function is unrolled once.
	for outer := x.program.CallOf(call.Pos); outer != nil; outer = x.program.CallOf(outer.Pos) {
		if outer.Callee == callee || outer.Pos.At == call.Pos.At {
			return false
		}
	}
	return true
}

// inline replaces a call, in place, by a copy of its callee.
//
//	y := f(x) // p := x; { r := ...; goto end }; end: y := r
func (x *expansion) inline(fn *ir.Func, call *ir.Node, callee *ir.Func) {
	p := x.program
	p.Calls = append(p.Calls, ir.InlinedCall{Pos: call.Pos, Caller: fn, Callee: callee})
	copier := ir.Copier{Program: p, From: callee.Pristine(), To: fn, Call: int32(len(p.Calls)), Borrows: callee.Parent == nil || callee.Borrowed}
	params, results := copier.Signature()

	bind := p.AssignAll(call.Pos, p.Uses(params), call.List, params)
	init := append(calleeEffects(call.Init, call.X), bind)
	declaredAtReturn := results
	if !callee.Inlining.LateResults {
		declaredAtReturn = nil
		for _, result := range results {
			init = append(init, p.Define(call.Pos, result, nil))
		}
	}
	copier.Return = func(ret *ir.Node) *ir.Node {
		list := ret.Init
		if len(ret.List) > 0 {
			list = append(list, p.AssignAll(ret.Pos, p.Uses(results), ret.List, declaredAtReturn))
		}
		return p.MakeList(ir.Block, ret.Pos, nil, append(list, p.MakeInt(ir.Goto, ret.Pos, nil, copier.Label())))
	}
	body := copier.Body()
	body.List = append(body.List, p.MakeInt(ir.Label, call.Pos, nil, copier.Label()))

	*call = ir.Node{Op: ir.Inlined, Pos: call.Pos, Type: call.Type, Init: init, X: body, List: p.Uses(results), Func: callee}
	if x.concrete.assigned != nil {
		x.concrete.note(bind)
		ir.WalkWithClosures(body, x.concrete.note)
	}
}

// calleeEffects appends the statements that evaluating fun runs. The function
// value itself is dropped, so func() {...}() allocates no closure.
func calleeEffects(init []*ir.Node, fun *ir.Node) []*ir.Node {
	for {
		init = append(init, fun.Init...)
		switch fun.Op {
		case ir.Reinterpret:
			fun = fun.X
		case ir.Inlined:
			init, fun = append(init, fun.X), fun.List[0]
		default:
			return init
		}
	}
}
