package driver

import (
	"encoding/gob"
	"flag"
	"io"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/target"
)

// A plan is the order in which analyzers run, each after what it requires.
type plan struct {
	forFacts    []*analysis.Analyzer // run on every package
	forFindings []*analysis.Analyzer // the rest, run on roots
	factTypes   []reflect.Type       // pointer types; the cache names them by index
}

func newPlan(analyzers []*analysis.Analyzer) (*plan, error) {
	if err := analysis.Validate(analyzers); err != nil {
		return nil, err
	}
	all := withRequired(nil, analyzers)
	bearers := slices.DeleteFunc(slices.Clone(all), func(a *analysis.Analyzer) bool { return len(a.FactTypes) == 0 })
	p := &plan{forFacts: withRequired(nil, bearers)}
	p.forFindings = slices.DeleteFunc(all, func(a *analysis.Analyzer) bool { return slices.Contains(p.forFacts, a) })
	for _, a := range bearers {
		for _, fact := range a.FactTypes {
			p.factTypes = append(p.factTypes, reflect.TypeOf(fact))
			if _, ok := fact.(selfEncoding); !ok {
				// gob numbers types as it first meets them. Meeting them in a
				// fixed order gives a fact the same bytes in every run.
				_ = gob.NewEncoder(io.Discard).Encode(fact) // a real fact's failure is reported
			}
		}
	}
	return p, nil
}

// withRequired appends to order each analyzer that it lacks, after what that
// requires. The target's analyzer is left out: the driver has its result from
// the go command, and stating it in a flag would be shared by concurrent runs.
func withRequired(order, analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	for _, a := range analyzers {
		if a != target.Analyzer && !slices.Contains(order, a) {
			order = append(withRequired(order, a.Requires), a)
		}
	}
	return order
}

// hashAnalyzers adds the names and settings of analyzers to h.
func hashAnalyzers(h *hasher, analyzers []*analysis.Analyzer) {
	for _, a := range analyzers {
		h.text("analyzer", a.Name)
		a.Flags.VisitAll(func(f *flag.Flag) { h.text(f.Name, f.Value.String()) })
	}
}
