package inspect

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/trail"
)

// A describer makes the entries of one package.
type describer struct {
	*trail.Tracer
	sites    []escape.Site // those with a place in the package
	findings []explain.Finding
	told     map[siteKey]*explain.Finding
	remedies map[rule.Name]string
}

// A siteKey is the same for a site in all instances of a generic function.
type siteKey struct {
	outermost token.Pos
	innermost int32
	op        ir.Op
}

// newDescriber prepares for the sites that wanted accepts.
func newDescriber(t *trail.Tracer, wanted func(escape.Site) bool) *describer {
	d := &describer{Tracer: t, told: map[siteKey]*explain.Finding{}, remedies: map[rule.Name]string{}}
	funcs := t.Compiled()
	instantiated := map[*ir.Func]bool{}
	for _, fn := range funcs {
		instantiated[fn.Origin] = true
	}
	d.findings = explain.Findings(t.Analysis, wanted)
	for i, f := range d.findings {
		d.told[siteKey{f.Pos, f.Site.Pos().At, f.Site.Node.Op}] = &d.findings[i]
	}
	probes := map[*ir.Func]bool{}
	for _, template := range t.Lowered.Funcs {
		if template.Generic != nil && !instantiated[template] {
			for _, probe := range t.Probes(template) {
				funcs, probes[probe] = append(funcs, probe), true
			}
		}
	}
	// Without real type arguments, a variable is said to stay if it does in every
	// probe, and what escapes is left to the findings.
	escapesInProbe := map[siteKey]bool{}
	for _, graph := range t.GraphsOf(funcs...) {
		for site := range graph.Sites() {
			switch {
			case !d.place(site).IsValid() || site.Pos().At == 0:
			case probes[site.Func.Top()] && site.Escapes:
				escapesInProbe[d.keyOf(site)] = true
			case !probes[site.Func.Top()] || explain.IsVariable(site):
				d.sites = append(d.sites, site)
			}
		}
	}
	d.sites = slices.DeleteFunc(d.sites, func(site escape.Site) bool { return escapesInProbe[d.keyOf(site)] })
	return d
}

// place returns where the compiler reports a site, or NoPos in another package.
func (d *describer) place(site escape.Site) token.Pos { return d.Program.Outermost(site.Pos()).Token() }

func (d *describer) keyOf(site escape.Site) siteKey {
	return siteKey{d.place(site), site.Pos().At, site.Node.Op}
}

// entries describes the sites and findings at the places that wanted accepts.
func (d *describer) entries(wanted func(token.Pos) bool, withPlain bool) (entries []*Entry) {
	described := map[siteKey]bool{}
	for _, site := range d.sites {
		if kind, ok := kindOf(site); ok && (withPlain || kind != Plain) && wanted(d.place(site)) {
			entries, described[d.keyOf(site)] = append(entries, d.describe(site, kind)), described[d.keyOf(site)] || site.Escapes
		}
	}
	// The rest are reported in a template, at an instantiation, or at the name of
	// a variable that moves only where it is inlined.
	for i, f := range d.findings {
		if wanted(f.Pos) && !described[siteKey{f.Pos, f.Site.Pos().At, f.Site.Node.Op}] {
			e := d.heap(f.Site, f.Pos, &d.findings[i])
			if described[d.keyOf(f.Site)] {
				e.Frames = nil // a profile's samples go to the site's own entry
			}
			entries = append(entries, e)
		}
	}
	return entries
}

func kindOf(site escape.Site) (Kind, bool) {
	switch n := site.Node; {
	case site.Escapes:
		return Heap, true
	case n.Op != ir.Local:
		return Stack, n.Op != ir.Closure || n.Func.Kind != ir.Thunk
	case n.Var.AddrTaken:
		return Stack, n.Var.Declared()
	}
	return Plain, explain.IsVariable(site) && site.Pos().Call == 0
}

func (d *describer) describe(site escape.Site, kind Kind) *Entry {
	if kind == Heap {
		return d.heap(site, d.place(site), d.told[d.keyOf(site)])
	}
	e := d.entry(site, kind, d.place(site))
	e.Message, e.Steps = e.Subject+" stays on the stack", d.Stay(site)
	switch {
	case len(e.Steps) > 0:
		e.Message += ": nothing that gets its address keeps it"
	case kind == Plain:
		e.Message += ": its address is never taken"
	case site.Node.Op == ir.Closure:
		e.Message += ": it is only called, or held by local variables"
	default:
		e.Message += ": its address never leaves the function"
	}
	return e
}

func (d *describer) entry(site escape.Site, kind Kind, pos token.Pos) *Entry {
	e := &Entry{
		Kind: kind, Pos: plain(d.Fset.Position(pos)), Package: d.Pkg.Path(), Function: d.Name(site.Func.Top()),
		Subject: explain.Describe(d.Analysis, site), InLoop: site.InLoop,
	}
	if call := d.Program.CallOf(site.Pos()); call != nil && call.Callee.Parent == nil && pos != site.Pos().Token() {
		e.Subject += " in the inlined " + d.Name(call.Callee)
	}
	return e
}

// heap describes an escaping site, in the words of its finding if it has one.
func (d *describer) heap(site escape.Site, pos token.Pos, f *explain.Finding) *Entry {
	e := d.entry(site, Heap, pos)
	e.Causes = d.Escape(site)
	if f != nil {
		e.Rule, e.Message = f.Rule, f.Message
	} else {
		flows, _ := site.Flows()
		e.Rule, e.Message = explain.Rule(flows[0]), e.Subject+" escapes to the heap: "+explain.Cause(d.Analysis, site, flows[0])
	}
	e.Remedy = d.remedy(e.Rule)
	return e
}

func (d *describer) remedy(name rule.Name) string {
	if d.remedies[name] == "" {
		d.remedies[name] = remedyOf(name)
	}
	return d.remedies[name]
}

// leak describes what a parameter does to its arguments, or returns nil if it
// lets nothing escape.
func (d *describer) leak(site escape.Site) *Entry {
	if !explain.IsVariable(site) || site.Escapes {
		return nil
	}
	causes := d.Parameter(site)
	if causes == nil {
		return nil
	}
	e := d.entry(site, Leak, d.place(site))
	e.Causes, e.Message = causes, "the parameter "+site.Node.Var.Name+" leaks: what it points to must be on the heap"
	if site.Func.Tags[slices.Index(site.Func.Params, site.Node.Var)].Leaks.To(ir.Heap) > 0 {
		e.Message = "the content of the parameter " + site.Node.Var.Name + " leaks: what it points to may be on the stack, but not what that points to"
	}
	return e
}

// copies returns the verdicts on the inlined copies of what is written at pos.
func (d *describer) copies(pos token.Pos) (steps []trail.Step) {
	for _, site := range d.sites {
		if _, listed := kindOf(site); !listed || site.Pos().Call == 0 || site.Pos().Token() != pos {
			continue
		}
		step := trail.Step{Pos: d.Position(d.Program.Outermost(site.Pos())), Text: "stays on the stack in " + d.Name(site.Func.Top())}
		if site.Escapes {
			step.Text = "is on the heap in " + d.Name(site.Func.Top())
		}
		steps = append(steps, step)
	}
	slices.SortStableFunc(steps, func(a, b trail.Step) int { return a.Pos.Compare(b.Pos) })
	return slices.Compact(steps)
}
