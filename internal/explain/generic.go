package explain

import (
	"go/token"
	"maps"
	"slices"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
)

// What holds for a generic function whatever its type arguments is reported in
// it, even if its package never instantiates it. What depends on them is
// reported where they are chosen.

// A probed site escapes in every probe of its template.
type probed struct {
	escape.Site
	sizeVaries bool
}

func (f *finder) alwaysEscaping(template *ir.Func) map[siteKey]probed {
	if known, ok := f.always[template]; ok {
		return known
	}
	var always map[siteKey]probed
	for i, probe := range f.Probes(template) {
		common := map[siteKey]probed{}
		for _, site := range f.escaping(probe) {
			first, known := always[keyOf(site)]
			if _, seen := common[keyOf(site)]; seen && isCopy(site) {
				continue
			}
			if i == 0 {
				common[keyOf(site)] = probed{Site: site}
			} else if known {
				first.sizeVaries = first.sizeVaries || first.Node.Type.Size() != site.Node.Type.Size()
				common[keyOf(site)] = first
			}
		}
		always = common
	}
	f.always[template] = always
	return always
}

func (f *finder) isAlways(instance *ir.Func, site escape.Site) bool {
	_, always := f.alwaysEscaping(instance.Origin)[keyOf(site)]
	return always
}

func (f *finder) reportTemplate(template *ir.Func) {
	d, _ := f.Lowered.Declaration(template)
	always := f.alwaysEscaping(template)
	for _, key := range slices.SortedFunc(maps.Keys(always), siteKey.compare) {
		site := always[key]
		pos, subject := site.Pos().Token(), Describe(f.Analysis, site.Site)
		switch {
		case !IsVariable(site.Site):
			// Its text could name the probe's type arguments.
			pos, subject = f.Program.Written(site.Pos()).Token(), "the value made here"
		case site.sizeVaries:
			subject = site.Node.Var.Name + " (its size depends on the type arguments)"
		}
		if d.Decl.Pos() <= pos && pos < d.Decl.End() {
			f.report(site.Site, pos, subject)
		}
	}
}

// templateOf returns the instance whose inlined body declares what is at pos, or nil.
func (f *finder) templateOf(pos ir.Pos) *ir.Func {
	if call := f.Program.CallOf(pos); call != nil && call.Callee.Kind == ir.Instance {
		return call.Callee
	}
	return nil
}

// reportInstances reports on the instances that fn refers to after inlining.
func (f *finder) reportInstances(fn *ir.Func) {
	eachInstance(fn, func(ref *ir.Node) {
		for _, site := range f.specificTo(ref.Func) {
			f.reportInstantiation(site, f.Program.Written(ref.Pos).Token(), ref.Func)
		}
	})
}

func eachInstance(fn *ir.Func, visit func(ref *ir.Node)) {
	if fn.Body == nil || fn.Failed || fn.Late {
		return
	}
	ir.WalkWithClosures(fn.Body, func(n *ir.Node) {
		if n.Op == ir.Call && n.X.Op == ir.FuncRef && n.X.Func != nil && n.X.Func.Origin != nil {
			visit(&ir.Node{Pos: n.Pos, Func: n.X.Func}) // the callee's own node is shared by inlined copies
		} else if (n.Op == ir.FuncRef || n.Op == ir.MethodValue) && n.Func != nil && n.Func.Kind == ir.Adapter && n.Type != nil {
			visit(n)
		}
	})
}

// specificTo returns the variables that move in an instance, or in those that
// it calls, only because of the type arguments.
func (f *finder) specificTo(instance *ir.Func) []escape.Site {
	if known, ok := f.specific[instance]; ok {
		return known
	}
	f.specific[instance] = nil // for recursion
	var sites []escape.Site
	seen := map[siteKey]bool{}
	add := func(site escape.Site) {
		if !seen[keyOf(site)] {
			seen[keyOf(site)], sites = true, append(sites, site)
		}
	}
	for _, site := range f.escaping(instance) {
		owner := instance
		if isCopy(site) {
			owner = f.templateOf(site.Pos())
		}
		if IsVariable(site) && owner != nil && owner.Kind == ir.Instance && !f.isAlways(owner, site) {
			add(site)
		}
	}
	eachInstance(instance, func(ref *ir.Node) {
		for _, site := range f.specificTo(ref.Func) {
			add(site)
		}
	})
	f.specific[instance] = sites
	return sites
}

func (f *finder) reportInstantiation(site escape.Site, pos token.Pos, instance *ir.Func) {
	if !pos.IsValid() {
		return
	}
	f.report(site, pos, "in "+f.InstanceName(instance)+", "+Describe(f.Analysis, site))
}
