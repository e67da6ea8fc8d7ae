package rewrite

import (
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// KeepBenchmarksAlive takes the address of what each statement in a b.Loop loop
// computes, so that it is not optimized away. That moves nothing by itself, but
// it stops a variable from being devirtualized or captured by value.
//
//	for b.Loop() { y := f(x) } // y := f(x); runtime.KeepAlive(&y)
//
// Discarded gives the types of the call statements that have several results.
func KeepBenchmarksAlive(p *ir.Program, top *ir.Func, discarded map[*ir.Node][]*layout.Type) {
	for _, fn := range append([]*ir.Func{top}, top.Closures...) {
		(&keeper{Program: p, fn: fn, discarded: discarded}).visit(fn.Body, false)
	}
}

type keeper struct {
	*ir.Program
	fn        *ir.Func
	discarded map[*ir.Node][]*layout.Type
}

func isBenchmarkLoop(n *ir.Node) bool {
	if n.Op != ir.For || n.X == nil || n.X.Op != ir.Call {
		return false
	}
	callee := n.X.X.Func
	return callee != nil && callee.Package == "testing" && callee.Name == "B.Loop"
}

func (k *keeper) visit(n *ir.Node, inLoop bool) {
	inLoop = inLoop || isBenchmarkLoop(n)
	n.EachChild(func(child *ir.Node) { k.visit(child, inLoop) })
	switch {
	case !inLoop:
	case n.Op == ir.If:
		k.statements(n.List[0].List)
		k.statements(n.List[1].List)
	case n.Op == ir.For, n.Op == ir.Range, n.Op == ir.Block, n.Op == ir.Case:
		k.statements(n.List)
	}
}

func (k *keeper) statements(list []*ir.Node) {
	for i, n := range list {
		block, kept := k.statement(n)
		for _, name := range kept {
			if name != nil {
				pointer := k.Make(ir.ToInterface, n.Pos, k.Types.Make(layout.Interface, 0), k.AddrOf(n.Pos, name), nil)
				block = append(block, k.MakeList(ir.Builtin, n.Pos, nil, k.ListOf(k.Ref(n.Pos, nil, false), pointer)))
			}
		}
		if len(kept) > 0 {
			list[i] = k.MakeList(ir.Block, n.Pos, nil, block)
		}
	}
}

// statement returns what replaces n, and the variables to keep alive after it.
func (k *keeper) statement(n *ir.Node) (block, kept []*ir.Node) {
	target := func(operand **ir.Node, value *ir.Node) {
		if (*operand).Op == ir.Blank {
			temp := k.NewVar(k.fn, ir.Auto, "", n.Pos, value.Type)
			*operand, n.Init = temp.Node, append(n.Init, k.Declarations(temp)...)
		}
		kept = append(kept, variableOf(*operand))
	}
	argument := func(operand **ir.Node) {
		if variableOf(*operand) == nil {
			temp := k.NewVar(k.fn, ir.Auto, "", n.Pos, (*operand).Type)
			block, *operand = append(block, k.Define(n.Pos, temp, *operand)), temp.Node
		}
		kept = append(kept, variableOf(*operand))
	}
	switch n.Op {
	case ir.Assign, ir.AssignOp:
		target(&n.X, n.Y)
	case ir.AssignList:
		for i := range n.List {
			target(&n.List[i], n.Y.List[i])
		}
	case ir.Call, ir.InterfaceCall, ir.Builtin:
		results := k.discarded[n]
		if n.Type != nil {
			results = []*layout.Type{n.Type}
		}
		if len(results) > 0 {
			assign, temps := k.Spread(k.fn, n.Pos, n, results)
			return []*ir.Node{assign}, temps
		}
		for i, arg := range n.List {
			if arg.Op != ir.SliceLit {
				argument(&n.List[i])
				continue
			}
			for j, element := range arg.List {
				if element.Op != ir.KeyValue {
					argument(&arg.List[j])
				}
			}
		}
	}
	return append(block, n), kept
}

// variableOf returns the variable that n is made from, or nil.
func variableOf(n *ir.Node) *ir.Node {
	for {
		switch n.Op {
		case ir.Local, ir.Global:
			return n
		case ir.Slice:
			if !n.X.Type.Is(layout.Slice) {
				return nil
			}
		case ir.Field, ir.FieldOfPtr, ir.Index, ir.MapIndex, ir.AddrOf, ir.Reinterpret, ir.ConvertNumber, ir.ToInterface:
		default:
			return nil
		}
		n = n.X
	}
}
