package driver

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
	"golang.org/x/tools/txtar"
)

// weights is a package fact built like heapescape's: one self-contained string.
// A function's weight is the sum of the integer literals in its body and of the
// weights of its callees, so an edit to a body reaches indirect importers.
type weights struct{ text string }

func (*weights) AFact()                        {}
func (w *weights) GobEncode() ([]byte, error)  { return []byte(w.text), nil }
func (w *weights) GobDecode(data []byte) error { w.text = string(data); return nil }

// Digest ignores what follows "#", which importers never read.
func (w *weights) Digest() [sha256.Size]byte {
	read, _, _ := strings.Cut(w.text, "#")
	return sha256.Sum256([]byte(read))
}

func (w *weights) of(name string) int {
	_, rest, _ := strings.Cut(w.text, " "+name+"=")
	digits, _, _ := strings.Cut(rest, ";")
	weight, _ := strconv.Atoi(digits)
	return weight
}

// methodWeight is an object fact, which is needed from indirect imports too.
type methodWeight struct{ Weight int }

func (*methodWeight) AFact() {}

// newWeigher returns an analyzer that reports each function named Check... with
// its weight and the size of its result, and offers to rename it. It requires
// an analyzer with facts. Each has a flag.
func newWeigher() *analysis.Analyzer {
	facts := &analysis.Analyzer{
		Name:       "weigh",
		Doc:        "weigh functions",
		FactTypes:  []analysis.Fact{new(weights), new(methodWeight)},
		ResultType: reflect.TypeFor[map[*ast.FuncDecl]int](),
	}
	scale := facts.Flags.Int("scale", 1, "multiplies literals")
	facts.Run = func(pass *analysis.Pass) (any, error) { return weigh(pass, *scale), nil }

	a := &analysis.Analyzer{Name: "weigher", Doc: "report weights", Requires: []*analysis.Analyzer{facts}}
	verb := a.Flags.String("verb", "weighs", "words the message")
	a.Run = func(pass *analysis.Pass) (any, error) {
		for decl, weight := range pass.ResultOf[facts].(map[*ast.FuncDecl]int) {
			name := decl.Name
			if name.Name == "PanicInFindings" {
				panic("as asked")
			}
			if !strings.HasPrefix(name.Name, "Check") {
				continue
			}
			message := fmt.Sprintf("%s %s %d", name, *verb, weight)
			if results := pass.TypesInfo.Defs[name].(*types.Func).Signature().Results(); results.Len() > 0 {
				message += fmt.Sprintf(", returns %d B", pass.TypesSizes.Sizeof(results.At(0).Type()))
			}
			pass.Report(analysis.Diagnostic{
				Pos: name.Pos(), End: name.End(), Category: "weight", Message: message,
				Related: []analysis.RelatedInformation{{Pos: decl.Body.Rbrace, Message: "ends here"}},
				SuggestedFixes: []analysis.SuggestedFix{{
					Message:   "rename",
					TextEdits: []analysis.TextEdit{{Pos: name.Pos(), End: name.End(), NewText: []byte("Checked")}},
				}},
			})
		}
		return nil, nil
	}
	return a
}

func weigh(pass *analysis.Pass, scale int) map[*ast.FuncDecl]int {
	result, fact := map[*ast.FuncDecl]int{}, new(weights)
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil {
				continue
			}
			if decl.Name.Name == "PanicInFacts" {
				panic("as asked")
			}
			weight := 0
			for node := range ast.Preorder(decl.Body) {
				switch node := node.(type) {
				case *ast.BasicLit:
					if value := pass.TypesInfo.Types[node].Value; value != nil && value.Kind() == constant.Int {
						n, _ := constant.Int64Val(value)
						weight += scale * int(n)
					}
				case *ast.CallExpr:
					weight += calleeWeight(pass, typeutil.StaticCallee(pass.TypesInfo, node))
				}
			}
			result[decl] = weight
			if decl.Recv != nil {
				pass.ExportObjectFact(pass.TypesInfo.Defs[decl.Name], &methodWeight{weight})
			} else if decl.Name.IsExported() {
				fact.text += fmt.Sprintf(" %s=%d;", decl.Name, weight)
			}
		}
	}
	fact.text += fmt.Sprintf("# %d bytes", pass.Fset.Base())
	pass.ExportPackageFact(fact)
	return result
}

func calleeWeight(pass *analysis.Pass, callee *types.Func) int {
	var (
		method   methodWeight
		imported weights
	)
	switch {
	case callee == nil || callee.Pkg() == pass.Pkg:
		return 0
	case pass.ImportObjectFact(callee, &method):
		return method.Weight
	case pass.ImportPackageFact(callee.Pkg(), &imported):
		return imported.of(callee.Name())
	}
	return 0
}

// chain is a module in which app imports mid, which imports leaf.
const chain = `
-- go.mod --
module m
go 1.26
-- leaf/leaf.go --
package leaf

type T struct{ hidden [3]int32 }

func (T) Method() int { return 100 }

func Leaf() int { return 1 }

func CheckLeaf() { _ = 7 }
-- mid/mid.go --
package mid

import "m/leaf"

func Mid() int { return leaf.Leaf() + 10 }

func New() (t leaf.T) { return }
-- app/app.go --
package app

import "m/mid"

func CheckApp() { mid.Mid(); mid.New().Method() }
`

const (
	appFinding  = "app/app.go:5:6: CheckApp weighs 111"
	leafFinding = "leaf/leaf.go:9:6: CheckLeaf weighs 7"
)

// A project is files on disk and a configuration to analyse them with.
type project struct {
	t    *testing.T
	root string
	Config
}

// newProject writes the archives' files, later ones over earlier ones.
func newProject(t *testing.T, archives ...string) *project {
	t.Parallel()
	root := filepath.Join(t.TempDir(), "my projëct")
	p := &project{t, root, Config{
		Analyzers: []*analysis.Analyzer{newWeigher()},
		Dir:       root,
		Env:       []string{"GOFLAGS=", "GOPROXY=off", "GOWORK=auto"},
		Patterns:  []string{"./..."},
		CacheDir:  t.TempDir(),
	}}
	for _, archive := range archives {
		for _, file := range txtar.Parse([]byte(archive)).Files {
			p.write(file.Name, string(file.Data))
		}
	}
	return p
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.root, filepath.FromSlash(name)) }

func (p *project) read(name string) string {
	content, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(content)
}

func (p *project) write(name, content string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o666))
}

func (p *project) replace(name, old, replacement string) {
	p.t.Helper()
	if !strings.Contains(p.read(name), old) {
		p.t.Fatalf("%s lacks %q", name, old)
	}
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

func (p *project) run() *Result {
	p.t.Helper()
	result, err := Run(p.t.Context(), p.Config)
	p.must(err)
	return result
}

func (p *project) place(file string, line, column int) string {
	relative, _ := filepath.Rel(p.root, file)
	return fmt.Sprintf("%s:%d:%d", filepath.ToSlash(relative), line, column)
}

func (p *project) findings(result *Result) (lines []string) {
	for _, f := range result.Findings {
		lines = append(lines, p.place(f.Pos.File, f.Pos.Line, f.Pos.Column)+": "+f.Message)
	}
	return lines
}

// expect runs, and requires no errors and exactly the given findings.
func (p *project) expect(findings ...string) *Result {
	p.t.Helper()
	result := p.run()
	if len(result.Errors) > 0 {
		p.t.Fatalf("errors: %v", result.Errors)
	}
	same(p.t, "findings", p.findings(result), findings...)
	return result
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
