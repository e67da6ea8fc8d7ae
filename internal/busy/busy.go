// Package busy finds the loops of a package that wait without yielding.
//
// The work is divided so:
//
//	effect    what library functions do
//	flow      go/ssa, reduced to routines that can travel in a fact
//	catalog   which functions are worth following, and the fact
//	cycle     the search for a path that can repeat with nothing changed
//	usage     what the rest of the package does with a variable or channel
//	repair    the edits
//
// This package picks the loops that could wait, by syntax, so that few
// functions need SSA. It then weighs each cycle against the rest of the
// package, names its kind and words the finding.
package busy

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/busy/catalog"
	"example.com/govet-escape/internal/busy/cycle"
	"example.com/govet-escape/internal/busy/flow"
	"example.com/govet-escape/internal/busy/usage"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/target"
)

// A Checker examines one package. It is not safe for concurrent use.
type Checker struct {
	*catalog.Catalog
	target           target.Target
	index, testIndex *usage.Index
	pins             *pins // built on first use
}

// New returns a checker for the package of a catalog.
func New(c *catalog.Catalog, t target.Target) *Checker {
	index, testIndex := usage.New(c.Source)
	return &Checker{Catalog: c, target: t, index: index, testIndex: testIndex}
}

// usage returns the evidence about the unit's loops. Tests are no evidence about
// other code, whose findings must not depend on whether a host loads them.
func (u *unit) usage() *usage.Index {
	if u.InTest(u.function.Pos()) {
		return u.testIndex
	}
	return u.index
}

const failed = "yieldloop could not analyse this function, so a busy loop in or through it may be missed: "

// Findings returns one diagnostic for each busy loop outside generated files,
// and one for each function that could not be analysed.
func (c *Checker) Findings() []analysis.Diagnostic {
	var all []analysis.Diagnostic
	for _, file := range c.Files {
		if directive.Generated(file) {
			continue
		}
		for _, function := range functions(file) {
			c.Protect(function.Pos(), func() {
				u := c.newUnit(function)
				if !u.sift() {
					return
				}
				u.search()
				for _, l := range u.loops {
					if len(l.waits) > 0 {
						all = append(all, u.diagnose(l))
					}
				}
			})
		}
	}
	for _, failure := range c.Failures {
		all = append(all, analysis.Diagnostic{
			Pos: failure.Pos, Category: string(rule.Internal),
			Message: failed + failure.Cause,
		})
	}
	slices.SortStableFunc(all, func(a, b analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	// Several callers may make one helper's loop busy.
	return slices.CompactFunc(all, func(a, b analysis.Diagnostic) bool { return a.Pos == b.Pos })
}

// functions returns the declarations with bodies, and the literals outside them.
func functions(file *ast.File) []ast.Node {
	var all []ast.Node
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Body != nil {
				all = append(all, n)
			}
		case *ast.FuncLit:
			all = append(all, n)
		default:
			return true
		}
		return false
	})
	return all
}

// functionAt returns the element of [functions] that holds pos, or nil.
func (c *Checker) functionAt(pos token.Pos) ast.Node {
	if file := c.File(pos); file != nil {
		for _, function := range functions(file) {
			if function.Pos() <= pos && pos < function.End() {
				return function
			}
		}
	}
	return nil
}

// maxBranches bounds a function that gets SSA, whose construction can take time
// quadratic in the number of branches.
const maxBranches = 20000

// search looks for cycles in the unit's suspect loops.
func (u *unit) search() {
	if u.branches > maxBranches {
		cause := fmt.Sprintf("it has %d branches and the limit is %d; move its loops to a smaller function", u.branches, maxBranches)
		u.Failures = append(u.Failures, catalog.Failure{Pos: u.function.Pos(), Cause: cause})
		return
	}
	u.searchRoutine(u.Build(u.function, true))
}

func (u *unit) searchRoutine(code *flow.Routine) {
	for i, natural := range code.Loops {
		if natural.Ranges {
			continue
		}
		var low, high token.Pos
		for _, b := range natural.Blocks {
			if block := &code.Blocks[b]; block.Low.IsValid() {
				low, high = min(cmp.Or(low, block.Low), block.Low), max(high, block.High)
			}
		}
		whole := u.enclosing(low, high)
		if !low.IsValid() {
			whole = u.bare(code)
		}
		// go/ssa gives one header to a loop and a loop that it starts with.
		header := &code.Blocks[natural.Header]
		first := cmp.Or(u.enclosing(header.Low, header.High), whole)
		if whole == nil || !whole.suspect && !first.suspect {
			continue
		}
		e := &env{u, func(c *cycle.Cycle) *loop { return cmp.Or(u.locate(c), whole) }}
		e.record(cycle.Find(e, code, i), whole, first)
	}
	for i := range code.Instrs {
		if in := &code.Instrs[i]; in.Op == flow.Call {
			u.searchDriven(code, in)
		}
	}
	for _, closure := range code.Closures {
		u.searchRoutine(closure)
	}
}

// searchDriven searches a loop that a call or range statement has another function run.
func (u *unit) searchDriven(code *flow.Routine, call *flow.Instr) {
	pos := call.Pos
	if len(call.Args) > 0 {
		if body := &code.Instrs[call.Args[len(call.Args)-1]]; body.Op == flow.Closure && body.N >= 0 && code.Closures[body.N].RangeBody {
			pos = code.Closures[body.N].Start
		}
	}
	l := u.driven[pos]
	if l == nil || !l.suspect {
		return
	}
	e := &env{u, func(*cycle.Cycle) *loop { return l }}
	e.record(cycle.FindDriven(e, code, call), l)
	if _, helper := l.node.(*ast.CallExpr); helper && len(l.waits) > 0 {
		found := l.waits[0].Cycle
		if function := u.functionAt(found.Low); function != nil {
			if inner := u.newUnit(function).enclosing(found.Low, found.High); inner != nil {
				l.pos = inner.pos
			}
		}
	}
}

// An env serves the search of one loop.
type env struct {
	*unit
	owner func(*cycle.Cycle) *loop
}

func (e *env) Mutable(variable token.Pos) bool     { return e.usage().Mutable(variable) }
func (e *env) Settings(variable token.Pos) []int64 { return e.usage().Settings(variable) }
func (e *env) Aliased(a, b token.Pos) bool         { return e.usage().Aliased(a, b) }

func (e *env) Unqualify(name string) string {
	// cgo renames C's variables.
	return strings.Replace(strings.TrimPrefix(name, e.Pkg.Name()+"."), "_Cvar_", "C.", 1)
}

func (e *env) Doubt(c *cycle.Cycle) string {
	_, doubt := e.judge(e.owner(c), c)
	return doubt
}

func (e *env) record(result cycle.Result, searched ...*loop) {
	for _, c := range result.Cycles {
		l := e.owner(c)
		w, _ := e.judge(l, c)
		l.waits = append(l.waits, w)
	}
	for _, l := range searched {
		l.notes = result.Notes
	}
}
