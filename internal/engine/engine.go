// Package engine runs the compiler's stages on one package, in its order:
//
//	lower → price → inline and devirtualize → loop variables → static
//	initialization → dead locals → escape
//
// Lowering, pricing and inlining cover the whole package. The rest runs on demand,
// callees first: a dependency pays only for what its fact needs, and the rest
// waits until someone asks for verdicts.
//
// A panic in a stage costs one function, or one group of mutually recursive
// ones. Its callers assume that every argument escapes, and it is listed in
// Failures.
package engine

import (
	"slices"
	"sync"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/generic"
	"example.com/govet-escape/internal/inline"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
	"example.com/govet-escape/internal/lower"
	"example.com/govet-escape/internal/rewrite"
	"example.com/govet-escape/internal/summary"
	"example.com/govet-escape/internal/target"
)

// An Input is a package without errors, and how it is built.
type Input struct {
	lower.Source
	Imports    []*summary.Fact // of the direct imports
	Target     target.Target
	WordSize   int64
	Mode       inline.Mode
	Exhaustive bool // see Options
}

// An Analysis is the state of the engine for one package. Even reading it fills
// caches, so whoever shares one must hold its lock.
type Analysis struct {
	sync.Mutex
	Input
	Program *ir.Program
	Lowered *lower.Package

	imports   *summary.Imports
	instances *generic.Instances
	inliner   *inline.Inliner
	dead      rewrite.DeadLocals
	solver    *escape.Solver
	order     ir.BottomUp

	adapted    []*ir.Func     // the compiled instances that have adapters
	earlyTypes []*layout.Type // the generic types made before inlining
	early      *mentions      // their methods, and those of the types that they lead to
	compiled   []*ir.Func
	expanded   map[*ir.Func]bool
	cheap      map[*ir.Func]*ir.Func // stand-ins that are within the inline budget
	ifInlined  map[call][]*escape.Graph
	graphs     map[*ir.Func]*escape.Graph // by member
	ledgers    map[*escape.Graph]*cost.Ledger
}

// Analyse lowers and prices a package.
func Analyse(input Input) *Analysis {
	p := &ir.Program{Target: input.Target, Package: input.Pkg.Path(), Types: layout.NewTable(input.WordSize)}
	a := &Analysis{
		Input: input, Program: p,
		instances: generic.New(p), solver: escape.NewSolver(p),
		graphs: map[*ir.Func]*escape.Graph{}, cheap: map[*ir.Func]*ir.Func{},
		ledgers: map[*escape.Graph]*cost.Ledger{}, expanded: map[*ir.Func]bool{}, ifInlined: map[call][]*escape.Graph{},
	}
	p.Accepted = acceptedAllocations(input)
	a.inliner = inline.New(p, input.Mode, a.typeIsKnown)
	a.order = ir.BottomUp{Enter: a.prepare, Visit: a.solve}
	a.imports = summary.NewImports(p, a.instances, input.Imports)
	a.Lowered = lower.Lower(p, input.Source, a.instances, a.imports.Func)
	p.Methods = func(t *layout.Type) []ir.MethodEntry {
		if methods, ok := a.Lowered.Methods(t); ok {
			return methods
		}
		return a.imports.Methods(t)
	}
	for _, fn := range a.Lowered.Funcs {
		if fn.Generic == nil {
			p.Guard(fn, func() { a.inliner.Price(fn) })
		}
	}
	// What these inline, importers can inline too.
	for _, fn := range a.mentionedByDeclarations(false).queue {
		p.Guard(fn, func() { a.inliner.Price(fn) })
	}
	a.earlyTypes = slices.Clip(p.Types.Instances)
	return a
}

// prepare runs the stages between pricing and escape analysis.
func (a *Analysis) prepare(fn *ir.Func) (analysable bool) {
	if fn.Foreign || fn.Parent != nil {
		return !fn.Foreign
	}
	a.expand(fn)
	if fn.Late || fn.Failed || fn.Body == nil {
		return !fn.Late && !fn.Failed
	}
	return a.Program.Guard(fn, func() {
		rewrite.SplitLoopVariables(a.Program, fn)
		if fn.Kind == ir.Initializer && fn.Name == "init" {
			rewrite.StaticInit(a.Program, fn)
		}
		a.dead.Remove(a.Program, fn)
	})
}

// expand inlines into a top-level function, once.
func (a *Analysis) expand(fn *ir.Func) {
	if a.expanded[fn] {
		return
	}
	a.expanded[fn] = true
	a.Program.Guard(fn, func() {
		a.inliner.Discover(fn)
		if fn.Load(); !fn.Late && !fn.Failed && fn.Body != nil {
			a.inliner.Expand(fn)
		}
	})
}

func (a *Analysis) solve(group []*ir.Func) {
	var graph *escape.Graph
	if !a.Program.Guard(group[0].Top(), func() {
		graph = a.solver.Solve(group)
		cost.Open(a.Program, graph).SumUp()
	}) {
		for _, fn := range group {
			fn.Failed = true
		}
		return
	}
	for _, fn := range group {
		a.graphs[fn] = graph
	}
}

// Graph returns the solved graph that holds fn, or nil if fn is not analysed:
// it is foreign, it failed, or it is a closure that nothing refers to any more.
func (a *Analysis) Graph(fn *ir.Func) *escape.Graph {
	if !fn.Captive() {
		a.order.From(fn)
	}
	return a.graphs[fn]
}

// GraphsOf returns the graphs of some top-level functions and of their
// closures, each once. A graph may also hold other functions.
func (a *Analysis) GraphsOf(tops ...*ir.Func) []*escape.Graph {
	var graphs []*escape.Graph
	seen := map[*escape.Graph]bool{nil: true}
	add := func(fn *ir.Func) {
		if graph := a.Graph(fn); !seen[graph] {
			seen[graph], graphs = true, append(graphs, graph)
		}
	}
	for _, top := range tops {
		if add(top); top.Failed || top.Late {
			continue
		}
		for _, closure := range top.Closures {
			add(closure)
		}
	}
	return graphs
}

// Own returns the package's initializers and declared functions, but not its
// templates.
func (a *Analysis) Own() []*ir.Func {
	var funcs []*ir.Func
	for _, fn := range a.Lowered.Funcs {
		if fn.Generic == nil {
			funcs = append(funcs, fn)
		}
	}
	return funcs
}

// Probes returns instances of a template whose type arguments differ as much as
// they can. Ask for them last, as they can add to what counts as instantiated.
func (a *Analysis) Probes(template *ir.Func) []*ir.Func {
	var probes []*ir.Func
	a.Program.Guard(template, func() {
		template.Load()
		for _, args := range template.Generic.Probes {
			probe := a.instances.Of(template, ir.Instance, args)
			a.inliner.Price(probe)
			probes = append(probes, probe)
		}
	})
	return probes
}
