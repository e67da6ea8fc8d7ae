package driver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/passes/copylock"
	"golang.org/x/tools/go/analysis/passes/lostcancel"
	"golang.org/x/tools/go/analysis/passes/printf"
	"golang.org/x/tools/go/packages"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/target"
)

func TestFindingIsPlainData(t *testing.T) {
	p := newProject(t, chain)
	p.Patterns = []string{"./app"}
	file, content := p.path("app/app.go"), p.read("app/app.go")
	at := func(column int) finding.Position { return finding.Position{File: file, Line: 5, Column: column} }
	start := strings.Index(content, "CheckApp")
	want := []finding.Finding{{
		Analyzer: "weigher", Rule: "weight", Message: "CheckApp weighs 111",
		Pos: at(6), End: at(14), Package: "m/app", Declaration: "CheckApp",
		Related: []finding.Step{{Pos: at(49), Message: "ends here"}},
		Fixes: []finding.Fix{{Message: "rename", Edits: []finding.Edit{
			{File: file, FileHash: sha256.Sum256([]byte(content)), Start: start, End: start + len("CheckApp"), NewText: "Checked"},
		}}},
	}}
	for _, cache := range []string{"cold", "warm"} {
		if got := p.run().Findings; !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", cache, got, want)
		}
	}
}

func TestDependenciesYieldOnlyFacts(t *testing.T) {
	p := newProject(t, chain, "-- leaf/trap.go --\npackage leaf\nfunc PanicInFindings() {}")
	p.Patterns = []string{"./app"}
	p.expect(appFinding)
}

func TestVisitGetsEveryRoot(t *testing.T) {
	p := newProject(t, chain)
	p.Patterns = []string{"./app"}
	p.expect(appFinding)

	var visited []*Package
	p.Visit = func(pkg *Package) error { visited = append(visited, pkg); return nil }
	same(t, "analysed", p.expect(appFinding).Analysed, "m/app")
	if len(visited) != 1 {
		t.Fatalf("%d packages visited", len(visited))
	}
	pkg := visited[0]
	decl := pkg.Files[0].Decls[1].(*ast.FuncDecl)
	weight := pkg.Results[p.Analyzers[0].Requires[0]].(map[*ast.FuncDecl]int)[decl]
	if pkg.Info.Defs[decl.Name] != pkg.Types.Scope().Lookup("CheckApp") || weight != 111 || len(pkg.Findings) != 1 {
		t.Errorf("weight %d in %+v", weight, pkg)
	}

	refusal := errors.New("no")
	p.Visit = func(*Package) error { return refusal }
	if _, err := Run(t.Context(), p.Config); !errors.Is(err, refusal) {
		t.Errorf("error = %v", err)
	}
}

func TestOverlay(t *testing.T) {
	p := newProject(t, chain, "-- leaf/gone.go --\npackage leaf\nfunc CheckGone() {}")
	p.Overlay = map[string][]byte{
		p.path("leaf/leaf.go"): []byte(strings.Replace(p.read("leaf/leaf.go"), "return 1 ", "return 2 ", 1)),
		p.path("leaf/gone.go"): nil,
		p.path("new/new.go"):   []byte("package new\nimport \"m/mid\"\nfunc CheckNew() { mid.Mid() }"),
	}
	p.expect("app/app.go:5:6: CheckApp weighs 112", leafFinding, "new/new.go:3:6: CheckNew weighs 12")
	p.Overlay = nil
	p.expect(appFinding, "leaf/gone.go:2:6: CheckGone weighs 0", leafFinding)
}

func TestTargetIsTheGoCommands(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule m\n-- a.go --\npackage a")
	p.Analyzers = []*analysis.Analyzer{{
		Name: "where", Doc: "report the target", Requires: []*analysis.Analyzer{target.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			pass.Reportf(pass.Files[0].Package, "%s/%s %s", target.Of(pass).GOOS, target.Of(pass).GOARCH, pass.Pkg.GoVersion())
			return nil, nil
		},
	}}
	p.Env = append(p.Env, "GOOS=windows", "GOARCH=arm64")
	p.expect("a.go:1:1: windows/arm64 go1.16")
	p.Env = append(p.Env, "GOOS=darwin")
	p.expect("a.go:1:1: darwin/arm64 go1.16")
}

func TestProgressAndInterrupt(t *testing.T) {
	p := newProject(t, chain)
	var steps []string
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	started := make(chan struct{})
	p.Visit = func(pkg *Package) error {
		if pkg.ID == "m/leaf" {
			cancel()
			close(started)
		}
		<-started
		return nil
	}
	if result, err := Run(ctx, p.Config); result != nil || !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted run gave %v, %v", result, err)
	}

	p.Visit = nil
	p.Progress = func(done, total int) { steps = append(steps, fmt.Sprintf("%d/%d", done, total)) }
	p.expect(appFinding, leafFinding)
	same(t, "progress", steps, "1/3", "2/3", "3/3")
}

// Analyzers written for other hosts use object facts, types with unexported
// parts, and the standard library.
func TestAgreesWithTheReferenceChecker(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module m
go 1.26
-- log/log.go --
package log

import ("fmt"; "sync")

type Logger[T any] struct{ mu sync.Mutex; last T }

func (*Logger[T]) Printf(format string, args ...any) { fmt.Printf(format, args...) }
func Stop() { panic(0) }
-- mid/mid.go --
package mid

import "m/log"

var Default log.Logger[int]

func Die() { log.Stop() }
-- app/app.go --
package app

import ("context"; "m/mid")

func F(c bool) {
	mid.Default.Printf("%d", "text")
	copied := mid.Default
	_ = &copied
	_, cancel := context.WithCancel(context.Background())
	if c { mid.Die(); return }
	cancel()
	_, lost := context.WithCancel(context.Background())
	if c { lost() }
}
`)
	p.Analyzers = []*analysis.Analyzer{printf.Analyzer, copylock.Analyzer, lostcancel.Analyzer}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: p.Dir, Env: append(os.Environ(), p.Env...)}, "./...")
	p.must(err)
	graph, err := checker.Analyze(p.Analyzers, loaded, nil)
	p.must(err)
	var reference Result
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			reference.Findings = append(reference.Findings, finding.Finding{Pos: plain(action.Package.Fset.Position(d.Pos)), Message: d.Message})
		}
	}
	slices.SortFunc(reference.Findings, finding.Compare)
	if len(reference.Findings) != 4 {
		t.Fatalf("the reference found %q", p.findings(&reference))
	}
	p.expect(p.findings(&reference)...)
	p.write("app/app.go", p.read("app/app.go")+"// edited\n")
	same(t, "analysed", p.expect(p.findings(&reference)...).Analysed, "m/app")
}

func TestAllFacts(t *testing.T) {
	p := newProject(t, chain)
	p.Patterns = []string{"./app"}
	facts := p.Analyzers[0].Requires[0]
	weigh := facts.Run
	var seen sync.Map
	facts.Run = func(pass *analysis.Pass) (any, error) {
		result, err := weigh(pass)
		var names []string
		for _, fact := range pass.AllPackageFacts() {
			names = append(names, fact.Package.Path())
		}
		for _, fact := range pass.AllObjectFacts() {
			names = append(names, fact.Object.Name())
		}
		seen.Store(pass.Pkg.Path(), names)
		return result, err
	}
	p.run()
	names, _ := seen.Load("m/app")
	same(t, "facts", names.([]string), "m/mid", "m/app", "Method")
}

func TestDeclarationAt(t *testing.T) {
	const source = `package p

// about F
func F() { _ = func() { inF() } }

// between

func (t *T[K, V]) M() { inM() }

var (
	a, b = 1, inA
	c    = inC
)

type S struct{ inS int }
`
	file, err := parser.ParseFile(token.NewFileSet(), "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"package": "", "about F": "F", "inF": "F", "between": "", "inM": "T.M", "inA": "a", "inC": "c", "inS": "S",
	} {
		if got := declarationAt([]*ast.File{file}, file.FileStart+token.Pos(strings.Index(source, text))); got != want {
			t.Errorf("at %q: got %q, want %q", text, got, want)
		}
	}
}
