package fix_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/fix"
)

// In each package of the fixtures, fixed.go holds what gets a fix, and kept.go
// the look-alikes, each of which breaks one condition.
const fixtures = "../../testdata/src/fixes"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// advisor reports each finding as "message → advice".
func advisor() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "advisor", Doc: "report remedies", Requires: []*analysis.Analyzer{engine.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			a := pass.ResultOf[engine.Analyzer].(*engine.Result).Analysis
			for _, f := range fix.Findings(a, pass.ReadFile, func(escape.Site) bool { return false }) {
				d := analysis.Diagnostic{Pos: f.Pos, Message: f.Message + " → " + f.Advice}
				if f.Fix != nil {
					d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
				}
				pass.Report(d)
			}
			for _, failure := range a.Failures() {
				pass.Reportf(failure.Pos, "%s", failure.Message)
			}
			return nil, nil
		},
	}
}

// An edit of a kept.go fails too, as it has no golden file.
func TestFixesAndLookAlikes(t *testing.T) {
	t.Setenv("GOOS", "linux") // the expectations give sizes
	t.Setenv("GOARCH", "amd64")
	dir, err := filepath.Abs(fixtures)
	must(t, err)
	analysistest.RunWithSuggestedFixes(t, dir, advisor(),
		"./branch", "./part", "./index", "./clone", "./stringer", "./constant", "./buffer", "./old")
}

// fixed returns a copy of the fixtures in which the golden files are the source.
func fixed(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(fixtures)))
	goldens, err := filepath.Glob(filepath.Join(dir, "*", "*.golden"))
	must(t, err)
	for _, golden := range goldens {
		must(t, os.Rename(golden, strings.TrimSuffix(golden, ".golden")))
	}
	return dir
}

func goCommand(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command("go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s%s", args, err, output, &stderr)
	}
	return output
}

func TestFixesKeepResultsAndAllocateLess(t *testing.T) {
	t.Parallel()
	type outcome struct {
		Results       []string
		Allocs, Bytes int
	}
	run := func(dir string) (outcomes map[string]outcome) {
		must(t, json.Unmarshal(goCommand(t, dir, "run", "-buildvcs=false", "./witness"), &outcomes))
		return outcomes
	}
	before, after := run(fixtures), run(fixed(t))

	sources, err := filepath.Glob(filepath.Join(fixtures, "*", "fixed.go"))
	must(t, err)
	functions := 0
	for _, name := range sources {
		text, err := os.ReadFile(name)
		must(t, err)
		functions += strings.Count(string(text), "// want")
	}
	if len(before) != functions {
		t.Errorf("the witness runs %d of %d fixed functions", len(before), functions)
	}
	for name, was := range before {
		now := after[name]
		if !slices.Equal(was.Results, now.Results) {
			t.Errorf("%s: the results were %q and are %q", name, was.Results, now.Results)
		}
		if now.Allocs > was.Allocs || now.Bytes >= was.Bytes {
			t.Errorf("%s: it took %d allocations and %d B, and takes %d and %d B", name, was.Allocs, was.Bytes, now.Allocs, now.Bytes)
		}
	}
}

func TestFixedCodeSuitsTestsAndOtherBuilds(t *testing.T) {
	t.Parallel()
	goCommand(t, fixed(t), "vet", "-copylocks", "-tags=special", "./...")
}
