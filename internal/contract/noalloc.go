package contract

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

func (c *checker) charges(fn *ir.Func) []cost.Charge { return c.Ledger(c.Graph(fn)).Charges(fn) }

func (c *checker) noalloc(d *directive.Directive) {
	tops := c.tops(d, d.Func)
	compiled := tops == nil // tops has said why not
	for _, top := range tops {
		audit := audit{checker: c, source: d.Func, title: c.title(top, d.Func), entered: map[*ir.Func]bool{}}
		for _, fn := range c.analysed(top) {
			if isCodeOf(fn, d.Func) {
				compiled = true
				audit.enter(fn, true)
			}
		}
		if _, isLiteral := d.Func.(*ast.FuncLit); isLiteral {
			compiled = audit.inlinedCopies(top) || compiled
		}
	}
	if !compiled {
		c.rejectUncompiled(d)
	}
}

// An audit checks one version of a function that must not allocate.
type audit struct {
	*checker
	source  ast.Node
	title   string
	entered map[*ir.Func]bool
}

// enter reports the charges of the function itself, or of a closure in it. What
// a closure's parameters cost has been charged where it is called.
func (a *audit) enter(fn *ir.Func, itself bool) {
	if a.entered[fn] {
		return
	}
	a.entered[fn] = true
	for _, charge := range a.charges(fn) {
		if itself || charge.Param == nil {
			a.judge(charge)
		}
	}
}

// inlinedCopies checks a func literal where it is inlined, which may be all the
// code that it has. It reports whether there is such a place.
func (a *audit) inlinedCopies(top *ir.Func) bool {
	isCopy := func(call ir.InlinedCall) bool { return call.Callee.Parent != nil && isCodeOf(call.Callee, a.source) }
	for _, fn := range a.analysed(top) {
		for _, charge := range a.charges(fn) {
			for call := a.Program.CallOf(charge.At); call != nil; call = a.Program.CallOf(call.Pos) {
				if isCopy(*call) {
					a.judge(charge)
				}
			}
		}
	}
	return slices.ContainsFunc(a.Program.Calls, isCopy)
}

func (a *audit) judge(charge cost.Charge) {
	inSource := func(pos token.Pos) bool { return checked.Holds(a.source, pos) }
	if charge.Accepted || charge.ToPanic {
		return
	}
	if fn := charge.Closure; fn != nil && inSource(fn.Pos.Token()) && a.Graph(fn) != nil {
		a.enter(fn, false)
		return
	}
	at, found := a.innermost(charge.At, inSource)
	f := Finding{Pos: at.Token(), Rule: rule.NoAlloc}
	if !found {
		f.Pos = a.source.Pos()
	}
	text, steps := a.describe(charge, at)
	f.Message, f.Steps = a.title+" is marked //escape:noalloc, but "+text, steps
	a.report(f)
}

// describe tells what a charge allocates, as seen from at, which is its own
// place or an inlined call around it.
func (c *checker) describe(charge cost.Charge, at ir.Pos) (string, []explain.Step) {
	cause := charge.Cause()
	chain := slices.Compact(append(cost.InlinedChain(c.Program, charge.At, at.Call), cause.Chain...))
	if len(chain) > 0 {
		for i, callee := range chain {
			chain[i] = c.Unqualified(callee)
		}
		return "it calls " + strings.Join(chain, " → ") + ", where " + cause.What, nil
	}
	site := charge.Site
	if site.Silent() || !site.Escapes || site.Node.Op == ir.Append {
		return cause.What, nil
	}
	flows, _ := site.Flows()
	return cause.What + ": " + explain.Cause(c.Analysis, site.Site, flows[0]), explain.Steps(c.Analysis, flows[0])
}

// allocating returns the places of all the package's charges, and of the calls
// that they are inlined through.
func (c *checker) allocating() (places []token.Pos) {
	note := func(pos token.Pos) bool {
		places = append(places, pos)
		return false
	}
	for _, declared := range c.Lowered.Funcs {
		for _, top := range c.versions(declared) {
			for _, fn := range c.analysed(top) {
				for _, charge := range c.charges(fn) {
					if !charge.ToPanic {
						c.innermost(charge.At, note)
					}
				}
			}
		}
	}
	return places
}
