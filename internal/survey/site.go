package survey

import (
	"context"
	"slices"
	"strings"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// A Site is a place that may allocate, as plain data.
type Site struct {
	Pos      finding.Position // of the outermost call, if it is inlined
	Package  string
	Function string
	Subject  string
	Inlined  string // the function that it is written in, if it is inlined
	Instance string // of generic code: "F[int]"
	Silent   bool   // the compiler prints nothing about it
	Escapes  bool
	Rule     rule.Name // if it escapes
	Cause    string    // likewise
	Cost     cost.Cost
}

// Message returns the site's verdict and cost as a sentence.
func (s Site) Message() string {
	subject := s.Subject
	if s.Instance != "" {
		subject = "in " + s.Instance + ", " + subject
	}
	if s.Inlined != "" {
		subject += ", inlined from " + s.Inlined + ","
	}
	switch {
	case s.Silent:
		return subject + " " + s.Cost.String()
	case s.Escapes:
		return subject + " escapes to the heap: " + s.Cause + "; it " + s.Cost.String()
	case s.Cost.Class == cost.Free:
		return subject + " does not escape, and " + s.Cost.String()
	}
	return subject + " does not escape, but " + s.Cost.String()
}

// Sites returns the sites of the root packages, sorted. A variable is one only
// if its address is taken or it moves. Generic code has the sites of the
// instances that the root packages make of it.
func Sites(ctx context.Context, r Request) ([]Site, *driver.Result, error) {
	byPackage, result, err := Collect(ctx, r, sitesOf)
	var sites []Site
	for _, list := range byPackage {
		for _, s := range list {
			if _, isRoot := byPackage[s.home]; isRoot {
				s.Pos, s.Package = Locate(result, engine.Position{Package: s.home, File: s.Pos.File, Line: s.Pos.Line, Column: s.Pos.Column}), s.home
			} else if s.home != "" {
				continue
			}
			sites = append(sites, s.Site)
		}
	}
	slices.SortFunc(sites, func(a, b Site) int {
		if order := a.Pos.Compare(b.Pos); order != 0 {
			return order
		}
		return strings.Compare(a.Message()+a.Function, b.Message()+b.Function)
	})
	return slices.Compact(sites), result, err
}

// A compiledSite may be written in another package than the one that compiles it.
type compiledSite struct {
	Site
	home string // that other package; Pos then has only the file's base name
}

func sitesOf(_ *driver.Package, a *engine.Analysis) (sites []compiledSite) {
	for _, graph := range a.GraphsOf(a.Compiled()...) {
		for _, site := range a.Ledger(graph).Sites() {
			pos := a.Program.Written(site.At)
			if pos.At == 0 || site.At.At == 0 || !IsListed(site) || isCgoSupport(a.Position(pos)) {
				continue
			}
			place, _ := a.Program.Place(pos)
			sites = append(sites, compiledSite{SiteOf(a, site), place.Package})
		}
	}
	return sites
}

// isCgoSupport reports whether a place is in a file that cgo makes up, which is
// an entry of the build cache.
func isCgoSupport(at engine.Position) bool { return strings.HasSuffix(at.File, "-d") }

// SiteOf turns a site into plain data.
func SiteOf(a *engine.Analysis, site cost.Site) Site {
	at := a.Position(a.Program.Written(site.At))
	s := Site{
		Pos:     finding.Position{File: at.File, Line: at.Line, Column: at.Column},
		Package: a.Pkg.Path(), Function: a.Name(site.Func.Top()),
		Subject: a.Namer().Site(site), Silent: site.Silent(), Escapes: site.Escapes && !site.Silent(), Cost: site.Cost,
	}
	if a.Program.IsCopy(site.At) {
		s.Inlined = a.Name(a.Program.CallOf(site.At).Callee)
	}
	if top := site.Func.Top(); top.Origin != nil {
		s.Instance = a.InstanceName(top)
	}
	if s.Escapes {
		flows, _ := site.Flows()
		s.Rule, s.Cause = explain.Rule(flows[0]), explain.Cause(a, site.Site, flows[0])
	}
	return s
}

// IsListed reports whether a site is worth a line.
func IsListed(site cost.Site) bool {
	n := site.Node
	if n.Op == ir.Defer {
		return site.Cost.Class != cost.Free
	}
	if n.Op == ir.Local {
		return site.Escapes || explain.IsVariable(site.Site) && n.Var.AddrTaken
	}
	return site.Escapes || n.Op != ir.Closure || n.Func.Kind != ir.Thunk
}
