package inline

import (
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// devirtualize makes a call through an interface direct, if the interface can
// hold only one type.
//
//	var w io.Writer = &buf; w.Write(p) // w.(*bytes.Buffer).Write(p)
func (x *expansion) devirtualize(call *ir.Node) {
	if call.X.Type.HasShape {
		return
	}
	x.concrete.top = x.top
	clear(x.concrete.seen)
	typ, known := x.concrete.of(call.X)
	if !known || typ == nil || typ.HasShape {
		return
	}
	p := x.program
	methods := p.Methods(typ)
	i := slices.IndexFunc(methods, func(m ir.MethodEntry) bool { return m.Name == call.Name })
	if i < 0 {
		return // an assertion on the way must fail
	}
	method := methods[i]
	receiver := p.Make(ir.Assert, call.Pos, typ, call.X, nil)
	for _, embedded := range method.Path {
		receiver = p.Field(call.Pos, receiver, 0, embedded.String(), embedded)
	}
	if method.Func == nil {
		call.X = receiver // still an interface, which the type embeds
		return
	}
	call.Op, call.X = ir.Call, p.Ref(call.Pos, method.Func, true)
	call.List = slices.Insert(call.List, 0, p.Receiver(call.Pos, receiver, method.Indirect))
}

// concreteTypes finds the dynamic type of an interface from all the assignments
// to it, in whatever order they run.
type concreteTypes struct {
	top      *ir.Func
	assigned map[*ir.Var][]assignment // nil until needed
	seen     map[*ir.Var]bool
}

// An assignment is a value given to a variable.
type assignment struct {
	value  *ir.Node
	result int // which of a call's results
}

// of returns the only dynamic type of n. That is nil if n is always nil.
func (c *concreteTypes) of(n *ir.Node) (typ *layout.Type, known bool) {
	for n.Type.Is(layout.Interface) {
		switch {
		case n.Op == ir.Reinterpret, n.Op == ir.ToInterface, n.Op == ir.Assert && n.Y == nil:
			n = n.X
		case n.Op == ir.Inlined:
			n = n.List[0]
		case n.Op == ir.Local && n.Var.Class == ir.Auto && !n.Var.AddrTaken:
			return c.ofVariable(n.Var)
		default:
			return nil, false
		}
	}
	return n.Type, true
}

func (c *concreteTypes) ofVariable(v *ir.Var) (only *layout.Type, known bool) {
	if c.assigned == nil {
		c.assigned, c.seen = map[*ir.Var][]assignment{}, map[*ir.Var]bool{}
		ir.Walk(c.top.Body, c.note)
		for _, closure := range c.top.Closures {
			ir.Walk(closure.Body, c.note)
		}
	}
	if c.seen[v] {
		return nil, true
	}
	c.seen[v] = true
	for _, a := range c.assigned[v] {
		value := a.value
		if value.Op == ir.Inlined {
			value = value.List[a.result]
		}
		if value.Type == nil {
			return nil, false
		}
		typ, known := c.of(value)
		if !known || typ != nil && only != nil && typ != only {
			return nil, false
		}
		if typ != nil {
			only = typ
		}
	}
	return only, true
}

// note records what a statement assigns to local interfaces.
func (c *concreteTypes) note(n *ir.Node) {
	add := func(target, value *ir.Node, result int) {
		if target != nil && target.Op == ir.Local && target.Type.Is(layout.Interface) && value.Op != ir.Nil {
			c.assigned[target.Var] = append(c.assigned[target.Var], assignment{value, result})
		}
	}
	switch n.Op {
	case ir.Assign:
		if n.Y != nil {
			add(n.X, n.Y, 0)
		}
	case ir.AssignList:
		for i, target := range n.List {
			add(target, n.Y.List[i], 0)
		}
	case ir.AssignTuple:
		for i, target := range n.List {
			add(target, n.Y, i)
		}
	case ir.Range:
		for i, target := range n.Y.List {
			add(target, &ir.Node{Op: ir.TypeRef, Type: n.RangedType(i)}, 0)
		}
	case ir.TypeSwitch:
		for _, clause := range n.List {
			add(clause.X, n.X, 0)
		}
	}
}
