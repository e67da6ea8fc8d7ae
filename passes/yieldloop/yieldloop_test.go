package yieldloop_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"example.com/govet-escape/internal/busy/catalog"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/passes/yieldloop"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withRules returns an analyzer whose messages start with their rules, so that
// a "want" comment can name one.
func withRules(t *testing.T) *analysis.Analyzer {
	a := yieldloop.New(yieldloop.Config{})
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		report := pass.Report
		pass.Report = func(d analysis.Diagnostic) {
			at := pass.Fset.Position(d.Pos)
			if slices.ContainsFunc(d.Related, func(r analysis.RelatedInformation) bool { return !r.Pos.IsValid() }) {
				t.Errorf("%s: a related entry has no position", at)
			}
			pinned := strings.Contains(d.Message, "procPin")
			if pinned && strings.Contains(d.Message, "Gosched") || len(d.SuggestedFixes) > 0 && (pinned || pass.Pkg.Name() == "advice") {
				t.Errorf("%s: suggests a change that is not safe", at)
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
	must(t, err)
	return dir
}

// module writes a module, in which each source is a package of the given name.
func module(t testing.TB, sources map[string]string) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example\n\ngo 1.26\n"), 0o666))
	for name, source := range sources {
		must(t, os.Mkdir(filepath.Join(dir, name), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name, "example.go"), []byte(source), 0o666))
	}
	return dir
}

func load(t testing.TB, dir string, env ...string) []*packages.Package {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: dir, Env: append(os.Environ(), env...)}, "./...")
	must(t, err)
	if packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the packages do not compile")
	}
	return pkgs
}

func analyse(t testing.TB, a *analysis.Analyzer, pkgs []*packages.Package) []*checker.Action {
	graph, err := checker.Analyze([]*analysis.Analyzer{a}, pkgs, &checker.Options{SanityCheck: true})
	must(t, err)
	for _, root := range graph.Roots {
		must(t, root.Err)
	}
	return graph.Roots
}

func rules(action *checker.Action) string {
	var names []string
	for _, d := range action.Diagnostics {
		names = append(names, d.Category)
	}
	return strings.Join(names, " ")
}

func TestLoops(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t, "loops"), withRules(t), "./...")
}

func TestHelpExamples(t *testing.T) {
	t.Parallel()
	sources := map[string]string{}
	for _, name := range rule.Loops() {
		doc, _ := rule.Help(name)
		sources[string(name)], sources[string(name)+"-after"] = doc.Before, doc.After
	}
	pkgs := load(t, module(t, sources))
	disabled := analyse(t, yieldloop.New(yieldloop.Config{Disable: []string{"lock-spin"}}), pkgs)
	for i, root := range analyse(t, yieldloop.Analyzer, pkgs) {
		want := filepath.Base(root.Package.PkgPath)
		if strings.HasSuffix(want, "-after") {
			want = ""
		}
		if got := rules(root); got != want {
			t.Errorf("%s: got rules %q, want %q", root.Package, got, want)
		}
		if got, want := rules(disabled[i]), strings.TrimPrefix(want, "lock-spin"); got != want {
			t.Errorf("%s without lock-spin: got rules %q, want %q", root.Package, got, want)
		}
	}
}

func TestTargetsWithoutPreemption(t *testing.T) {
	t.Parallel()
	dir := module(t, map[string]string{"p": "package p\nimport _ \"runtime\"\nfunc f() { for {} }"})
	for _, platform := range []string{"js/wasm", "plan9/amd64", "windows/arm64"} {
		goos, goarch, _ := strings.Cut(platform, "/")
		message := analyse(t, yieldloop.Analyzer, load(t, dir, "GOOS="+goos, "GOARCH="+goarch))[0].Diagnostics[0].Message
		if strings.Contains(message, "can hang the program, as nothing preempts it on "+platform) == (goos == "windows") {
			t.Errorf("%s: %s", platform, message)
		}
	}
}

func TestCgoFile(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("cgo needs a C compiler")
	}
	const source = "package p\n// int flag;\n// static int ready(void) { return 0; }\nimport \"C\"\nfunc f() {\nfor C.ready() == 0 {}\nfor C.flag == 0 {}\n}"
	root := analyse(t, yieldloop.Analyzer, load(t, module(t, map[string]string{"p": source}), "CGO_ENABLED=1"))[0]
	if rules(root) != "plain-flag" {
		t.Fatalf("got rules %q", rules(root))
	}
	d := root.Diagnostics[0]
	if at := root.Package.Fset.Position(d.Pos); filepath.Base(at.Filename) != "example.go" || at.Line != 7 || !strings.Contains(d.Message, "until C.flag changes") {
		t.Errorf("%s: %s", at, d.Message)
	}
}

func TestPanicIsReportedForItsFunctionAlone(t *testing.T) {
	pkgs := load(t, module(t, map[string]string{"p": "package p\nvar a, b bool\nfunc f() { for !a {} }\nfunc g() { for !b {} }"}))
	// go/ssa panics on an identifier that refers to nothing.
	for name, object := range pkgs[0].TypesInfo.Uses {
		if _, ok := object.(*types.Var); ok && name.Name == "a" {
			delete(pkgs[0].TypesInfo.Uses, name)
		}
	}
	if got := rules(analyse(t, yieldloop.Analyzer, pkgs)[0]); got != "internal plain-flag" {
		t.Errorf("got rules %q", got)
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	const source = `package p

import ("runtime"; "sync/atomic")

func open(b *atomic.Bool) bool { return b.Load() }

func f(b *atomic.Bool, n *atomic.Int64, all []int) {
	for !open(b) { //escape:ignore atomic-poll it is still explained
	}
	for !open(b) {
		runtime.Gosched()
	}
	for old := n.Load(); !n.CompareAndSwap(old, 1); old = n.Load() {
	}
	for i := 0; i < 9 && !b.Load(); i++ {
	}
	for range all {
	}
}
`
	root := analyse(t, yieldloop.Analyzer, load(t, module(t, map[string]string{"p": source})))[0]
	file := root.Package.Fset.File(root.Package.Syntax[0].Pos())
	for line, want := range map[int]string{
		5:  "",
		8:  "8 atomic-poll; 8 calls open, which returns without yielding; 5 loads b, which has not changed; 8 the loop goes round again, and takes the same path",
		11: "10 ; 11 runtime.Gosched yields",
		13: "13 ; 13 the compare-and-swap expects the value just read, so it fails only when another goroutine has made progress",
		15: "15 ; 15 i changes on every trip, which is progress",
		17: "17 ; 17 each trip takes the next element of the range",
		99: "",
	} {
		var got []string
		for _, e := range root.Result.(*yieldloop.Result).Explain(file, line) {
			got = append(got, fmt.Sprint(file.Line(e.Pos), " ", e.Rule))
			for _, step := range e.Steps {
				got = append(got, fmt.Sprint(file.Line(step.Pos), " ", step.Message))
			}
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("line %d:\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestFactsAreDeterministic(t *testing.T) {
	t.Parallel()
	facts := func() (encoded []byte) {
		// Loading again gives every file other positions.
		for _, root := range analyse(t, catalog.Analyzer, load(t, filepath.Join(fixtures(t, "loops"), "variations", "facade"))) {
			for _, fact := range root.AllPackageFacts() {
				if fact.Package == root.Package.Types {
					var err error
					encoded, err = json.Marshal(fact.Fact)
					must(t, err)
				}
			}
		}
		return encoded
	}
	if first, second := facts(), facts(); !bytes.Contains(first, []byte("Queue.TryPop")) || !bytes.Equal(first, second) {
		t.Errorf("the facts differ, or lack the methods of the exposed type:\n%s\n%s", first, second)
	}
}

// large returns sources that have about n statements and one busy loop each.
func large(n int) map[string]string {
	function := func(before, statement, after string) string {
		var body strings.Builder
		for i := range n {
			body.WriteString(strings.ReplaceAll(statement, "#", fmt.Sprint(i)) + "\n")
		}
		return "package p\nimport \"sync/atomic\"\nvar work func()\nfunc f(x int, v *atomic.Int64, flags []atomic.Bool) int {\n" +
			before + "\n" + body.String() + after + "\nreturn x\n}"
	}
	return map[string]string{
		"working":  function("for v.Load() == 0 {", "if flags[#].Load() { work() }", "}"),
		"counting": function("for v.Load() == 0 {", "if flags[#].Load() { x++ }", "}"),
		"straight": function("", "x = x*3 + #", "for v.Load() != int64(x) {}"),
		"loops":    function("", "for v.Load() == # { work() }", "for v.Load() != 0 {}"),
	}
}

// Following every path of these loops would never end.
func TestManyBranches(t *testing.T) {
	t.Parallel()
	for _, root := range analyse(t, yieldloop.Analyzer, load(t, module(t, large(300)))) {
		if got := rules(root); got != "atomic-poll" {
			t.Errorf("%s: got rules %q", root.Package, got)
		}
	}
}

func TestHugeFunctionIsRefusedOnlyForALoopThatMayWait(t *testing.T) {
	t.Parallel()
	function := "package p\nfunc f(x int, c chan int) int {\n" + strings.Repeat("if x > 3 { x-- }\n", 20001)
	dir := module(t, map[string]string{
		"waits":  function + "for len(c) > 0 {}\nreturn x }",
		"counts": function + "for i := 0; i < x; i++ { c <- i }\nreturn x }",
	})
	for _, root := range analyse(t, yieldloop.Analyzer, load(t, dir)) {
		if got, want := rules(root), map[string]string{"waits": "internal"}[filepath.Base(root.Package.PkgPath)]; got != want {
			t.Errorf("%s: got rules %q, want %q", root.Package, got, want)
		}
	}
}

// The time per statement should not grow with the size.
func BenchmarkLarge(b *testing.B) {
	for _, n := range []int{500, 5000, 19000} {
		for _, pkg := range load(b, module(b, large(n))) {
			b.Run(fmt.Sprintf("%s/%d", filepath.Base(pkg.PkgPath), n), func(b *testing.B) {
				for b.Loop() {
					analyse(b, yieldloop.Analyzer, []*packages.Package{pkg})
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/statement")
			})
		}
	}
}

// BenchmarkCorpus times the facts of all packages and the findings of the named ones.
func BenchmarkCorpus(b *testing.B) {
	const dir = "../../internal/bench/testdata/corpus"
	patterns, err := os.ReadFile(filepath.Join(dir, "patterns"))
	must(b, err)
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: dir}, strings.Fields(string(patterns))...)
	must(b, err)
	spent := map[*analysis.Analyzer]time.Duration{}
	for b.Loop() {
		graph, err := checker.Analyze([]*analysis.Analyzer{yieldloop.Analyzer}, pkgs, &checker.Options{Sequential: true})
		must(b, err)
		for action := range graph.All() {
			must(b, action.Err)
			spent[action.Analyzer] += action.Duration
		}
	}
	b.ReportMetric(spent[catalog.Analyzer].Seconds()/float64(b.N), "facts-s/op")
	b.ReportMetric(spent[yieldloop.Analyzer].Seconds()/float64(b.N), "findings-s/op")
}
