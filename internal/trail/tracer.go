package trail

import (
	"slices"
	"strings"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
)

// A Tracer makes the trees of one package. It is not safe for concurrent use.
type Tracer struct {
	*engine.Analysis
	leaks  map[leakOf]*Leak
	params map[*escape.Graph]map[*ir.Var]escape.Site
	uses   map[*ir.Func][]*ir.Node
}

type leakOf struct {
	fn             *ir.Func
	param, further int
}

// NewTracer returns a Tracer for an analysis.
func NewTracer(a *engine.Analysis) *Tracer {
	return &Tracer{a, map[leakOf]*Leak{}, map[*escape.Graph]map[*ir.Var]escape.Site{}, map[*ir.Func][]*ir.Node{}}
}

// Escape returns all the causes of a site's escape, as if it were a parameter.
func (t *Tracer) Escape(site escape.Site) *Leak {
	flows, complete := site.Flows()
	return t.merge(site, flows, complete, -1)
}

// Parameter returns how a parameter's value leaks, or nil if it does not.
func (t *Tracer) Parameter(site escape.Site) *Leak {
	index := slices.Index(site.Func.Params, site.Node.Var)
	if index < 0 || !site.Node.Type.HasPointers() || site.Func.Tags[index].Leaks.To(ir.Heap) < 0 {
		return nil
	}
	return t.leak(site.Func, index, 0)
}

// leak returns the leak of a function that this package's analysis holds.
func (t *Tracer) leak(fn *ir.Func, param, further int) *Leak {
	id := leakOf{fn, param, further}
	if known, ok := t.leaks[id]; ok {
		return known
	}
	site, ok := t.parameterSite(fn, param)
	if !ok {
		return nil
	}
	flows, complete := site.LeaksBeyond(further)
	t.leaks[id] = t.merge(site, flows, complete, fn.Tags[param].Leaks.To(ir.Heap)+further)
	return t.leaks[id]
}

func (t *Tracer) parameterSite(fn *ir.Func, param int) (escape.Site, bool) {
	graph := t.Graph(fn)
	if graph == nil {
		return escape.Site{}, false
	}
	if t.params[graph] == nil {
		t.params[graph] = map[*ir.Var]escape.Site{}
		for site := range graph.Sites() {
			if v := site.Node.Var; v != nil && v.Class == ir.Param {
				t.params[graph][v] = site
			}
		}
	}
	site, ok := t.params[graph][fn.Params[param]]
	return site, ok
}

// merge joins flows that start at a level of indirection into one tree, in which
// those that enter the same call share a branch.
func (t *Tracer) merge(site escape.Site, flows []escape.Flow, complete bool, level int) *Leak {
	root := &Leak{Param: nameOf(site.Node), Package: site.Func.Package, Partial: !complete}
	fresh := map[*Leak]bool{}
	for _, flow := range flows {
		legs := t.split(site, flow)
		in := root
		for i, leg := range legs {
			cause := &Cause{Steps: leg.steps, argument: leg.argument}
			if known := slices.IndexFunc(in.Causes, cause.endsLike); known >= 0 {
				cause = in.Causes[known]
			} else if in.Causes = append(in.Causes, cause); i == len(legs)-1 {
				cause.Callee = t.callee(flow, level)
			} else {
				cause.Callee = &Leak{Param: legs[i+1].param, Package: legs[i+1].callee.Package}
				fresh[cause.Callee] = true
			}
			if in = cause.Callee; !fresh[in] {
				break
			}
		}
	}
	root.settle(fresh)
	return root
}

// callee returns the leak with which a flow goes on, or nil if it has ended.
func (t *Tracer) callee(flow escape.Flow, level int) *Leak {
	last := flow.Last()
	if !continues(last) {
		return nil
	}
	for _, step := range flow {
		level -= step.Derefs
	}
	fn, further := last.Callee, min(max(level, 0), maxFurther)
	if !fn.Foreign {
		return t.leak(fn, int(last.Index), further)
	}
	return &Leak{
		Package: fn.Package, outcome: t.fate(last),
		wanted: key{fn.Package, fn.Name, int(last.Index), further}, height: foreignHeight,
	}
}

// continues reports whether a last step is a call of a function that has causes
// of its own.
func continues(last escape.Step) bool {
	if last.Cause != ir.Passed || last.Callee.Late || last.Callee.Failed {
		return false
	}
	blame := last.Callee.Tags[last.Index].Blame
	return blame.Cause != ir.PassedBodiless || blame.In != ""
}

// A leg is the part of a flow that lies in one call.
type leg struct {
	callee   *ir.Func // nil for the first leg
	inlined  int32    // the call, if it is inlined; see ir.Pos
	param    string
	steps    []Step
	argument int16 // of the call that ends it
}

// split cuts a flow where it enters a call for good. A call that it comes back
// from is a single step.
func (t *Tracer) split(site escape.Site, flow escape.Flow) []leg {
	legs := []leg{{}}
	top := func() *leg { return &legs[len(legs)-1] }
	leave := func() {
		name := t.funcName(top().callee)
		legs = legs[:len(legs)-1]
		top().steps[len(top().steps)-1].Text = "passes through " + name
		top().argument = 0
	}
	add := func(at *ir.Node, text string) {
		pos := site.Pos()
		if at != nil && at.Op != ir.Local && at.Pos.At != 0 {
			pos = at.Pos
		}
		top().add(Step{t.Position(pos), text})
	}
	if address := flow[0].Address; address != nil && flow[0].Derefs < 0 && site.Node.Op == ir.Local {
		add(address, "its address is taken")
	}
	for i, step := range flow {
		for top().inlined != 0 && step.At != nil && !t.within(step.At.Pos, top().inlined) {
			leave()
		}
		switch call := t.boundBy(step); {
		case i == len(flow)-1:
			if add(step.At, t.ending(site, flow)); continues(step) {
				top().argument = step.Index
			}
		case step.At == nil:
		case step.Cause == ir.Passed:
			add(step.At, "passed to "+t.funcName(step.Callee))
			top().argument = step.Index
			legs = append(legs, leg{callee: step.Callee, param: nameOf(step.Into)})
		case call != nil:
			add(step.At, "passed to "+t.funcName(call.Callee)+" (inlined)")
			top().argument = step.Index
			legs = append(legs, leg{callee: call.Callee, param: nameOf(step.Into), inlined: step.Into.Var.Pos.Call})
		case top().inlined == 0 && isResultOf(top().callee, step.Into) && flow[i+1].Cause != ir.Returned:
			leave()
		default:
			if text := t.passage(step); text != "" {
				add(step.At, text)
			}
		}
	}
	return legs
}

// add appends a step. Of those on one line, the last says the most.
func (l *leg) add(step Step) {
	if n := len(l.steps); n > 0 && sameLine(l.steps[n-1].Pos, step.Pos) {
		l.steps = l.steps[:n-1]
	}
	l.steps = append(l.steps, step)
}

func sameLine(p, q engine.Position) bool {
	p.Column = q.Column
	return p == q
}

func isResultOf(fn *ir.Func, n *ir.Node) bool {
	return fn != nil && n != nil && slices.Contains(fn.Results, n.Var)
}

// within reports whether pos is in an inlined call, at any depth.
func (t *Tracer) within(pos ir.Pos, call int32) bool {
	for pos.Call != 0 && pos.Call != call {
		pos = t.Program.CallOf(pos).Pos
	}
	return pos.Call == call
}

// boundBy returns the inlined call whose parameter a step assigns, or nil.
func (t *Tracer) boundBy(step escape.Step) *ir.InlinedCall {
	if step.Cause != ir.Assigned || step.Into == nil || step.Into.Var == nil {
		return nil
	}
	if call := t.Program.CallOf(step.Into.Var.Pos); call != nil && call.Pos == step.At.Pos {
		return call
	}
	return nil
}

func nameOf(n *ir.Node) string {
	if n.Var != nil && n.Var.Declared() {
		return n.Var.Name
	}
	return ""
}

func (t *Tracer) funcName(fn *ir.Func) string {
	switch {
	case fn.Kind == ir.RangeBody:
		return "the loop's body"
	case fn.Parent != nil:
		return "a func literal"
	}
	return t.Name(fn)
}

func (t *Tracer) passage(step escape.Step) string {
	if call := t.Program.CallOf(step.At.Pos); call != nil && step.Into != nil && step.Into.Var != nil && strings.HasPrefix(step.Into.Var.Name, "~r") {
		return "returned by " + t.funcName(call.Callee) + " (inlined)"
	}
	return explain.Passage(t.Analysis, step)
}

func (t *Tracer) ending(site escape.Site, flow escape.Flow) string {
	last := flow.Last()
	switch {
	case continues(last):
		return "passed to " + t.funcName(last.Callee)
	case last.At == site.Node && len(flow) == 1:
		return explain.Cause(t.Analysis, site, flow)
	}
	return t.fate(last)
}

// fate words a last step as the function that it is written in would see it,
// since the tree already shows the inlined calls that lead there.
func (t *Tracer) fate(last escape.Step) string {
	if last.At != nil && last.At.Pos.Call != 0 {
		written := *last.At
		written.Pos.Call = 0
		last.At = &written
	}
	return strings.TrimPrefix(explain.Fate(t.Analysis, last), "is ")
}
