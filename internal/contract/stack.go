package contract

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

// A statement is what an //escape:stack is about.
type statement struct {
	node     ast.Node
	literals []ast.Node // their bodies are other functions' statements
	// producers holds the parentheses of the calls whose result can point to
	// something that they create.
	producers map[token.Pos]bool
	makes     bool // it declares or creates something, to judge by its syntax
}

func (c *checker) readStatement(n ast.Node) *statement {
	s := &statement{node: n, producers: map[token.Pos]bool{}}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			s.literals, s.makes = append(s.literals, n), true
			return false
		case *ast.CompositeLit:
			s.makes = true
		case *ast.Ident:
			v, ok := c.Info.Defs[n].(*types.Var)
			s.makes = s.makes || ok && !v.IsField()
		case *ast.CaseClause:
			s.makes = s.makes || c.Info.Implicits[n] != nil
		case *ast.CallExpr:
			if result := c.Info.TypeOf(n); result != nil && canPoint(result) {
				s.producers[n.Lparen], s.makes = true, true
			}
		}
		return true
	})
	return s
}

// canPoint leaves out errors: a call is not there to create one.
func canPoint(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return under.Info()&types.IsString != 0 || under.Kind() == types.UnsafePointer
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(under.Variables()), func(result *types.Var) bool { return canPoint(result.Type()) })
	case *types.Array:
		return canPoint(under.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(under.Fields()), func(field *types.Var) bool { return canPoint(field.Type()) })
	}
	return t != types.Universe.Lookup("error").Type()
}

func (s *statement) holds(pos token.Pos) bool {
	return checked.Holds(s.node, pos) && !slices.ContainsFunc(s.literals, func(lit ast.Node) bool { return lit.Pos() < pos && pos < lit.End() })
}

func (c *checker) stack(d *directive.Directive) {
	if !c.inFunction(d.Node.Pos()) && !c.inLiteral(d.Node.Pos()) {
		c.reject(d, "//escape:stack checks nothing here: what a package declares is never on a stack")
		return
	}
	tops := c.tops(d, d.Node)
	if tops == nil {
		return
	}
	s := c.readStatement(d.Node)
	for _, top := range tops {
		c.checkStatement(s, top, "")
	}
	for _, caller := range c.inliners(tops) {
		c.checkStatement(s, caller, "where it is inlined into "+c.Name(caller)+", ")
	}
	if !s.makes {
		c.reject(d, "//escape:stack checks nothing here: the statement declares and creates nothing; put it on the variable's declaration")
	}
}

func (c *checker) inLiteral(pos token.Pos) (found bool) {
	for _, file := range c.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			_, isLiteral := n.(*ast.FuncLit)
			inside := n != nil && checked.Holds(n, pos)
			found = found || inside && isLiteral
			return inside
		})
	}
	return found
}

// inliners returns the package's other functions that have a copy of one of tops.
func (c *checker) inliners(tops []*ir.Func) (callers []*ir.Func) {
	own := c.Own()
	c.GraphsOf(own...)
	inlines := map[*ir.Func]bool{}
	for _, call := range c.Program.Calls {
		if slices.Contains(tops, call.Callee) {
			inlines[call.Caller.Top()] = true
		}
	}
	return slices.DeleteFunc(own, func(fn *ir.Func) bool { return !inlines[fn] || slices.Contains(tops, fn) })
}

func (c *checker) checkStatement(s *statement, top *ir.Func, context string) {
	if top.Origin != nil {
		context = "in " + c.InstanceName(top) + ", "
	}
	judge := func(charge cost.Charge) {
		at, found := c.innermost(charge.At, s.holds)
		if own := at == charge.At && charge.Site.Node != nil; !found || !own && (!s.producers[at.Token()] || charge.ToPanic) {
			return
		}
		text, steps := c.describe(charge, at)
		s.makes = true
		c.report(Finding{Pos: at.Token(), Rule: rule.Stack, Steps: steps, Message: "the statement is marked //escape:stack, but " + context + text})
	}
	for _, fn := range c.analysed(top) {
		for _, charge := range c.charges(fn) {
			judge(charge)
		}
	}
	for _, graph := range c.GraphsOf(top) {
		for _, site := range c.Ledger(graph).Sites() {
			if site.Func.Top() != top || !s.holds(site.At.Token()) {
				continue
			}
			s.makes = s.makes || site.Node.Op != ir.Local
			// These have no charge: a variable of size zero is not on the stack
			// either, and a slice that leaves its buffer is charged where it grows.
			if site.Node.Op == ir.Local && site.Escapes {
				judge(site.Charge())
			}
		}
	}
}
