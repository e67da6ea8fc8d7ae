package explain

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// A Finding is a value on the heap, ready to be reported.
type Finding struct {
	Site     escape.Site
	Flows    []escape.Flow // the first is the one that the message tells
	Complete bool          // whether Flows holds every cause

	Pos, End token.Pos // End may be NoPos
	Rule     rule.Name
	Message  string
	// IfInlined is the message's last clause, if that only tells what more
	// inlining would do. A better remedy may take its place.
	IfInlined string
}

// IsVariable reports whether a site is a variable that the user declared.
func IsVariable(site escape.Site) bool { return site.Node.Var != nil && site.Node.Var.Declared() }

// Findings returns one finding for each variable of the package that moves to
// the heap, and for each other escaping site that wanted accepts. They are in
// the order of the source.
func Findings(a *engine.Analysis, wanted func(escape.Site) bool) []Finding {
	f := finder{Analysis: a, wanted: wanted, always: map[*ir.Func]map[siteKey]probed{}, specific: map[*ir.Func][]escape.Site{}}
	var templates []*ir.Func
	for _, fn := range a.Lowered.Funcs {
		if d, ok := a.Lowered.Declaration(fn); ok && fn.Generic != nil {
			templates, f.generic = append(templates, fn), append(f.generic, span{d.Decl.Pos(), d.Decl.End()})
		}
	}
	slices.SortFunc(f.generic, func(x, y span) int { return cmp.Compare(x.from, y.from) })

	own := a.Own()
	sites := f.escaping(own...)
	f.reportOwn(sites)
	for _, fn := range own {
		f.reportInstances(fn)
	}
	for _, template := range templates {
		f.reportTemplate(template)
	}
	// Of findings that say the same, the first is kept.
	slices.SortStableFunc(f.findings, func(x, y Finding) int { return cmp.Or(cmp.Compare(x.Pos, y.Pos), cmp.Compare(x.Message, y.Message)) })
	return slices.CompactFunc(f.findings, func(x, y Finding) bool { return x.Pos == y.Pos && x.Message == y.Message })
}

type finder struct {
	*engine.Analysis
	wanted   func(escape.Site) bool
	generic  []span // the package's templates, in order
	always   map[*ir.Func]map[siteKey]probed
	specific map[*ir.Func][]escape.Site
	findings []Finding
}

type span struct{ from, to token.Pos }

// A siteKey is the same for all the copies of a site.
type siteKey struct {
	at int32
	op ir.Op
}

func keyOf(site escape.Site) siteKey { return siteKey{site.Pos().At, site.Node.Op} }

func (k siteKey) compare(other siteKey) int {
	return cmp.Or(cmp.Compare(k.at, other.at), cmp.Compare(k.op, other.op))
}

// escaping returns the sites to report in some top-level functions.
func (f *finder) escaping(tops ...*ir.Func) (sites []escape.Site) {
	in := make(map[*ir.Func]bool, len(tops))
	for _, top := range tops {
		in[top] = true
	}
	for _, graph := range f.GraphsOf(tops...) {
		for site := range graph.Sites() {
			if site.Escapes && site.Pos().At != 0 && in[site.Func.Top()] && (IsVariable(site) || f.wanted(site)) {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

func (f *finder) inTemplate(pos token.Pos) bool {
	i, _ := slices.BinarySearchFunc(f.generic, pos, func(s span, pos token.Pos) int { return cmp.Compare(s.to, pos) })
	return i < len(f.generic) && f.generic[i].from <= pos
}

// reportOwn reports a variable at its name, once, however often it is inlined.
// Any other site is reported where the compiler reports it.
func (f *finder) reportOwn(sites []escape.Site) {
	variables := map[token.Pos]escape.Site{}
	for _, site := range sites {
		pos := site.Pos()
		template := f.templateOf(pos)
		switch {
		case !IsVariable(site):
			if at := f.Program.Written(pos).Token(); at.IsValid() && !f.inTemplate(at) {
				f.report(site, at, Describe(f.Analysis, site))
			}
		case template != nil:
			if !f.isAlways(template, site) {
				f.reportInstantiation(site, f.Program.Written(pos).Token(), template)
			}
		case pos.At > 0 && !f.inTemplate(pos.Token()):
			if known, ok := variables[pos.Token()]; !ok || isCopy(known) && !isCopy(site) {
				variables[pos.Token()] = site
			}
		}
	}
	for _, pos := range slices.Sorted(maps.Keys(variables)) {
		f.report(variables[pos], pos, Describe(f.Analysis, variables[pos]))
	}
}

func isCopy(site escape.Site) bool { return site.Pos().Call != 0 }

// Describe names a site, with its size if it is a variable: "table (40 B)".
func Describe(a *engine.Analysis, site escape.Site) string { return a.Namer().Node(site.Node) }

// Expression returns short source text for n that names no temporary.
func Expression(a *engine.Analysis, n *ir.Node) string { return a.Namer().Expression(n) }

func (f *finder) report(site escape.Site, pos token.Pos, subject string) {
	finding := Finding{Site: site, Pos: pos}
	finding.Flows, finding.Complete = site.Flows()
	verb := "escapes to the heap"
	if site.Node.Op == ir.Local {
		verb = "moves to the heap"
	}
	if IsVariable(site) && pos == site.Pos().Token() {
		finding.End = pos + token.Pos(len(site.Node.Var.Name))
		if call := f.Program.CallOf(site.Pos()); call != nil && call.Callee.Parent == nil {
			verb += " where " + f.Name(call.Callee) + " is inlined"
		}
	}
	finding.Rule = Rule(finding.Flows[0])
	finding.Message = subject + " " + verb + ": " + Cause(f.Analysis, site, finding.Flows[0])
	// A variable's subject has its size, and generic code has no one cost.
	if site.Node.Op != ir.Local && site.Func.Top().Origin == nil {
		finding.Message += "; it " + f.Cost(site).String()
	}
	if site.Node.Op == ir.Local && site.Node.Type.Size() == 0 {
		finding.Message += "; that costs 0 B, as all empty values share one address"
	} else if remark, holds := inliningRemark(f.Analysis, finding); remark != "" {
		if finding.Message += "; " + remark; !holds {
			finding.IfInlined = remark
		}
	}
	f.findings = append(f.findings, finding)
}
