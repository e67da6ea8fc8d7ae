package engine

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/inline"
	"example.com/govet-escape/internal/ir"
)

// A Remark is a line that the compiler prints with -m.
type Remark struct {
	Position
	Text string
	// Verbose marks the lines about inlining, which -format=gc leaves out.
	Verbose bool
}

// A Position is a place in the source, after //line directives.
type Position struct {
	// Package is the import path if the place is in another package. File is
	// then only a base name.
	Package      string
	File         string
	Line, Column int
}

// Position returns the innermost place of pos. Its Line is 0 if there is none.
func (a *Analysis) Position(pos ir.Pos) Position {
	if place, foreign := a.Program.Place(pos); foreign {
		return Position{place.Package, place.File, int(place.Line), int(place.Column)}
	}
	p := a.Fset.Position(token.Pos(pos.At))
	return Position{"", p.Filename, p.Line, p.Column}
}

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Package, q.Package), cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// lastColumn is where the compiler stops counting, and prints no column.
const lastColumn = 255

// printedPosition is Position with the compiler's column.
func (a *Analysis) printedPosition(pos ir.Pos) Position {
	position := a.Position(pos)
	// It stops before it applies a /*line*/ comment, which cgo's long lines have.
	if physical := a.Fset.PositionFor(pos.Token(), false).Column; physical > lastColumn && physical != position.Column {
		for at := pos.Token(); physical > lastColumn && a.Fset.Position(at-1).Column == position.Column-1; at-- {
			physical, position.Column = physical-1, position.Column-1
		}
	}
	if position.Column >= lastColumn {
		position.Column = 0
	}
	return position
}

// Remarks returns what the compiler would print about the package, sorted.
func (a *Analysis) Remarks() []Remark {
	var remarks []Remark
	add := func(pos ir.Pos, verbose bool, format string, args ...any) {
		if pos.At == 0 || a.Program.Outermost(pos).At == 0 {
			return
		}
		remarks = append(remarks, Remark{a.printedPosition(a.Program.Outermost(pos)), fmt.Sprintf(format, args...), verbose})
	}
	compiled := slices.Concat(a.Compiled(), a.wrappers())
	for _, graph := range a.GraphsOf(compiled...) {
		moved := map[*ir.Var]bool{}
		for site := range graph.Sites() {
			if text := siteRemark(site); text != "" {
				add(site.Pos(), false, "%s", text)
				moved[site.Node.Var] = true
			}
		}
		for _, fn := range graph.Funcs() {
			for i, param := range fn.Params {
				if !moved[param] && reportsLeaks(fn, param) {
					for _, text := range leakRemarks(fn, i) {
						add(param.Pos, false, "%s", text)
					}
				}
			}
		}
	}
	isCompiled := map[*ir.Func]bool{}
	for _, top := range compiled {
		isCompiled[top] = true
	}
	for _, call := range a.Program.Calls {
		if isCompiled[call.Caller.Top()] {
			add(call.Pos, true, "inlining call to %s", call.Callee.Display)
		}
	}
	for _, top := range compiled {
		for _, fn := range append([]*ir.Func{top}, top.Closures...) {
			name := fn.Display
			if fn.Kind == ir.Instance {
				name += "[go.shape]"
			}
			if verdict := fn.Inlining; verdict.Possible {
				add(fn.Pos, true, "can inline %s with cost %d", name, verdict.Cost)
			} else if verdict.Cost > 0 {
				add(fn.Pos, true, "cannot inline %s: function too complex: cost %d exceeds budget %d", name, verdict.Cost, inline.BudgetOf(fn))
			}
		}
	}
	slices.SortFunc(remarks, func(x, y Remark) int { return cmp.Or(x.Compare(y.Position), cmp.Compare(x.Text, y.Text)) })
	return slices.Compact(remarks)
}

func siteRemark(site escape.Site) string {
	n := site.Node
	switch {
	case n.Var != nil && site.Escapes:
		return "moved to heap: " + n.Var.String()
	case n.Var != nil, n.Op == ir.Closure && n.Func.Kind == ir.Thunk:
		return ""
	case n.Op == ir.ToInterface && ir.StaticValue(n.X).Op == ir.Const:
		n = ir.StaticValue(n.X)
	}
	if site.Escapes {
		return n.String() + " escapes to heap"
	}
	return n.String() + " does not escape"
}

// reportsLeaks is false for code that the compiler generates or instantiates.
func reportsLeaks(fn *ir.Func, param *ir.Var) bool {
	return param.Name[0] != '~' && param.Type.HasPointers() && !fn.TakesEscapingUintptrs(param) &&
		fn.Kind != ir.Thunk && fn.Top().Kind != ir.Thunk && fn.Top().Origin == nil
}

func leakRemarks(fn *ir.Func, index int) (texts []string) {
	name, leaks := fn.Params[index].Name, fn.Tags[index].Leaks
	switch derefs := leaks.To(ir.Heap); {
	case derefs == 0:
		texts = append(texts, "leaking param: "+name)
	case derefs > 0:
		texts = append(texts, "leaking param content: "+name)
	}
	for i, result := range fn.Results[:min(len(fn.Results), ir.MaxTaggedResults)] {
		if derefs := leaks.To(ir.FirstResult + ir.Sink(i)); derefs >= 0 {
			texts = append(texts, fmt.Sprintf("leaking param: %s to result %s level=%d", name, result.Name, derefs))
		}
	}
	if texts == nil {
		return []string{name + " does not escape"}
	}
	return texts
}
