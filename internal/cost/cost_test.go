package cost_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/passes/heapescape"
)

// inputs lie on both sides of every threshold.
func inputs() []int { return []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 29, 30, 32, 33, 255, 256, 1000} }

// A sample is an exported function of the fixtures, and what running it showed.
type sample struct {
	pkg, name, comment string

	Allocs []float64 // for each input
	Bytes  uint64    // for the last
}

func (s *sample) String() string { return s.pkg + "." + s.name }

// firstAllocating returns the least input that allocates, or -1.
func (s *sample) firstAllocating() int {
	if i := slices.IndexFunc(s.Allocs, func(n float64) bool { return n > 0 }); i >= 0 {
		return inputs()[i]
	}
	return -1
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// annotate returns a package's samples, and marks each //escape:noalloc.
func annotate(t *testing.T, dir, pkg string) (samples []*sample) {
	name := filepath.Join(dir, pkg, pkg+".go")
	source, err := os.ReadFile(name)
	must(t, err)
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, 0)
	must(t, err)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.IsExported() {
			rest, _, _ := strings.Cut(string(source[fset.Position(fn.End()).Offset:]), "\n")
			samples = append(samples, &sample{pkg: pkg, name: fn.Name.Name, comment: strings.Trim(rest, "/ \r")})
		}
	}
	must(t, os.WriteFile(name, regexp.MustCompile(`(?m)^func [A-Z]`).ReplaceAll(source, []byte("//escape:noalloc\n$0")), 0o600))
	return samples
}

const measuringProgram = `package main

import ("encoding/json"; "os"; "runtime"; "testing"; "costs/calls"; "costs/sites")

func main() {
	runtime.GOMAXPROCS(1)
	for _, f := range []func(int){%s} {
		var result struct { Allocs []float64; Bytes uint64 }
		for _, n := range %#v {
			result.Allocs = append(result.Allocs, testing.AllocsPerRun(20, func() { f(n) }))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 64 { f(1000) }
		runtime.ReadMemStats(&after)
		result.Bytes = (after.TotalAlloc - before.TotalAlloc) / 64
		json.NewEncoder(os.Stdout).Encode(result)
	}
}`

func measure(t *testing.T, dir string, samples []*sample) {
	names := make([]string, len(samples))
	for i, s := range samples {
		names[i] = s.String()
	}
	must(t, os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, measuringProgram, strings.Join(names, ","), inputs()), 0o600))
	run := exec.Command("go", "run", "-trimpath", ".")
	run.Dir, run.Stderr = dir, t.Output()
	output, err := run.Output()
	must(t, err)
	decoder := json.NewDecoder(strings.NewReader(string(output)))
	for _, s := range samples {
		must(t, decoder.Decode(s))
	}
}

func TestAgainstAllocsPerRun(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../testdata/src/costs")))
	sites, calls := annotate(t, dir, "sites"), annotate(t, dir, "calls")
	all := slices.Concat(sites, calls)
	measure(t, dir, all)
	t.Run("costs", func(t *testing.T) { checkCosts(t, dir, sites) })
	t.Run("noalloc", func(t *testing.T) { checkContracts(t, dir, all) })
}

func checkCosts(t *testing.T, dir string, samples []*sample) {
	sites, result, err := survey.Sites(t.Context(), survey.Request{Run: driver.Run, Config: driver.Config{Dir: dir, Patterns: []string{"./sites"}}})
	if must(t, err); len(result.Errors) > 0 || len(samples) < 100 {
		t.Fatal(len(samples), "samples;", result.Errors)
	}
	costs := map[string][]cost.Cost{}
	for _, site := range sites {
		if site.Cost.Class != cost.Free {
			costs[site.Function] = append(costs[site.Function], site.Cost)
		}
	}
	for _, s := range samples {
		want, threshold, _ := strings.Cut(s.comment, "; ")
		var dearest cost.Cost
		for _, c := range costs[s.name] {
			if c.Class >= dearest.Class {
				dearest = c
			}
		}
		first := map[cost.Class]string{cost.Free: "never", cost.Always: "0", cost.Conditional: threshold}[dearest.Class]
		measured := strings.Replace(strconv.Itoa(s.firstAllocating()), "-1", "never", 1)
		if dearest.String() != want || first != measured || dearest.Class == cost.Always && slices.Contains(s.Allocs, 0) {
			t.Errorf("%s %s, want %q; it first allocates for n = %s: %v", s, dearest, s.comment, measured, s.Allocs)
		}
		// The allocator rounds up, and packs objects under 16 B together.
		if size := uint64(dearest.Bytes); len(costs[s.name]) == 1 && size >= 16 && (s.Bytes < size || s.Bytes > size+size/4) {
			t.Errorf("%s %s, but takes %d B", s, dearest, s.Bytes)
		}
	}
	t.Logf("%d functions", len(samples))
}

func checkContracts(t *testing.T, dir string, samples []*sample) {
	result, err := driver.Run(t.Context(), driver.Config{
		Analyzers: []*analysis.Analyzer{heapescape.Analyzer}, Dir: dir, Patterns: []string{"./sites", "./calls"},
	})
	if must(t, err); len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	broken := map[string]string{}
	for _, f := range result.Findings {
		switch name := filepath.Base(f.Package) + "." + f.Declaration; rule.Name(f.Rule) {
		case rule.NoAlloc:
			broken[name] = cmp.Or(broken[name], f.Message)
		case rule.Directive, rule.Internal:
			t.Error(f.Message)
		}
	}
	clean, unproved := 0, 0
	for _, s := range samples {
		allocates, message := s.firstAllocating() >= 0, broken[s.String()]
		excused := strings.HasSuffix(s.name, "Unproved") || strings.HasSuffix(s.comment, "; never")
		if (allocates || excused) != (message != "") || allocates && excused {
			t.Errorf("%s allocates %v, and its finding is %q", s, s.Allocs, message)
		}
		if !allocates {
			if clean++; message != "" {
				unproved++
			}
		}
	}
	if t.Logf("%d functions, %d clean, of which %d fail", len(samples), clean, unproved); unproved*20 > clean {
		t.Error("over 5% of the clean functions fail")
	}
}
