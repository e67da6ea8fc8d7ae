package inspect

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/fix"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/trail"
)

// A describer makes the entries of one package.
type describer struct {
	*trail.Tracer
	sites    []cost.Site // those with a place in the package
	compiled map[*ir.Func]bool
	findings []explain.Finding
	told     map[siteKey]*explain.Finding
	origins  map[*Entry]cost.Site // of the entries that may need a remedy
}

// A siteKey is the same for a site in all instances of a generic function.
type siteKey struct {
	outermost token.Pos
	innermost int32
	op        ir.Op
}

// newDescriber prepares for the sites that wanted accepts.
func newDescriber(t *trail.Tracer, wanted func(escape.Site) bool) *describer {
	d := &describer{Tracer: t, compiled: map[*ir.Func]bool{}, told: map[siteKey]*explain.Finding{}, origins: map[*Entry]cost.Site{}}
	funcs := t.Compiled()
	instantiated := map[*ir.Func]bool{}
	for _, fn := range funcs {
		instantiated[fn.Origin], d.compiled[fn] = true, true
	}
	d.findings = explain.Findings(t.Analysis, wanted)
	for i, f := range d.findings {
		d.told[siteKey{f.Pos, f.Site.Pos().At, f.Site.Node.Op}] = &d.findings[i]
	}
	d.sites = d.sitesOf(funcs)
	for _, template := range t.Lowered.Funcs {
		if template.Generic != nil && !instantiated[template] {
			d.addTemplate(template)
		}
	}
	return d
}

func (d *describer) sitesOf(tops []*ir.Func) (sites []cost.Site) {
	for _, graph := range d.GraphsOf(tops...) {
		for _, site := range d.Ledger(graph).Sites() {
			if d.place(site).IsValid() && site.At.At != 0 {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

// addTemplate adds the sites of generic code that its package never instantiates,
// each as the probe that it costs the most in has it.
func (d *describer) addTemplate(template *ir.Func) {
	index := map[siteKey]int{}
	for _, site := range d.sitesOf(d.Probes(template)) {
		switch i, known := index[d.keyOf(site)]; {
		case !d.isProbed(site):
		case !known:
			index[d.keyOf(site)], d.sites = len(d.sites), append(d.sites, site)
		case site.Cost.Class > d.sites[i].Cost.Class:
			d.sites[i] = site
		}
	}
}

// isProbed reports whether a site's type arguments are made up, so that its size
// and its types must not be told.
func (d *describer) isProbed(site cost.Site) bool {
	return site.Func.Top().Origin != nil && !d.compiled[site.Func.Top()]
}

// place returns where a site is shown, or NoPos in another package.
func (d *describer) place(site cost.Site) token.Pos { return d.Program.Written(site.At).Token() }

func (d *describer) keyOf(site cost.Site) siteKey {
	return siteKey{d.place(site), site.At.At, site.Node.Op}
}

// entries describes the sites and findings at the places that wanted accepts.
func (d *describer) entries(wanted func(token.Pos) bool, withPlain bool) (entries []*Entry) {
	described := map[siteKey]bool{}
	for _, site := range d.sites {
		if kind, ok := d.kindOf(site); ok && (withPlain || kind != Plain) && wanted(d.place(site)) {
			entries, described[d.keyOf(site)] = append(entries, d.describe(site, kind)), described[d.keyOf(site)] || site.Escapes
		}
	}
	// The rest are reported in a template, at an instantiation, or at the name of
	// a variable that moves only where it is inlined.
	for i, f := range d.findings {
		if wanted(f.Pos) && !described[siteKey{f.Pos, f.Site.Pos().At, f.Site.Node.Op}] {
			site := cost.Site{Site: f.Site, At: f.Site.Pos(), Cost: d.Cost(f.Site)}
			e := d.heap(site, f.Pos, &d.findings[i])
			if described[d.keyOf(site)] {
				e.Frames = nil // a profile's samples go to the site's own entry
			}
			entries = append(entries, e)
		}
	}
	return entries
}

func (d *describer) kindOf(site cost.Site) (kind Kind, listed bool) {
	switch {
	case !survey.IsListed(site):
		return Plain, !site.Silent() && explain.IsVariable(site.Site) && !d.Program.IsCopy(site.At)
	case site.Escapes && !site.Silent():
		return Heap, true
	case site.Cost.Class != cost.Free:
		return Runtime, true
	}
	return Stack, true
}

func (d *describer) describe(site cost.Site, kind Kind) *Entry {
	if told := d.told[d.keyOf(site)]; kind == Heap && (told != nil || !d.isProbed(site)) {
		return d.heap(site, d.place(site), told)
	}
	if kind <= Runtime && d.isProbed(site) {
		e := d.entry(site, Runtime, d.place(site))
		e.Message = e.Subject + " may allocate, depending on the type arguments"
		return e
	}
	e := d.entry(site, kind, d.place(site))
	if !site.Silent() {
		e.Steps = d.Stay(site.Site)
	}
	switch stays := e.Subject + " stays on the stack: "; {
	case site.Silent() && d.isProbed(site):
		e.Message = e.Subject + " allocates nothing"
	case kind == Runtime || site.Silent():
		e.Message = survey.SiteOf(d.Analysis, site).Message()
	case len(e.Steps) > 0:
		e.Message = stays + "nothing that gets its address keeps it"
	case kind == Plain:
		e.Message = stays + "its address is never taken"
	case !e.Variable:
		e.Message = stays + "it never leaves the function"
	default:
		e.Message = stays + "its address never leaves the function"
	}
	return e
}

func (d *describer) entry(site cost.Site, kind Kind, pos token.Pos) *Entry {
	e := &Entry{
		Kind: kind, Pos: plain(d.Fset.Position(pos)), Package: d.Pkg.Path(), Function: d.Name(site.Func.Top()),
		Subject: d.Namer().Site(site), InLoop: site.InLoop, Variable: !site.Silent() && explain.IsVariable(site.Site),
	}
	if d.isProbed(site) {
		if e.Subject = "the value made here"; e.Variable {
			e.Subject = site.Node.Var.Name
		}
		if site.Escapes || site.Cost.Class != cost.Free {
			site.Cost = cost.Cost{Class: cost.Conditional, Clause: "as the type arguments require"}
		}
	}
	if call := d.Program.CallOf(site.At); call != nil && call.Callee.Parent == nil && pos != site.At.Token() {
		e.Subject += " in the inlined " + d.Name(call.Callee)
	}
	if kind == Leak {
		return e
	}
	if e.Cost = new(site.Cost); site.Cost.Class == cost.Free {
		return e
	}
	e.Frames, d.origins[e] = d.frames(site), site
	if !site.Silent() {
		switch site.Node.Op {
		case ir.Local, ir.New, ir.PointerLit, ir.SliceLit, ir.MakeSlice, ir.ToInterface, ir.Closure, ir.MethodValue:
			e.size = site.Cost.Bytes
		}
	}
	return e
}

// frames returns the lines to which the compiler charges a site's allocation.
func (d *describer) frames(site cost.Site) (frames []engine.Position) {
	pos := site.At
	if v := site.Node.Var; v != nil && !site.Silent() {
		// Parameters and results are made on entry, which is in the caller if the
		// function is inlined.
		call := d.Program.CallOf(pos)
		isCopy := func(original *ir.Var) bool { return original.Pos.At == pos.At }
		if v.Class != ir.Auto {
			pos = v.Owner.Pos
		} else if call != nil && (slices.ContainsFunc(call.Callee.Pristine().Params, isCopy) || slices.ContainsFunc(call.Callee.Pristine().Results, isCopy)) {
			pos = call.Pos
		}
	}
	for ; pos.Call != 0; pos = d.Program.CallOf(pos).Pos {
		frames = append(frames, d.Position(pos))
	}
	return append(frames, d.Position(pos))
}

// heap describes an escaping site, in the words of its finding if it has one.
func (d *describer) heap(site cost.Site, pos token.Pos, f *explain.Finding) *Entry {
	e := d.entry(site, Heap, pos)
	e.Causes = d.Escape(site.Site)
	if f != nil {
		e.Rule, e.Message = f.Rule, f.Message
	} else {
		listed := survey.SiteOf(d.Analysis, site)
		e.Rule, e.Message = listed.Rule, listed.Message()
	}
	return e
}

// advise gives the entries that allocate their remedies, and returns all.
func (d *describer) advise(pkg *driver.Package, entries []*Entry) []*Entry {
	var costly []*Entry
	var sites []cost.Site
	for _, e := range entries {
		if site, ok := d.origins[e]; ok {
			costly, sites = append(costly, e), append(sites, site)
		}
	}
	for i, remedy := range fix.Remedies(d.Analysis, pkg.ReadFile, sites) {
		e := costly[i]
		switch e.Cold = remedy.Remark; {
		case remedy.Fix != nil:
			if e.offerFix(remedy.Fix.Message); !e.Variable {
				e.Rule = rule.Avoidable
			}
		case remedy.Advice != "":
			e.Remedy = sentence(remedy.Advice)
		default:
			e.Remedy = remedyOf(e.Rule)
		}
	}
	return entries
}

// leak describes what a parameter does to its arguments, or returns nil if it
// lets nothing escape.
func (d *describer) leak(site cost.Site) *Entry {
	if !explain.IsVariable(site.Site) || site.Escapes {
		return nil
	}
	causes := d.Parameter(site.Site)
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
		if _, listed := d.kindOf(site); !listed || site.Silent() || !d.Program.IsCopy(site.At) || site.At.Token() != pos {
			continue
		}
		step := trail.Step{Pos: d.Position(d.Program.Written(site.At)), Text: "stays on the stack in " + d.Name(site.Func.Top())}
		if site.Escapes {
			step.Text = "is on the heap in " + d.Name(site.Func.Top())
		}
		steps = append(steps, step)
	}
	slices.SortStableFunc(steps, func(a, b trail.Step) int { return a.Pos.Compare(b.Pos) })
	return slices.Compact(steps)
}
