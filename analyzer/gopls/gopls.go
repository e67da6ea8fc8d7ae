// Package gopls is the part of govet-escape that runs inside the language server
// that `govet-escape gopls` builds.
//
// Like the passes, it is compiled against the modules that gopls pins, so it
// may use no other module and only the API of x/tools that those versions have.
package gopls

import (
	"flag"
	"log"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/passes/heapescape"
	"example.com/govet-escape/passes/yieldloop"
)

// Start sets the passes' flags, which are named as on the command line, and
// returns the analyzers for gopls to run, by severity.
func Start(flags map[string]string) (hints, warnings []*analysis.Analyzer) {
	for _, a := range []*analysis.Analyzer{heapescape.Analyzer, yieldloop.Analyzer} {
		a.Flags.VisitAll(func(f *flag.Flag) {
			if value, ok := flags[a.Name+"."+f.Name]; ok {
				if err := f.Value.Set(value); err != nil {
					log.Fatalf("-%s.%s: %v", a.Name, f.Name, err)
				}
			}
		})
	}
	escapes, contracts := split(heapescape.Analyzer)
	return []*analysis.Analyzer{escapes}, []*analysis.Analyzer{contracts, yieldloop.Analyzer}
}

// split divides heapescape's findings between two analyzers, because gopls
// gives each analyzer one severity. They share one run, so that nothing is
// computed or reported twice, and an ignore directive is judged by all rules.
func split(whole *analysis.Analyzer) (escapes, contracts *analysis.Analyzer) {
	collect := &analysis.Analyzer{
		Name:             whole.Name + "findings",
		Doc:              whole.Doc,
		Requires:         whole.Requires,
		RunDespiteErrors: whole.RunDespiteErrors,
		ResultType:       reflect.TypeFor[[]analysis.Diagnostic](),
		Run: func(pass *analysis.Pass) (any, error) {
			var found []analysis.Diagnostic
			inner := *pass
			inner.Analyzer = whole
			inner.Report = func(d analysis.Diagnostic) { found = append(found, d) }
			_, err := whole.Run(&inner)
			return found, err
		},
	}
	part := func(name string, ofEscapes bool) *analysis.Analyzer {
		return &analysis.Analyzer{
			Name:             name,
			Doc:              whole.Doc,
			URL:              whole.URL,
			Requires:         []*analysis.Analyzer{collect},
			RunDespiteErrors: whole.RunDespiteErrors,
			Run: func(pass *analysis.Pass) (any, error) {
				for _, d := range pass.ResultOf[collect].([]analysis.Diagnostic) {
					if slices.Contains(rule.Escapes(), rule.Name(d.Category)) == ofEscapes {
						pass.Report(d)
					}
				}
				return nil, nil
			},
		}
	}
	return part(whole.Name, true), part("escapecontract", false)
}
