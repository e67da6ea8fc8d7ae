package engine_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/lower"
	"example.com/govet-escape/internal/summary"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/target"
)

// maxFactSize is about half as much again as the largest fact in std, that of net/http.
const maxFactSize = 128 << 10

// A lookup that finds nothing is among the run's errors.
func TestFactsAreSmallAndComplete(t *testing.T) {
	t.Parallel()
	config := driver.Config{Patterns: []string{"net/http/...", "go/types", "reflect", "crypto/tls"}, Env: []string{"CGO_ENABLED=0"}}
	sizes, result, err := survey.Collect(t.Context(), survey.Request{Run: driver.Run, Config: config}, func(_ *driver.Package, a *engine.Analysis) []int {
		a.GraphsOf(a.Own()...)
		return []int{a.Fact().Size()}
	})
	if err != nil || len(result.Errors) > 0 || len(sizes) < 10 {
		t.Fatal(err, result.Errors, sizes)
	}
	for pkg, size := range sizes {
		t.Log(pkg, size)
		if size[0] > maxFactSize {
			t.Errorf("the fact of %s has %d bytes", pkg, size[0])
		}
	}
}

type importer map[string]*types.Package

func (im importer) Import(path string) (*types.Package, error) { return im[path], nil }

// check type-checks a package of one file.
func check(tb testing.TB, source string, imports importer) engine.Input {
	tb.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "case.go", source, parser.ParseComments)
	if err != nil {
		tb.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
	}
	pkg, err := (&types.Config{Importer: imports}).Check(file.Name.Name, fset, []*ast.File{file}, info)
	if err != nil {
		tb.Fatal(err)
	}
	return engine.Input{
		Source: lower.Source{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, Info: info},
		Target: target.Target{GOOS: "linux", GOARCH: "amd64", Release: 26}, WordSize: 8,
	}
}

func moved(a *engine.Analysis) (names []string) {
	for _, remark := range a.Remarks() {
		if name, ok := strings.CutPrefix(remark.Text, "moved to heap: "); ok {
			names = append(names, name)
		}
	}
	return names
}

const (
	library = `package lib

type Reader interface{ Read(*int) int }
type plain struct{ next *plain }
type Box[T any] struct{ V T }

func (plain) Read(p *int) int          { return *p }
func New() Reader                      { return plain{} }
func Apply(f func(*int), p *int)       { func() { f(p) }() }
func (b *Box[T]) Get() T               { for range 2 { defer func() {}() }; return b.V }
//go:noinline
func Peek(p *int) int                  { return *p }
`
	user = `package user

import "lib"

func F() int {
	a, b, c, d := 1, 2, 3, 4
	lib.Apply(func(*int) {}, &a)
	return lib.New().Read(&b) + *(&lib.Box[*int]{&c}).Get() + lib.Peek(&d)
}
`
)

func TestAMissingFactIsNeverSilent(t *testing.T) {
	lib := check(t, library, nil)
	input := check(t, user, importer{"lib": lib.Pkg})
	without := engine.Analyse(input)
	if got := moved(without); len(got) != 4 || len(without.Failures()) != 4 {
		t.Errorf("without the fact, %v move and the failures are %v", got, without.Failures())
	}
	input.Imports = []*summary.Fact{engine.Analyse(lib).Fact()}
	with := engine.Analyse(input)
	if got := moved(with); len(got) > 0 || len(with.Failures()) > 0 {
		t.Errorf("with the fact, %v move and the failures are %v", got, with.Failures())
	}
}

func TestAPanicCostsOneFunction(t *testing.T) {
	input := check(t, `package p
func Broken(p *int) int { return *p }
func Caller() int       { assumed := 1; return Broken(&assumed) }
func Other() *int       { real, stays := 1, 2; _ = &stays; return &real }
`, nil)
	broken := input.Files[0].Decls[0].(*ast.FuncDecl)
	broken.Body.List = append([]ast.Stmt{&ast.BadStmt{}}, broken.Body.List...)
	a := engine.Analyse(input)
	if got := moved(a); !slices.Equal(got, []string{"assumed", "real"}) {
		t.Errorf("%v move", got)
	}
	if failures := a.Failures(); len(failures) != 1 || failures[0].Pos != broken.Name.Pos() || !strings.Contains(failures[0].Message, "Broken") {
		t.Errorf("the failures are %v", failures)
	}

	importing := check(t, "package q\nimport \"p\"\nfunc F() int { x := 1; return p.Broken(&x) }", importer{"p": input.Pkg})
	importing.Imports = []*summary.Fact{a.Fact()}
	if b := engine.Analyse(importing); len(moved(b)) != 1 || len(b.Failures()) != 1 {
		t.Errorf("in an importer, %v move and the failures are %v", moved(b), b.Failures())
	}
}

// Whatever a fact holds, using it must end, within bounded memory, and any panic
// must be one that the analyzer can recover from.
func FuzzFact(f *testing.F) {
	lib := check(f, library, nil)
	input := check(f, user, importer{"lib": lib.Pkg})
	sound, _ := engine.Analyse(lib).Fact().GobEncode()
	f.Add(sound)
	for i := 0; i < len(sound); i += 3 {
		damaged := slices.Clone(sound)
		damaged[i] ^= 1 << (i % 7)
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		fact := new(summary.Fact)
		if fact.GobDecode(data) != nil {
			return
		}
		if encoded, _ := fact.GobEncode(); !slices.Equal(encoded, data) {
			t.Error("decoding and encoding changed the fact")
		}
		defer func() {
			if problem := recover(); problem != nil && slices.Equal(data, sound) {
				t.Errorf("a sound fact caused a panic: %v", problem)
			}
		}()
		input := input
		input.Imports = []*summary.Fact{fact}
		a := engine.Analyse(input)
		a.Fact()
		a.Remarks()
	})
}
