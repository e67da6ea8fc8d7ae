package engine

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// acceptedAllocations returns nil if the package accepts none. An ignore without
// a reason does not count, since nobody sees the findings of a dependency.
func acceptedAllocations(input Input) func(token.Pos) bool {
	ignores := slices.DeleteFunc(directive.Parse(input.Fset, input.Files), func(d *directive.Directive) bool {
		return d.Reason == "" || !slices.Contains(d.Rules, rule.NoAlloc)
	})
	if len(ignores) == 0 {
		return nil
	}
	return func(pos token.Pos) bool {
		return slices.ContainsFunc(ignores, func(d *directive.Directive) bool { return d.Covers(pos) })
	}
}

// Ledger returns the costs of a graph's sites, the silent ones included.
func (a *Analysis) Ledger(graph *escape.Graph) *cost.Ledger {
	if a.ledgers[graph] == nil {
		a.ledgers[graph] = cost.Open(a.Program, graph)
	}
	return a.ledgers[graph]
}

// Cost returns what a site allocates.
func (a *Analysis) Cost(site escape.Site) cost.Cost { return a.Ledger(site.Graph).Of(site) }

// ThoroughProbes adds to the Probes of one of the package's templates an instance
// for each term of its constraints.
func (a *Analysis) ThoroughProbes(template *ir.Func) []*ir.Func {
	probes := a.Probes(template)
	a.Program.Guard(template, func() {
		for _, args := range a.Lowered.TermProbes(template) {
			if probe := a.instances.Of(template, ir.Instance, args); !slices.Contains(probes, probe) {
				a.inliner.Price(probe)
				probes = append(probes, probe)
			}
		}
	})
	return probes
}

// Namer names sites as the package's code would write them.
func (a *Analysis) Namer() cost.Namer { return cost.Namer(a.Pkg.Name()) }
