package ir

import "example.com/govet-escape/internal/layout"

// A Copier copies the body of one function into another, giving it variables,
// labels and closures of its own. Variables that the source captures are shared.
type Copier struct {
	Program  *Program
	From, To *Func

	// Call, if not zero, is the inlined call that the copy stands for. The
	// source's parameters and results then become plain locals.
	Call int32
	// Borrows tells that the source is written outside the destination.
	Borrows bool
	// Return, if set, replaces each return statement outside closures.
	Return func(*Node) *Node
	// Types and Instance, if set, close the types and callees of a template.
	Types    *layout.Substitution
	Instance func(*Func) *Func

	vars     map[*Var]*Var
	closures map[*Func]*Func
	current  *Func // the copy that is being filled in
	labels   int64
}

// Signature returns the copies of the source's parameters and results.
func (c *Copier) Signature() (params, results []*Var) {
	c.vars = make(map[*Var]*Var)
	c.current = c.To
	c.Program.copies++
	c.labels = c.Program.copies << 32
	return c.variables(c.From.Params), c.variables(c.From.Results)
}

// Body returns the copy of the source's body. Call it after Signature.
func (c *Copier) Body() *Node { return c.node(c.From.Body) }

// Whole makes the destination a copy of the source.
func (c *Copier) Whole() {
	c.To.Params, c.To.Results = c.Signature()
	c.To.Body = c.Body()
}

// Label returns a label that is unique to this copy and unused by the source.
func (c *Copier) Label() int64 { return c.labels }

func (c *Copier) variables(vars []*Var) []*Var {
	copies := make([]*Var, len(vars))
	for i, v := range vars {
		copies[i] = c.variable(v)
	}
	return copies
}

func (c *Copier) variable(v *Var) *Var {
	if known := c.vars[v]; known != nil {
		return known
	}
	owner, class, pos := c.closures[v.Owner], v.Class, v.Pos
	switch {
	case v.Owner == c.From && c.Call != 0:
		owner, class, pos.Call = c.To, Auto, c.Call
	case v.Owner == c.From:
		owner = c.To
	case owner == nil:
		return v
	}
	fresh := c.Program.NewVar(owner, class, v.Name, pos, c.typ(v.Type))
	c.vars[v] = fresh
	return fresh
}

func (c *Copier) typ(t *layout.Type) *layout.Type {
	if c.Types == nil {
		return t
	}
	return c.Types.Apply(t)
}

func (c *Copier) nodes(list []*Node) []*Node {
	copies := c.Program.NewList(len(list))
	for i, n := range list {
		copies[i] = c.node(n)
	}
	return copies
}

func (c *Copier) node(n *Node) *Node {
	switch {
	case n == nil:
		return nil
	case n.Op == Local:
		return c.variable(n.Var).Node
	case n.Op <= Dict && c.Types == nil:
		return n
	}
	fresh := c.Program.NewNode(n.Op, n.Pos, c.typ(n.Type))
	fresh.Flags, fresh.Int, fresh.Name, fresh.Func = n.Flags, n.Int, n.Name, n.Func
	// Like the compiler, leave positions inside a copied closure or thunk as they are.
	if c.current == c.To && c.From.Kind != Thunk {
		fresh.Pos.Call = c.Call
	}
	fresh.Init, fresh.X, fresh.Y, fresh.List = c.nodes(n.Init), c.node(n.X), c.node(n.Y), c.nodes(n.List)
	switch n.Op {
	case Closure:
		fresh.Func = c.closure(n.Func)
	case FuncRef, MethodValue:
		if c.Instance != nil && n.Func != nil && n.Func.Origin != nil {
			fresh.Func = c.Instance(n.Func)
		}
	case Label, Goto, Break, Continue:
		if n.Int != 0 {
			fresh.Int = c.labels | int64(uint32(n.Int))
		}
	case Return:
		if c.Return != nil && c.current == c.To {
			return c.Return(fresh)
		}
	}
	return c.Program.Settle(fresh)
}

func (c *Copier) closure(fn *Func) *Func {
	fresh := &Func{Kind: fn.Kind, Display: fn.Display, Pos: fn.Pos, Borrowed: fn.Borrowed || c.Borrows}
	fresh.Adopt(c.current)
	if c.closures == nil {
		c.closures = map[*Func]*Func{}
	}
	c.closures[fn] = fresh
	outer := c.current
	c.current = fresh
	fresh.Params, fresh.Results, fresh.Captures = c.variables(fn.Params), c.variables(fn.Results), c.variables(fn.Captures)
	fresh.Body = c.node(fn.Body)
	c.current = outer
	return fresh
}
