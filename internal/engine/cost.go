package engine

import (
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/escape"
)

// Ledger returns the costs of a graph's sites, the silent ones included.
func (a *Analysis) Ledger(graph *escape.Graph) *cost.Ledger {
	if a.ledgers[graph] == nil {
		a.ledgers[graph] = cost.Open(a.Program, graph)
	}
	return a.ledgers[graph]
}

// Cost returns what a site allocates.
func (a *Analysis) Cost(site escape.Site) cost.Cost { return a.Ledger(site.Graph).Of(site) }

// Namer names sites as the package's code would write them.
func (a *Analysis) Namer() cost.Namer { return cost.Namer(a.Pkg.Name()) }
