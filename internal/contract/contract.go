// Package contract checks the promises that users write as //escape: directives.
//
// A contract is checked on the code that the compiler makes: after inlining,
// and for generic code on several instances. It never passes in silence. If it
// is malformed, or its code is not analysed, that is a finding of the rule
// directive.
package contract

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// A Finding is a broken contract, or a directive that cannot work.
type Finding struct {
	Pos, End token.Pos // End may be NoPos
	Rule     rule.Name
	Message  string
	Steps    []explain.Step
}

// A Result is what Check found.
type Result struct {
	Findings []Finding // in the order of the source
	// Allocating lists the places where an //escape:ignore noalloc has something
	// to accept, be it for a contract in another package.
	Allocating []token.Pos
}

// Check checks the directives of an analysed package.
func Check(a *engine.Analysis, directives []*directive.Directive) Result {
	c := checker{Analysis: a, reported: map[place]bool{}}
	for _, d := range directives {
		switch d.Kind {
		case directive.Invalid:
			c.reject(d, "%s", d.Problem)
		case directive.NoAlloc:
			c.noalloc(d)
		case directive.Stack:
			c.stack(d)
		case directive.NoLeak:
			c.noleak(d)
		}
	}
	if slices.ContainsFunc(directives, func(d *directive.Directive) bool { return slices.Contains(d.Rules, rule.NoAlloc) }) {
		c.result.Allocating = c.allocating()
	}
	slices.SortStableFunc(c.result.Findings, func(x, y Finding) int { return cmp.Compare(x.Pos, y.Pos) })
	return c.result
}

type checker struct {
	*engine.Analysis
	result   Result
	reported map[place]bool
}

type place struct {
	pos  token.Pos
	rule rule.Name
}

// report keeps the first finding at each place: copies and instances repeat it.
func (c *checker) report(f Finding) {
	if at := (place{f.Pos, f.Rule}); !c.reported[at] {
		c.reported[at], c.result.Findings = true, append(c.result.Findings, f)
	}
}

func (c *checker) reject(d *directive.Directive, format string, args ...any) {
	c.result.Findings = append(c.result.Findings,
		Finding{Pos: d.Comment.Pos(), End: d.Comment.End(), Rule: rule.Directive, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) rejectUncompiled(d *directive.Directive) {
	c.reject(d, "//escape:%s checks nothing here: the compiler makes no code for this function", d.Kind)
}

// tops returns the analysed top-level functions that hold the code of n, which
// are several for generic code. If there are none, it rejects d.
func (c *checker) tops(d *directive.Directive, n ast.Node) []*ir.Func {
	var declared, initializers []*ir.Func
	for _, fn := range c.Lowered.Funcs {
		if source, ok := c.Lowered.Declaration(fn); !ok {
			initializers = append(initializers, fn)
		} else if checked.Holds(source.Decl, n.Pos()) {
			declared = append(declared, fn)
		}
	}
	if declared == nil && !c.inFunction(n.Pos()) {
		declared = initializers
	}
	var tops []*ir.Func
	for _, fn := range declared {
		tops = append(tops, c.versions(fn)...)
	}
	c.GraphsOf(tops...)
	hasFailed := func(top *ir.Func) bool {
		return top.Failed || slices.ContainsFunc(top.Closures, func(fn *ir.Func) bool { return fn.Failed })
	}
	switch {
	case slices.ContainsFunc(declared, hasFailed) || slices.ContainsFunc(tops, hasFailed):
		c.reject(d, "//escape:%s is not checked: the code that it is about could not be analysed", d.Kind)
		return nil
	case tops == nil:
		c.rejectUncompiled(d)
	}
	return tops
}

func (c *checker) inFunction(pos token.Pos) bool {
	return slices.ContainsFunc(c.Files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			_, isFunc := decl.(*ast.FuncDecl)
			return isFunc && checked.Holds(decl, pos)
		})
	})
}

// versions returns fn, or for a template the instances that stand for all.
func (c *checker) versions(fn *ir.Func) []*ir.Func {
	if fn.Generic == nil {
		return []*ir.Func{fn}
	}
	compiled := c.Compiled()
	versions := c.ThoroughProbes(fn)
	for _, instance := range compiled {
		if instance.Origin == fn && instance.Kind == ir.Instance && !slices.Contains(versions, instance) {
			versions = append(versions, instance)
		}
	}
	return versions
}

// analysed returns top and those of its closures that the compiler keeps.
func (c *checker) analysed(top *ir.Func) []*ir.Func {
	c.GraphsOf(top)
	return slices.DeleteFunc(append([]*ir.Func{top}, top.Closures...), func(fn *ir.Func) bool {
		return top.Failed || top.Late || c.Graph(fn) == nil
	})
}

// isCodeOf reports whether fn was made from the declaration or literal n, given
// that its top-level function holds n.
func isCodeOf(fn *ir.Func, n ast.Node) bool {
	if _, declared := n.(*ast.FuncDecl); declared {
		return fn.Parent == nil
	}
	return fn.Kind == ir.Literal && fn.Pos.Token() == n.Pos()
}

// title names the function n as it is compiled in top.
func (c *checker) title(top *ir.Func, n ast.Node) string {
	name := c.InstanceName(top)
	switch _, declared := n.(*ast.FuncDecl); {
	case declared:
		return name
	case top.Origin != nil:
		return "the func literal in " + name
	}
	return "the func literal"
}

// innermost returns the first of pos and the inlined calls around it whose place
// in this package passes the test.
func (c *checker) innermost(pos ir.Pos, test func(token.Pos) bool) (ir.Pos, bool) {
	for !test(pos.Token()) {
		call := c.Program.CallOf(pos)
		if call == nil {
			return pos, false
		}
		pos = call.Pos
	}
	return pos, true
}
