package ir

import "example.com/govet-escape/internal/layout"

// Nodes, lists and variables are made by the million and die together, so they
// are cut from slabs.
const slab = 128

// NewNode returns a node that the caller must fill in and settle.
func (p *Program) NewNode(op Op, pos Pos, typ *layout.Type) *Node {
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, slab)
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	n.Op, n.Pos, n.Type = op, pos, typ
	return n
}

// Make returns a settled node with up to two operands.
func (p *Program) Make(op Op, pos Pos, typ *layout.Type, x, y *Node) *Node {
	n := p.NewNode(op, pos, typ)
	n.X, n.Y = x, y
	return p.Settle(n)
}

// MakeList returns a node that has only a List, which it keeps.
func (p *Program) MakeList(op Op, pos Pos, typ *layout.Type, list []*Node) *Node {
	n := p.NewNode(op, pos, typ)
	n.List = list
	return n
}

// MakeInt returns a node that has only an Int.
func (p *Program) MakeInt(op Op, pos Pos, typ *layout.Type, value int64) *Node {
	n := p.NewNode(op, pos, typ)
	n.Int = value
	return n
}

// NewList returns a list of the given length, with no spare capacity.
func (p *Program) NewList(length int) []*Node {
	if length == 0 {
		return nil
	}
	if len(p.lists) < length {
		p.lists = make([]*Node, max(length, 4*slab))
	}
	list := p.lists[:length:length]
	p.lists = p.lists[length:]
	return list
}

// ListOf returns a copy of nodes.
func (p *Program) ListOf(nodes ...*Node) []*Node {
	list := p.NewList(len(nodes))
	copy(list, nodes)
	return list
}

// NewVar returns a variable of owner.
func (p *Program) NewVar(owner *Func, class Class, name string, pos Pos, typ *layout.Type) *Var {
	if len(p.locals) == 0 {
		p.locals = make([]Var, slab)
	}
	v := &p.locals[0]
	p.locals = p.locals[1:]
	*v = Var{ID: p.vars, Class: class, Name: name, Pos: pos, Type: typ, Owner: owner, Node: p.NewNode(Local, pos, typ)}
	v.Node.Var = v
	p.vars++
	return v
}

// Declarations returns a Declare for each variable.
func (p *Program) Declarations(vars ...*Var) []*Node {
	list := p.NewList(len(vars))
	for i, v := range vars {
		list[i] = p.Make(Declare, v.Pos, nil, v.Node, nil)
	}
	return list
}

// Define returns "v := value", or "var v" if value is nil.
func (p *Program) Define(pos Pos, v *Var, value *Node) *Node {
	n := p.NewNode(Assign, pos, nil)
	n.Init, n.X, n.Y = p.Declarations(v), v.Node, value
	if value != nil {
		n.Flags = Defines
	}
	return p.Settle(n)
}

// AssignAll returns "targets = values", which also declares the given variables.
func (p *Program) AssignAll(pos Pos, targets, values []*Node, declared []*Var) *Node {
	n := p.MakeList(AssignList, pos, nil, targets)
	n.Y = p.MakeList(Seq, pos, nil, values)
	if len(declared) > 0 {
		n.Flags, n.Init = Defines, p.Declarations(declared...)
	}
	return p.Settle(n)
}

// Uses returns the node of each variable.
func (p *Program) Uses(vars []*Var) []*Node {
	list := p.NewList(len(vars))
	for i, v := range vars {
		list[i] = v.Node
	}
	return list
}

// AddrOf returns an &x that the source leaves implicit.
func (p *Program) AddrOf(pos Pos, x *Node) *Node {
	n := p.Make(AddrOf, pos, p.Types.PointerTo(x.Type), x, nil)
	n.Flags = Implicit
	return n
}

// Field returns x.name, where x is a struct or points to one.
func (p *Program) Field(pos Pos, x *Node, index int, name string, typ *layout.Type) *Node {
	n := p.MakeInt(Field, pos, typ, int64(index))
	if x.Type.Is(layout.Pointer) {
		n.Op = FieldOfPtr
	}
	n.X, n.Name = x, name
	return n
}

// Receiver takes the address of x, or dereferences it, to suit a method.
func (p *Program) Receiver(pos Pos, x *Node, indirect bool) *Node {
	switch isPointer := x.Type.Is(layout.Pointer); {
	case isPointer && !indirect:
		return p.Make(Deref, pos, x.Type.Elem(), x, nil)
	case indirect && !isPointer:
		return p.AddrOf(pos, x)
	}
	return x
}

// The sizes of the compiler's expressions for generic dictionaries and types.
const (
	StaticWord = 2 // &symbol
	DictWord   = 4 // (*dict)[i]
)

// Spread evaluates an expression with several values into temporaries of fn.
// It returns the assignment and the temporaries.
func (p *Program) Spread(fn *Func, pos Pos, tuple *Node, types []*layout.Type) (assign *Node, values []*Node) {
	temps := make([]*Var, len(types))
	for i, typ := range types {
		temps[i] = p.NewVar(fn, Auto, "", pos, typ)
	}
	assign = p.MakeList(AssignTuple, pos, nil, p.Uses(temps))
	assign.Flags, assign.Init, assign.Y = Defines, p.Declarations(temps...), tuple
	return p.Settle(assign), p.Uses(temps)
}

// Forward gives fn a body that only returns the results of callee(args...).
func (p *Program) Forward(fn *Func, callee *Node, args []*Node) {
	call := p.MakeList(Call, fn.Pos, nil, args)
	call.X = callee
	statement := call
	switch len(fn.Results) {
	case 0:
	case 1:
		call.Type = fn.Results[0].Type
		statement = p.MakeList(Return, fn.Pos, nil, p.ListOf(call))
	default:
		types := make([]*layout.Type, len(fn.Results))
		for i, result := range fn.Results {
			types[i] = result.Type
		}
		assign, values := p.Spread(fn, fn.Pos, call, types)
		statement = p.MakeList(Return, fn.Pos, nil, values)
		statement.Init = p.ListOf(assign)
	}
	fn.Body = p.MakeList(Seq, fn.Pos, nil, p.ListOf(statement))
}

// Ref returns a reference to a function, or to a method as a function.
func (p *Program) Ref(pos Pos, fn *Func, method bool) *Node {
	n := p.NewNode(FuncRef, pos, nil)
	n.Func = fn
	if method {
		n.Flags = Method
	}
	return n
}
