// Package survey runs the engine on packages through the driver, for the
// commands that want its verdicts rather than the passes' findings.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/oracle"
)

// A Runner is driver.Run, or something that wraps it.
type Runner func(context.Context, driver.Config) (*driver.Result, error)

// A Request says what to survey.
type Request struct {
	Run      Runner
	Config   driver.Config // its Analyzers run after the engine; its Visit is not used
	NoInline bool

	exhaustive, verbose bool // see engine.Options
}

// Collect calls extract for each root package, concurrently, and returns what it
// gave by import path. What the engine could not analyse is among the result's
// errors.
func Collect[T any](ctx context.Context, r Request, extract func(*driver.Package, *engine.Analysis) []T) (map[string][]T, *driver.Result, error) {
	var (
		options   = engine.Options{Exhaustive: r.exhaustive}
		analyzer  = engine.New(&options)
		mu        sync.Mutex
		collected = map[string][]T{}
		failures  []driver.Error
	)
	r.Config.Analyzers = append([]*analysis.Analyzer{analyzer}, r.Config.Analyzers...)
	r.Config.Loaded = func(roots []string) {
		if r.NoInline {
			options.NoInline = strings.Join(roots, " ")
		}
		if r.verbose {
			options.Verbose = strings.Join(roots, " ")
		}
	}
	r.Config.Visit = func(pkg *driver.Package) error {
		items, errs := visit(pkg, pkg.Results[analyzer].(*engine.Result), extract)
		mu.Lock()
		defer mu.Unlock()
		collected[pkg.Types.Path()] = append(collected[pkg.Types.Path()], items...)
		failures = append(failures, errs...)
		return nil
	}
	result, err := r.Run(ctx, r.Config)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(failures, func(a, b driver.Error) int {
		return cmp.Or(a.Pos.Compare(b.Pos), strings.Compare(a.Message, b.Message))
	})
	result.Errors = append(result.Errors, slices.Compact(failures)...)
	return collected, result, nil
}

func visit[T any](pkg *driver.Package, result *engine.Result, extract func(*driver.Package, *engine.Analysis) []T) (items []T, errs []driver.Error) {
	failPackage := func(problem string) {
		errs = append(errs, driver.Error{Package: pkg.ID, Message: fmt.Sprintf("could not analyse package %s: %s", pkg.ID, problem)})
	}
	if result.Analysis == nil {
		failPackage(result.Problem)
		return nil, errs
	}
	defer func() {
		if problem := recover(); problem != nil {
			failPackage(fmt.Sprint(problem))
		}
	}()
	items = extract(pkg, result.Analysis)
	for _, failure := range result.Analysis.Failures() {
		at := pkg.Fset.Position(failure.Pos)
		errs = append(errs, driver.Error{Package: pkg.ID, Pos: finding.Position{File: at.Filename, Line: at.Line, Column: at.Column}, Message: failure.Message})
	}
	return items, errs
}

// Locate gives a position its file's absolute name.
func Locate(result *driver.Result, p engine.Position) finding.Position {
	if p.Package != "" {
		p.File = filepath.Join(cmp.Or(result.Dirs[p.Package], p.Package), p.File)
	}
	return finding.Position{File: p.File, Line: p.Line, Column: p.Column}
}

// Remarks returns the lines that we expect the compiler to print.
func Remarks(ctx context.Context, r Request) (map[string][]engine.Remark, *driver.Result, error) {
	r.exhaustive = true
	return Collect(ctx, r, func(_ *driver.Package, a *engine.Analysis) []engine.Remark { return a.Remarks() })
}

// Predict is Remarks in the form that the oracle compares.
func Predict(ctx context.Context, r Request) (oracle.Output, *driver.Result, error) {
	r.verbose = true
	remarks, result, err := Remarks(ctx, r)
	output := oracle.Output{}
	for pkg, list := range remarks {
		for _, remark := range list {
			at := Locate(result, remark.Position)
			output[pkg] = append(output[pkg], oracle.Line{File: at.File, Line: at.Line, Column: at.Column, Text: remark.Text})
		}
	}
	return output, result, err
}
