package driver

import (
	"context"
	"fmt"
	"go/types"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/target"
)

// A unit is a package while it is being analysed.
type unit struct {
	*run
	*syntax
	node  *node
	types *types.Package
	info  *types.Info

	packageFacts *factSet
	objectFacts  factSet
	importFacts  map[*types.Package]*factSet // the package facts of direct imports
	below        func() []*api               // all dependencies

	results  map[*analysis.Analyzer]any // lacks the analyzers that failed
	findings []finding.Finding
}

// analyseForFacts type-checks n and runs the analyzers that importers depend on.
func (r *run) analyseForFacts(ctx context.Context, n *node, parse func() *syntax) (*unit, []Error) {
	n.analysed.Store(true)
	u := &unit{
		run:          r,
		node:         n,
		packageFacts: new(factSet),
		importFacts:  map[*types.Package]*factSet{},
		below:        sync.OnceValue(func() []*api { return dependencies(n) }),
		results:      map[*analysis.Analyzer]any{target.Analyzer: r.target},
	}
	var parsing sync.WaitGroup
	parsing.Go(func() { u.syntax = parse() })
	imports, err := u.loadImports(ctx)
	parsing.Wait()
	if err != nil {
		return nil, []Error{{Package: n.path, Message: fmt.Sprintf("loading the imports of %s: %v", n.path, err)}}
	}
	errs := u.errors
	if len(errs) == 0 {
		u.types, u.info, errs = r.typeCheck(n, u.syntax, imports)
	}
	if len(errs) == 0 {
		errs = u.analyse(r.plan.forFacts)
	}
	return u, errs
}

func (u *unit) loadImports(ctx context.Context) (importer, error) {
	imports, err := u.newImporter(u.node)
	if err != nil {
		return nil, err
	}
	for _, imported := range u.node.imports {
		if u.importFacts[imports[imported.path]], err = u.run.packageFacts(ctx, imported); err != nil {
			return nil, err
		}
	}
	return imports, nil
}

// dependencies returns all packages below n, whose imports have been loaded.
func dependencies(n *node) []*api {
	var (
		all   []*api
		seen  = map[*node]bool{}
		visit func(*node)
	)
	visit = func(n *node) {
		for _, imported := range n.imports {
			if !seen[imported] {
				seen[imported] = true
				visit(imported)
				all = append(all, imported.summary.api)
			}
		}
	}
	visit(n)
	return all
}

// analyse runs analyzers in order. One that fails costs only those that require it.
func (u *unit) analyse(analyzers []*analysis.Analyzer) (errs []Error) {
	for _, a := range analyzers {
		inputs := map[*analysis.Analyzer]any{}
		ready := true
		for _, required := range a.Requires {
			result, ok := u.results[required]
			inputs[required], ready = result, ready && ok
		}
		if !ready {
			continue
		}
		if result, err := runPass(u.newPass(a, inputs)); err != nil {
			errs = append(errs, Error{Package: u.node.path, Message: fmt.Sprintf("%s failed on %s: %v", a.Name, u.node.path, err)})
		} else {
			u.results[a] = result
		}
	}
	return errs
}

func runPass(pass *analysis.Pass) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return pass.Analyzer.Run(pass)
}

func (u *unit) newPass(a *analysis.Analyzer, inputs map[*analysis.Analyzer]any) *analysis.Pass {
	n := u.node
	module := n.Module
	if module == nil {
		module = new(analysis.Module)
	}
	report := func(analysis.Diagnostic) {}
	if n.root && slices.Contains(u.config.Analyzers, a) {
		report = func(d analysis.Diagnostic) { u.findings = append(u.findings, u.newFinding(a, d)) }
	}
	return &analysis.Pass{
		Analyzer:     a,
		Fset:         u.fset,
		Files:        u.files,
		OtherFiles:   n.otherFiles(),
		IgnoredFiles: n.paths(n.IgnoredGoFiles, n.IgnoredOtherFiles),
		Pkg:          u.types,
		TypesInfo:    u.info,
		TypesSizes:   u.sizes,
		Module:       module,
		ResultOf:     inputs,
		Report:       report,
		ReadFile:     u.readForPass,

		ExportPackageFact: func(fact analysis.Fact) { u.export(a, u.packageFacts, nil, fact) },
		ExportObjectFact:  func(object types.Object, fact analysis.Fact) { u.export(a, &u.objectFacts, object, fact) },
		ImportPackageFact: func(pkg *types.Package, fact analysis.Fact) bool { return u.factsOf(pkg).copyTo(nil, fact) },
		ImportObjectFact:  u.importObjectFact,
		AllPackageFacts:   func() []analysis.PackageFact { return u.allPackageFacts(a) },
		AllObjectFacts:    func() []analysis.ObjectFact { return u.allObjectFacts(a) },
	}
}

// readForPass gives an analyzer a file. If the cache key does not cover the
// file, the results are not cached. That of the findings covers more files than
// that of the summary, which comes first.
func (u *unit) readForPass(name string) ([]byte, error) {
	if source, ok := u.sources[name]; ok {
		return slices.Clone(source.content), nil
	}
	_, unbuilt := u.node.unbuilt[name]
	if _, built := u.node.inputs[name]; !built && (!unbuilt || u.node.summary == nil) {
		u.stale = true
	}
	content, err := u.gocmd.readFile(name)
	return slices.Clone(content), err
}

func declares(a *analysis.Analyzer, typ reflect.Type) bool {
	return slices.ContainsFunc(a.FactTypes, func(fact analysis.Fact) bool { return reflect.TypeOf(fact) == typ })
}

func (u *unit) export(a *analysis.Analyzer, set *factSet, object types.Object, fact analysis.Fact) {
	if !declares(a, reflect.TypeOf(fact)) {
		panic(fmt.Sprintf("%T is not among the analyzer's FactTypes", fact))
	}
	if object != nil && object.Pkg() != u.types {
		panic(fmt.Sprintf("fact %T is about %s, of another package", fact, object))
	}
	set.add(object, fact)
}

func (u *unit) factsOf(pkg *types.Package) *factSet {
	if pkg == u.types {
		return u.packageFacts
	}
	return u.importFacts[pkg]
}

func (u *unit) importObjectFact(object types.Object, fact analysis.Fact) bool {
	if object.Pkg() == u.types {
		return u.objectFacts.copyTo(object, fact)
	}
	for _, dependency := range u.below() {
		if dependency.types == object.Pkg() {
			return dependency.objectFacts.copyTo(object, fact)
		}
	}
	return false
}

func (u *unit) allPackageFacts(a *analysis.Analyzer) (all []analysis.PackageFact) {
	for _, pkg := range append(slices.Clone(u.types.Imports()), u.types) {
		for _, fact := range u.factsOf(pkg).of(a) {
			all = append(all, analysis.PackageFact{Package: pkg, Fact: fact.Fact})
		}
	}
	return all
}

func (u *unit) allObjectFacts(a *analysis.Analyzer) (all []analysis.ObjectFact) {
	for _, dependency := range u.below() {
		all = append(all, dependency.objectFacts.of(a)...)
	}
	return append(all, u.objectFacts.of(a)...)
}
