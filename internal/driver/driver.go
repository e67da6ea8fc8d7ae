// Package driver runs go/analysis analyzers on Go packages, quickly.
//
// It asks the go command for metadata only, and then works through the import
// graph from the leaves up, in parallel. A root, which is a package that the
// patterns name, gets every analyzer. A dependency gets only the analyzers that
// produce facts, and its diagnostics are dropped.
//
// All that a package leaves for its importers is a summary: its exported types
// and its facts. Its syntax and its own types are dropped when it is done.
// Importers read the types back from export data even within one run, so an
// analyzer sees the same objects whether or not a dependency was cached.
//
// A package's cache key covers its sources and the summaries of its imports,
// not their sources. An edit therefore stops spreading at the first package
// whose summary it leaves unchanged. Two limits on analyzers keep that sound:
//
//   - imported objects have no position;
//   - package facts come from direct imports only, as under go vet.
//
// A package that does not load or type-check is not analysed, and neither are
// its importers, whose findings would rest on missing facts.
package driver

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/target"
	"example.com/govet-escape/internal/toolchain"
)

// A Config says what to analyse, and how.
type Config struct {
	Analyzers []*analysis.Analyzer

	Dir string   // where the go command runs; "" is the working folder
	Env []string // KEY=value settings, added to this process's environment
	// Patterns are the go command's package patterns, or names of Go files. A
	// file is analysed with the rest of its package, but only it has findings.
	Patterns []string
	Tags     string // comma-separated build tags
	Tests    bool   // include the roots' test files
	// Overlay replaces or adds files, by absolute name. A nil value deletes one.
	Overlay map[string][]byte

	// CacheDir holds results between runs; see [DefaultCacheDir]. If it is empty
	// or unusable, everything is analysed afresh.
	CacheDir string

	// Loaded, if set, receives the roots' import paths before anything is
	// analysed. It may still set the analyzers' flags.
	Loaded func(roots []string)
	// Visit, if set, receives each root that was analysed without error, and no
	// root is then taken from the cache. Calls are concurrent and in no fixed
	// order. An error from Visit ends the run.
	Visit func(*Package) error
	// Progress, if set, is called after each package, one call at a time.
	Progress func(done, total int)
}

// A Package is an analysed root. Keeping it keeps its syntax in memory.
type Package struct {
	ID       string // as go list prints it: "p", or "p [p.test]"
	Dir      string
	Target   target.Target
	Fset     *token.FileSet // of this package alone
	Files    []*ast.File    // as the compiler gets them, after cgo
	Types    *types.Package
	Info     *types.Info
	Sizes    types.Sizes
	Results  map[*analysis.Analyzer]any // of the analyzers and all that they require
	Findings []finding.Finding
	ReadFile func(name string) ([]byte, error) // honours the overlay
}

// A Result is the outcome of a run. Its lists are sorted.
type Result struct {
	Target   target.Target
	Findings []finding.Finding
	Errors   []Error           // why some code was not checked; empty if all was
	Skipped  []string          // roots left unchecked because a dependency has an error
	Notices  []string          // remarks that do not make the run fail
	Packages int               // roots and dependencies
	Dirs     map[string]string // their folders, by import path
	Own      map[string]bool   // the import paths of those in the main modules
	Analysed []string          // the packages that did not come from the cache
}

// An Error is a reason why a pattern or a package could not be checked.
type Error struct {
	Package string           // empty for a pattern
	Pos     finding.Position // zero if unknown
	Message string
}

// Run analyses the packages that config names. It returns an error only if the
// run as a whole failed or ctx ended; the faults of single packages are in
// [Result.Errors].
func Run(ctx context.Context, config Config) (*Result, error) {
	plan, err := newPlan(config.Analyzers)
	if err != nil {
		return nil, err
	}
	result, err := analyse(ctx, config, plan)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return result, nil
}

// A run is what the packages of one call of [Run] share.
type run struct {
	config Config
	plan   *plan
	gocmd  *goCommand
	target target.Target
	sizes  types.Sizes
	store  store
	salt   digest // of what every cache key depends on
}

func analyse(ctx context.Context, config Config, plan *plan) (*Result, error) {
	r := &run{config: config, plan: plan}
	var opening sync.WaitGroup
	opening.Go(func() { r.store = openStore(config.CacheDir) })
	defer opening.Wait()

	var err error
	if r.gocmd, err = newGoCommand(ctx, config); err != nil {
		return nil, err
	}
	defer r.gocmd.close()
	env := r.gocmd.env
	if err := toolchain.Check(env.GOVERSION); err != nil {
		return nil, err
	}
	if r.target, err = target.New(env.GOOS, env.GOARCH, env.GOVERSION); err != nil {
		return nil, err
	}
	if r.sizes = types.SizesFor("gc", env.GOARCH); r.sizes == nil {
		return nil, fmt.Errorf("unknown GOARCH %q", env.GOARCH)
	}
	graph, err := r.gocmd.load(ctx, config.Patterns, config.Tests)
	if err != nil {
		return nil, err
	}
	if config.Loaded != nil {
		config.Loaded(graph.roots())
	}
	r.scan(graph.nodes)

	opening.Wait()
	r.salt = r.newSalt()
	if err := r.schedule(ctx, graph.nodes); err != nil {
		return nil, err
	}
	r.store.trim()
	return r.collect(graph), nil
}

func (r *run) collect(g *graph) *Result {
	result := &Result{Target: r.target, Errors: g.errors, Packages: len(g.nodes), Dirs: map[string]string{}, Own: map[string]bool{}}
	if notice := toolchain.Notice(r.gocmd.env.GOVERSION); notice != "" {
		result.Notices = append(result.Notices, notice)
	}
	for _, n := range g.nodes {
		result.Dirs[n.path] = n.Dir
		result.Own[n.path] = !n.Standard && (n.Module == nil || n.Module.Main)
		for _, f := range n.wanted(n.findings) {
			f.Dependency = !result.Own[n.path]
			result.Findings = append(result.Findings, f)
		}
		result.Errors = append(result.Errors, n.errors...)
		if n.root && n.summary == nil && len(n.errors) == 0 {
			result.Skipped = append(result.Skipped, n.path)
		}
		if n.analysed.Load() {
			result.Analysed = append(result.Analysed, n.ImportPath)
		}
	}
	result.Findings = finding.Sort(result.Findings)
	// A package and its test variant have the same faults.
	byPlace := func(a, b Error) int { return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Message, b.Message)) }
	slices.SortStableFunc(result.Errors, byPlace)
	result.Errors = slices.CompactFunc(result.Errors, func(a, b Error) bool { return byPlace(a, b) == 0 })
	slices.Sort(result.Skipped)
	slices.Sort(result.Analysed)
	return result
}
