package engine

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/inline"
	"example.com/govet-escape/internal/lower"
	"example.com/govet-escape/internal/summary"
	"example.com/govet-escape/internal/target"
)

// Analyzer runs the engine as the default build does. It reports nothing, so a
// dependency yields only its fact.
var Analyzer = New(new(Options))

// Options make the engine predict another build than the default one.
type Options struct {
	// NoInline lists, between spaces, the import paths of the packages that are
	// built with -gcflags=-l. As with that flag, their dependencies are not.
	NoInline string
	// Verbose prices the listed packages' functions as -gcflags=-m=2 does, which
	// in a cycle of functions can differ from the real build.
	Verbose string
	// Exhaustive puts in facts what importers cannot call but the compiler
	// instantiates for them all the same. It changes no other verdict.
	Exhaustive bool
}

// New returns an analyzer whose result is a [*Result]. A run can hold only one.
// The options may change until the first package is analysed.
func New(options *Options) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:       "escapeengine",
		Doc:        "replay the compiler's inlining and escape analysis",
		Requires:   []*analysis.Analyzer{target.Analyzer},
		FactTypes:  []analysis.Fact{new(summary.Fact)},
		ResultType: reflect.TypeFor[*Result](),
		Run:        func(pass *analysis.Pass) (any, error) { return run(pass, options), nil },
	}
	// As flags, they are part of a host's cache keys.
	a.Flags.StringVar(&options.NoInline, "l", options.NoInline, "the `packages` built with -l")
	a.Flags.StringVar(&options.Verbose, "m2", options.Verbose, "the `packages` built with -m=2")
	a.Flags.BoolVar(&options.Exhaustive, "exhaustive", options.Exhaustive, "also export what importers cannot call")
	return a
}

// A Result is an Analysis, or else the reason why there is none.
type Result struct {
	Analysis *Analysis
	Problem  string
}

// run never fails, as hosts hide or cache an analyzer's errors. Importers of a
// package without a fact report the functions that they find no summary for.
func run(pass *analysis.Pass, options *Options) (result *Result) {
	defer func() {
		if problem := recover(); problem != nil {
			result = &Result{Problem: fmt.Sprint(problem)}
		}
	}()
	among := func(paths string) bool { return slices.Contains(strings.Fields(paths), pass.Pkg.Path()) }
	input := Input{
		Source:     lower.Source{Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo, ReadFile: pass.ReadFile},
		Target:     target.Of(pass),
		WordSize:   pass.TypesSizes.Sizeof(types.Typ[types.Uintptr]),
		Mode:       inline.Mode{Off: among(options.NoInline), Verbose: among(options.Verbose)},
		Exhaustive: options.Exhaustive,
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
