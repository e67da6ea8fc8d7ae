package cost

import (
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// A Charge is one way in which a function can allocate: a site that is not
// free, or a call.
type Charge struct {
	At   ir.Pos
	Site Site // its Node is nil for a call
	// Closure is the func literal or loop body that allocates, if the charge is
	// for running one.
	Closure *ir.Func
	// Param is set for a call of a parameter, whose cost the callers decide.
	Param *ir.Var

	Accepted bool // by //escape:ignore noalloc
	ToPanic  bool // only on a path that ends in a panic

	caught     bool // a panic in it may be recovered
	chain      []string
	allocation *ir.Allocation
}

// Charge returns the charge for a site, whatever its cost.
func (s Site) Charge() Charge { return Charge{At: s.At, Site: s} }

// Cause tells what allocates. Its chain starts at the innermost place of At.
func (c Charge) Cause() ir.Allocation {
	cause := ir.Allocation{Chain: c.chain}
	switch n := c.Site.Node; {
	case c.allocation != nil:
		cause.Chain, cause.What = slices.Concat(c.chain, c.allocation.Chain), c.allocation.What
	case c.Param != nil:
		cause.What = "the parameter " + c.Param.Name + " is called, and may be any function"
	case n.Op == ir.Local && !c.Site.Silent():
		cause.What = namerOf(c.Site.Func).Site(c.Site) + " moves to the heap"
	case n.Op == ir.Append:
		cause.What = "append " + c.Site.Cost.String()
	default:
		cause.What = namerOf(c.Site.Func).Site(c.Site) + " " + c.Site.Cost.String()
	}
	return cause
}

// Charges returns all the charges of one of the graph's functions.
func (l *Ledger) Charges(fn *ir.Func) (charges []Charge) {
	l.body(fn).audit(func(c Charge) bool {
		charges = append(charges, c)
		return true
	})
	return charges
}

// An auditor finds the charges of a body, until report returns false.
type auditor struct {
	*body
	report   func(Charge) bool
	done     bool
	recovers bool // a panic does not end the function's paths

	event
	open []*ir.Var // the variables that are being resolved
}

func (b *body) audit(report func(Charge) bool) {
	a := auditor{body: b, report: report, recovers: b.callsRecoverer(true)}
	if b.fn.Body == nil {
		a.at = b.fn.Pos
		a.unresolved(nil, "there is no Go body to check")
	}
	for i := 0; i < len(b.events) && !a.done; i++ {
		switch a.event = b.events[i]; {
		case a.inCleanLibrary():
		case a.node.Op == ir.InterfaceCall:
			a.unresolved(nil, "the interface method "+a.node.Name+" is called, and may allocate")
		case a.node.Op == ir.Call:
			a.call(a.node)
		default:
			a.price()
		}
	}
}

func (a *auditor) price() {
	if site := a.site(a.event); site.Cost.Class != Free {
		a.charge(site.Charge())
	}
	// A loop's body runs even if its iterator is unknown.
	if a.node.Op == ir.Closure && a.node.Func.Kind == ir.RangeBody {
		a.run(a.node.Func, nil)
	}
}

func (a *auditor) charge(c Charge) {
	c.At, c.Accepted = a.at, a.program.Accepts(a.at)
	// Accepting the call of an iterator does not accept the loop's body.
	if c.Site.Node == nil && a.node != nil && a.node.Op == ir.Closure {
		call := a.program.CallOf(a.at)
		c.Accepted = call != nil && a.program.Accepts(call.Pos)
	}
	c.caught = c.caught || a.recovers
	c.ToPanic = (c.ToPanic || a.doomed) && !c.caught
	a.done = a.done || !a.report(c)
}

func (a *auditor) unresolved(chain []string, what string) {
	a.charge(Charge{chain: chain, allocation: &ir.Allocation{What: what}})
}

// inCleanLibrary reports whether the event was inlined from a function that the
// table vouches for.
func (a *auditor) inCleanLibrary() bool {
	for call := a.program.CallOf(a.at); call != nil; call = a.program.CallOf(call.Pos) {
		if behaviourOf(call.Callee) == clean {
			return true
		}
	}
	return false
}

func (a *auditor) call(n *ir.Node) {
	if isCleanCall(n) {
		return
	}
	a.resolve(n.X, nil, func(fn *ir.Func, bound int) {
		var chain []string
		defer func(was bool) { a.recovers = was }(a.recovers)
		a.recovers = a.recovers || fn == nil || fn.Effects.Catches
		for i, arg := range n.List {
			// What an unknown function is given, it is taken to call. So a callback
			// that is found later need not have its own arguments looked at.
			if fn == nil && arg.Type != nil && arg.Type.Is(layout.Func) || fn != nil && fn.Effects.Calls>>(i+bound)&1 != 0 {
				if fn != nil && fn.Parent == nil {
					chain = []string{fn.Display}
				}
				a.resolve(arg, chain, nil)
			}
		}
	})
}

// resolve charges for running each function that a value can be, by way of the
// calls in chain. It tells found about each, with the number of its parameters
// that the value binds; the function is nil if the value is a parameter.
func (a *auditor) resolve(value *ir.Node, chain []string, found func(fn *ir.Func, bound int)) {
	fn, bound := (*ir.Func)(nil), 0
	switch n := ir.StaticValue(value); {
	case n.Op == ir.Nil:
		return
	case n.Op == ir.Local && isCallback(n.Var):
		a.charge(Charge{Param: n.Var, chain: chain})
	case n.Op == ir.Local && a.resolveAssigned(n.Var, chain, found):
		return
	case n.Op == ir.MethodValue && n.Func != nil && n.Func.Effects.Calls&1 == 0:
		fn, bound = n.Func, 1
	case (n.Op == ir.FuncRef || n.Op == ir.Closure) && n.Func != nil:
		fn = n.Func
	case n.Op == ir.Dict:
		a.unresolved(chain, "the method "+n.Name+" of a type parameter is called, and may allocate")
		return
	default:
		a.unresolved(chain, a.describeValue(value)+" is called, and may be any function")
		return
	}
	if fn != nil {
		a.run(fn, chain)
	}
	if found != nil {
		found(fn, bound)
	}
}

func (a *auditor) describeValue(n *ir.Node) string {
	if n.Op == ir.FuncRef || n.Op == ir.MethodValue || n.Op == ir.Local && !n.Var.Declared() {
		return "a function value"
	}
	return namerOf(a.fn).Expression(n)
}

// isCallback reports whether v always holds what a caller passed for it.
func isCallback(v *ir.Var) bool {
	return v.Class == ir.Param && !v.Reassigned && !v.AddrTaken && slices.Index(v.Owner.Params, v) < 64
}

// resolveAssigned follows every assignment to a local, if all can be seen.
//
//	var walk func(*Node)
//	walk = func(n *Node) { walk(n.next) }
func (a *auditor) resolveAssigned(v *ir.Var, chain []string, found func(*ir.Func, int)) bool {
	if v.Class != ir.Auto || v.AddrTaken {
		return false
	}
	writes := a.usage().variable(v).writes
	if len(writes) == 0 || slices.ContainsFunc(writes, func(write use) bool { return write.value == nil }) {
		return false
	}
	if !slices.Contains(a.open, v) {
		a.open = append(a.open, v)
		for _, write := range writes {
			a.resolve(write.value, chain, found)
		}
		a.open = a.open[:len(a.open)-1]
	}
	return true
}

// run charges for one run of fn, apart from the calls of its parameters.
func (a *auditor) run(fn *ir.Func, chain []string) {
	effects := fn.Effects
	if fn.Late {
		effects = a.lateEffects(fn)
	}
	for _, v := range effects.CallsCaptured {
		a.charge(Charge{Param: v, chain: chain, caught: effects.Catches})
	}
	if effects.Known && !fn.Failed && effects.Allocation == nil && !effects.AllocatesToPanic {
		return
	}
	c := Charge{chain: chain, allocation: effects.Allocation}
	if fn.Parent == nil {
		c.chain = append(slices.Clip(chain), fn.Display)
	}
	switch {
	case fn.Failed || !effects.Known:
		c.allocation = &ir.Allocation{What: "the body was not analysed"}
	case effects.Allocation == nil:
		c.ToPanic, c.allocation = true, &ir.Allocation{What: "a panic that is then recovered allocates"}
	case fn.Parent != nil:
		c.Closure = fn
	}
	a.charge(c)
}

// lateEffects stands in for an instance that only an inlined body calls. Its code
// belongs to the package of that body, whose summary covers it.
func (a *auditor) lateEffects(fn *ir.Func) ir.Effects {
	if listed := behaviourOf(fn); listed != unlisted {
		return listed.effects()
	}
	for call := a.program.CallOf(a.at); call != nil; call = a.program.CallOf(call.Pos) {
		if e := call.Callee.Effects; call.Callee.Foreign && e.Known && e.Allocation == nil && e.Calls == 0 {
			return ir.Effects{Known: true, AllocatesToPanic: e.AllocatesToPanic}
		}
	}
	return ir.Effects{}
}
