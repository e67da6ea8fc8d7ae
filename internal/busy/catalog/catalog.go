// Package catalog knows which functions a waiting path can pass through, and
// supplies their routines.
//
// SSA is dear, so syntax decides first. A function is transparent if it is
// small and can return without an unknown call; calling any other counts as a
// yield. Routines of the package itself are built on demand. Those that
// importers may need travel in one package fact, together with everything they
// call, so the facts of direct imports are enough.
package catalog

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
	"example.com/govet-escape/internal/checked"
)

// A Catalog serves one package. It is not safe for concurrent use.
type Catalog struct {
	checked.Source
	// Failures lists the functions that could not be analysed.
	Failures []Failure

	imports  Imports
	decls    map[*types.Func]*ast.FuncDecl
	traits   map[*types.Func]Traits
	local    map[flow.Key]*types.Func // those that a built routine refers to
	routines map[flow.Key]*flow.Routine
}

// A Failure tells why the function at Pos could not be analysed.
type Failure struct {
	Pos   token.Pos
	Cause string
}

// New returns the catalog of a package.
func New(source checked.Source, imports Imports) *Catalog {
	c := &Catalog{
		Source: source, imports: imports,
		decls: map[*types.Func]*ast.FuncDecl{}, traits: map[*types.Func]Traits{},
		local: map[flow.Key]*types.Func{}, routines: map[flow.Key]*flow.Routine{},
	}
	for _, file := range source.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := source.Info.Defs[decl.Name].(*types.Func); ok {
					c.decls[fn] = decl
				}
			}
		}
	}
	return c
}

// Protect runs the analysis of the function at pos, and records a panic.
func (c *Catalog) Protect(pos token.Pos, analyse func()) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Failures = append(c.Failures, Failure{pos, fmt.Sprint(cause)})
		}
	}()
	analyse()
}

// Build is [flow.Build], and makes the function's callees available.
func (c *Catalog) Build(function ast.Node, located bool) *flow.Routine {
	routine, callees := flow.Build(c.Source, function, located)
	for _, fn := range callees {
		if c.decls[fn] != nil {
			c.local[flow.KeyOf(fn)] = fn
		}
	}
	c.overrule(routine)
	return routine
}

// overrule drops the convention for a method, such as Read, whose body always yields.
func (c *Catalog) overrule(routine *flow.Routine) {
	for i := range routine.Instrs {
		if in := &routine.Instrs[i]; in.Effect != effect.Unknown && c.local[in.Callee] != nil && c.Of(c.local[in.Callee]).Yields {
			in.Effect = effect.Yield
		}
	}
	for _, closure := range routine.Closures {
		c.overrule(closure)
	}
}

// Has reports whether a callee is transparent, without building it.
func (c *Catalog) Has(key flow.Key) bool {
	if fn := c.local[key]; fn != nil {
		return c.Of(fn).Transparent
	}
	return c.imports.find(key) != nil
}

// Routine returns the routine of a transparent callee, or nil.
func (c *Catalog) Routine(key flow.Key) *flow.Routine {
	routine, ok := c.routines[key]
	if ok {
		return routine
	}
	if fn := c.local[key]; fn != nil {
		if c.Of(fn).Transparent {
			c.Protect(fn.Pos(), func() { routine = c.Build(c.decls[fn], false) })
		}
	} else if entry := c.imports.find(key); entry != nil {
		if err := json.Unmarshal(entry.Routine, &routine); err != nil {
			panic(fmt.Sprintf("the fact about %s is corrupt: %v", key, err))
		}
	}
	c.routines[key] = routine
	return routine
}
