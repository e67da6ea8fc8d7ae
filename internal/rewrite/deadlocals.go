package rewrite

import (
	"slices"

	"example.com/govet-escape/internal/ir"
)

// DeadLocals drops assignments of names, constants and closures to locals that
// nothing reads. After inlining, that removes most closures:
//
//	f := func() { x++ }; f() // once f is inlined, nothing captures x
//
// The zero value is ready to use, for the functions of one Program.
type DeadLocals struct {
	live    []bool  // by variable
	last    []int32 // by variable: one more than the index of its latest pending assignment
	pending []pendingAssignment
	visit   func(*ir.Node)
}

type pendingAssignment struct {
	target, value **ir.Node
	previous      int32
}

// Remove rewrites a top-level function and its closures.
func (d *DeadLocals) Remove(p *ir.Program, top *ir.Func) {
	d.visit = d.use
	d.live = append(d.live, make([]bool, p.NumVars()-len(d.live))...)
	d.last = append(d.last, make([]int32, p.NumVars()-len(d.last))...)
	d.pending = d.pending[:0]
	d.use(top.Body)
	for _, closure := range top.Closures {
		if !closure.Captive() { // it is compiled even if nothing refers to it
			d.use(closure.Body)
		}
	}
	for _, a := range d.pending {
		if v := (*a.target).Var; v == nil || !d.live[v.ID] {
			*a.target, *a.value = p.NewNode(ir.Blank, ir.Pos{}, nil), p.NewNode(ir.Nil, ir.Pos{}, nil)
		}
	}
}

func (d *DeadLocals) use(n *ir.Node) {
	switch n.Op {
	case ir.Declare:
	case ir.Local:
		if id := n.Var.ID; !d.live[id] {
			d.live[id] = true
			for i := d.last[id]; i != 0; i = d.pending[i-1].previous {
				if value := *d.pending[i-1].value; value != nil {
					d.use(value)
				}
			}
		}
	case ir.Closure:
		n.EachChild(d.visit)
		for _, v := range n.Func.Captures {
			d.use(v.Node)
		}
		if n.Func.Captive() {
			d.use(n.Func.Body)
		}
	case ir.Assign:
		d.assign(&n.X, &n.Y, false)
	case ir.AssignList:
		// "_ = x" is how one says that x is used, but "_, y = x, z" is not.
		blankIsDead := slices.ContainsFunc(n.List, func(target *ir.Node) bool { return target.Op != ir.Blank })
		for i := range n.List {
			d.assign(&n.List[i], &n.Y.List[i], blankIsDead)
		}
	default:
		if n.Op > ir.Dict {
			n.EachChild(d.visit)
		}
	}
}

func (d *DeadLocals) assign(target, value **ir.Node, blankIsDead bool) {
	v := (*target).Var
	if pure := *value == nil || (*value).Op <= ir.FuncRef || (*value).Op == ir.Closure && len((*value).Init) == 0; pure {
		if v != nil && v.Class != ir.Result && !d.live[v.ID] {
			d.pending = append(d.pending, pendingAssignment{target, value, d.last[v.ID]})
			d.last[v.ID] = int32(len(d.pending))
			return
		}
		if (*target).Op == ir.Blank && blankIsDead {
			d.pending = append(d.pending, pendingAssignment{target: target, value: value})
			return
		}
	}
	if v == nil {
		d.use(*target)
	}
	if *value != nil {
		d.use(*value)
	}
}
