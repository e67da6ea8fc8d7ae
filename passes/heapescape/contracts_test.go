package heapescape_test

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/passes/heapescape"
)

// withReport returns an analyzer whose diagnostics go through intercept.
func withReport(intercept func(*analysis.Pass, analysis.Diagnostic, func(analysis.Diagnostic))) *analysis.Analyzer {
	a := heapescape.New(heapescape.Config{})
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		report := pass.Report
		pass.Report = func(d analysis.Diagnostic) { intercept(pass, d, report) }
		return run(pass)
	}
	return a
}

func nameRule(_ *analysis.Pass, d analysis.Diagnostic, report func(analysis.Diagnostic)) {
	if d.Message = d.Category + ": " + d.Message; d.Category != string(rule.Avoidable) {
		report(d)
	}
}

func TestContracts(t *testing.T) {
	t.Setenv("GOARCH", "amd64") // for the sizes
	dir, err := filepath.Abs("../../testdata/src/contracts")
	if err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, dir, withReport(nameRule), "./...")
}

func TestContractExamplesInHelp(t *testing.T) {
	files := map[string]string{}
	for _, name := range rule.Contracts() {
		doc, _ := rule.Help(name)
		files["before/"+string(name)+"/x.go"], files["after/"+string(name)+"/x.go"] = doc.Before, doc.After
	}
	dir, cleanup, err := analysistest.WriteFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	defer cleanup()
	found := make(chan string, 100)
	analysistest.Run(t, dir, withReport(func(pass *analysis.Pass, d analysis.Diagnostic, _ func(analysis.Diagnostic)) {
		if path := pass.Pkg.Path(); filepath.Base(path) == d.Category || filepath.Dir(path) == "after" {
			found <- path
		}
	}), "before/...", "after/...")
	close(found)
	var got []string
	for path := range found {
		got = append(got, path)
	}
	slices.Sort(got)
	if want := []string{"before/directive", "before/noalloc", "before/noleak", "before/stack"}; !slices.Equal(got, want) {
		t.Errorf("findings in %v, want one in each of %v", got, want)
	}
}

func TestContractsOnCodeThatWasNotAnalysed(t *testing.T) {
	dir, cleanup, err := analysistest.WriteFiles(map[string]string{"p/p.go": `package p

//escape:noalloc // want "directive: //escape:noalloc is not checked"
//escape:noleak p // want "directive: //escape:noleak is not checked"
//go:noinline
func failed(p *int) {
	//escape:stack // want "directive: //escape:stack is not checked"
	x := 1
	*p = x
}

//escape:noalloc
func caller() { failed(nil) } // want "noalloc: .* it calls failed, where the body was not analysed"
`})
	if err != nil {
		t.Fatal(err)
	}
	defer cleanup()
	a := withReport(nameRule)
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		pass.ResultOf[engine.Analyzer].(*engine.Result).Analysis.Lowered.Funcs[0].Failed = true
		return run(pass)
	}
	analysistest.Run(t, dir, a, "p")
}
