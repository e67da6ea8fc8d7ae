package yieldloop_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"example.com/govet-escape/passes/yieldloop"
)

// withRules returns an analyzer whose messages start with their rules, so that
// a "want" comment can name one.
func withRules(t *testing.T, config yieldloop.Config) *analysis.Analyzer {
	a := yieldloop.New(config)
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		report := pass.Report
		pass.Report = func(d analysis.Diagnostic) {
			for _, related := range d.Related {
				if !related.Pos.IsValid() {
					t.Errorf("%s: %q has no position", pass.Fset.Position(d.Pos), related.Message)
				}
			}
			d.Message = d.Category + ": " + d.Message
			report(d)
		}
		return run(pass)
	}
	return a
}

func fixtures(t *testing.T, module string) string {
	dir, err := filepath.Abs("../../testdata/src/" + module)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLoops(t *testing.T) {
	analysistest.Run(t, fixtures(t, "loops"), withRules(t, yieldloop.Config{}), "./...")
}
