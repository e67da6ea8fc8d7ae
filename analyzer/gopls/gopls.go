// Package gopls is the part of govet-escape that runs inside the language server
// that `govet-escape gopls` builds.
//
// Like the passes, it is compiled against the modules that gopls pins, so it
// may use no other module and only the API of x/tools that those versions have.
package gopls

import (
	"cmp"
	"flag"
	"log"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/target"
	"example.com/govet-escape/internal/toolchain"
	"example.com/govet-escape/passes/heapescape"
	"example.com/govet-escape/passes/yieldloop"
)

// Start sets the passes' flags, which are named as on the command line, and
// returns the analyzers for gopls to run, by severity.
func Start(flags map[string]string) (hints, warnings []*analysis.Analyzer) {
	for _, a := range []*analysis.Analyzer{heapescape.Analyzer, yieldloop.Analyzer} {
		// gopls sends the URL to the editor, and makes a relative one if there is none.
		a.URL = cmp.Or(a.URL, "https://pkg.go.dev/example.com/govet-escape/passes/"+a.Name)
		a.Flags.VisitAll(func(f *flag.Flag) {
			if value, ok := flags[a.Name+"."+f.Name]; ok {
				if err := f.Value.Set(value); err != nil {
					log.Fatalf("-%s.%s: %v", a.Name, f.Name, err)
				}
			}
		})
	}
	escapes, contracts := split(heapescape.Analyzer)
	warnings = []*analysis.Analyzer{contracts, yieldloop.Analyzer}
	// gopls reports a go command that fails.
	out, _ := exec.Command("go", "env", "GOVERSION").Output()
	if goversion := strings.TrimSpace(string(out)); toolchain.Check(goversion) != nil {
		warnings = append(warnings, outdated(goversion))
	}
	return []*analysis.Analyzer{escapes}, warnings
}

// Release returns the minor version in a Go version, or 0.
func Release(goversion string) int {
	t, _ := target.New(runtime.GOOS, runtime.GOARCH, goversion)
	return t.Release
}

// outdated returns an analyzer that explains the silence of the others, which
// do not run when this program cannot type-check the standard library.
func outdated(goversion string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:             "escapetoolchain",
		Doc:              "report that this gopls is built with too old a Go",
		RunDespiteErrors: true,
		Run: func(pass *analysis.Pass) (any, error) {
			for _, file := range pass.Files {
				pass.ReportRangef(file.Name, "findings are missing: this code is built with %s, which a gopls built with %s cannot read; run govet-escape gopls in this folder",
					goversion, runtime.Version())
			}
			return nil, nil
		},
	}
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
