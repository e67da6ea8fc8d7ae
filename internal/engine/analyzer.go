package engine

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/lower"
	"example.com/govet-escape/internal/summary"
	"example.com/govet-escape/internal/target"
)

// Analyzer runs the engine as the default build does. It reports nothing, so a
// dependency yields only its fact.
var Analyzer = New()

// NoInlineFlag names the flag that lists, between spaces, the import paths of
// the packages to analyse without inlining. Like -gcflags=-l, it should leave
// out their dependencies.
const NoInlineFlag = "l"

// ExhaustiveFlag names the flag that sets [Input.Exhaustive].
const ExhaustiveFlag = "exhaustive"

// New returns an analyzer whose result is a [*Result]. A run can hold only one.
func New() *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:       "escapeengine",
		Doc:        "replay the compiler's inlining and escape analysis",
		Requires:   []*analysis.Analyzer{target.Analyzer},
		FactTypes:  []analysis.Fact{new(summary.Fact)},
		ResultType: reflect.TypeFor[*Result](),
	}
	noInline := a.Flags.String(NoInlineFlag, "", "the `packages` in which inlining is off")
	exhaustive := a.Flags.Bool(ExhaustiveFlag, false, "also export what importers cannot call")
	a.Run = func(pass *analysis.Pass) (any, error) {
		return run(pass, slices.Contains(strings.Fields(*noInline), pass.Pkg.Path()), *exhaustive), nil
	}
	return a
}

// A Result is an Analysis, or else the reason why there is none.
type Result struct {
	Analysis *Analysis
	Problem  string
}

// run never fails, as hosts hide or cache an analyzer's errors. Importers of a
// package without a fact report the functions that they find no summary for.
func run(pass *analysis.Pass, noInline, exhaustive bool) (result *Result) {
	defer func() {
		if problem := recover(); problem != nil {
			result = &Result{Problem: fmt.Sprint(problem)}
		}
	}()
	input := Input{
		Source:   lower.Source{Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo, ReadFile: pass.ReadFile},
		Target:   target.Of(pass),
		WordSize: pass.TypesSizes.Sizeof(types.Typ[types.Uintptr]),
		NoInline: noInline, Exhaustive: exhaustive,
	}
	if pass.Pkg == types.Unsafe {
		input.Files = nil // some hosts load its documentation
		return &Result{Analysis: Analyse(input)}
	}
	for _, imported := range pass.Pkg.Imports() {
		if fact := new(summary.Fact); pass.ImportPackageFact(imported, fact) {
			input.Imports = append(input.Imports, fact)
		}
	}
	a := Analyse(input)
	pass.ExportPackageFact(a.Fact())
	return &Result{Analysis: a}
}
