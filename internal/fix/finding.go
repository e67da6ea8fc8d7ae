package fix

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// A Finding is an allocation with its remedy. The message includes the remark.
// An avoidable site that does not escape has no flows.
type Finding struct {
	explain.Finding
	Remedy
}

// Findings returns those of [explain.Findings], and one under the rule avoidable
// for each other site that a fix removes, in the order of the source.
func Findings(a *engine.Analysis, read ReadFile, wanted func(escape.Site) bool) []Finding {
	plain := explain.Findings(a, wanted)
	var sites []escape.Site
	for _, finding := range plain {
		sites = append(sites, finding.Site)
	}
	f := newFixer(a, read)
	subjects := f.treat(append(sites, f.candidates()...))

	var findings []Finding
	avoidable := map[*ir.Node]bool{}
	for _, s := range subjects {
		if s.Fix != nil && s.Node.Op != ir.Local && !avoidable[s.Node] {
			avoidable[s.Node], findings = true, append(findings, f.avoidable(s))
		}
	}
	for i, finding := range plain {
		s := subjects[i]
		if avoidable[s.Node] {
			continue
		}
		if finding.Pos != s.pos {
			// It is reported where an instance is asked for, which no edit concerns.
			s.Remedy = Remedy{}
		}
		if s.Remark != "" {
			finding.Message = strings.TrimSuffix(finding.Message, "; "+finding.IfInlined) + "; " + s.Remark
		}
		findings = append(findings, Finding{finding, f.remedy(s)})
	}
	slices.SortStableFunc(findings, func(x, y Finding) int { return cmp.Compare(x.Pos, y.Pos) })
	return slices.CompactFunc(findings, func(x, y Finding) bool { return x.Pos == y.Pos && x.Message == y.Message })
}

// candidates returns the sites, other than variables, that a fix might remove.
func (f *fixer) candidates() (sites []escape.Site) {
	tops := map[*ir.Func]bool{}
	var ordered []*ir.Func
	for _, fn := range f.a.Lowered.Funcs {
		if f.isTestCode(fn) {
			continue
		}
		if fn.Generic != nil {
			probes := f.a.Probes(fn)
			if len(probes) == 0 {
				continue
			}
			fn = probes[0]
		}
		tops[fn], ordered = true, append(ordered, fn)
	}
	for _, graph := range f.a.GraphsOf(ordered...) {
		for site := range graph.Sites() {
			if !f.a.Program.IsCopy(site.Pos()) && f.isCandidate(site) && tops[site.Func.Top()] {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

// isTestCode reports whether fn is declared in a test file. Nothing there is
// avoidable: every string that t.Fatalf prints would be, and nobody counts those.
func (f *fixer) isTestCode(fn *ir.Func) bool { return fn.Pos.At > 0 && f.InTest(fn.Pos.Token()) }

func (f *fixer) isCandidate(site escape.Site) bool {
	n := site.Node
	switch {
	case !site.Escapes:
		return isVariableMake(site)
	case n.Op == ir.ToInterface:
		return n.X.Op == ir.Global && !token.IsExported(n.X.Name[strings.LastIndexByte(n.X.Name, '.')+1:])
	case isFreshString(n):
		flows, complete := site.Flows()
		return complete && !slices.ContainsFunc(flows, func(flow escape.Flow) bool {
			holder, _ := f.lastStringHolder(flow)
			return holder == nil
		})
	case n.Op == ir.PointerLit, n.Op == ir.New, n.Op == ir.MakeSlice, n.Op == ir.SliceLit && !n.Has(ir.Implicit):
		flows, complete := site.Flows()
		return complete && mayReachFormat(flows) && f.ownVariable(flows[0][0].Into) != nil
	}
	return false
}

func (f *fixer) avoidable(s *subject) Finding {
	finding := Finding{explain.Finding{Site: s.Site, Flows: s.flows, Complete: s.complete, Pos: s.pos, Rule: rule.Avoidable}, s.Remedy}
	subject := explain.Describe(f.a, s.Site)
	if s.Func.Top().Origin != nil && s.Node.Op != ir.ToInterface {
		subject = "the value made here" // its text could name the probe's type arguments
	}
	switch {
	case !s.Escapes:
		finding.Message = subject + " does not escape, but " + f.a.Cost(s.Site).String()
	case s.Node.Op == ir.ToInterface:
		finding.Message = fmt.Sprintf("%s allocates %d B", subject, s.Node.X.Type.Size())
	default:
		finding.Message = subject + strings.TrimPrefix(s.Remark, "it")
	}
	finding.Message += "; " + s.benefit
	return finding
}
