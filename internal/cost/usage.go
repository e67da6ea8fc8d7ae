package cost

import (
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// A usage tells how a function that captures nothing, and the closures that
// share its variables, use them. It walks them when a variable is first asked about.
type usage struct {
	program *ir.Program
	top     *ir.Func

	vars  map[*ir.Var]*variable
	jumps bool // there is a goto, so any statement may repeat or be skipped
	// grows holds the appends whose results are counted in a variable's extent.
	grows map[*ir.Node]*ir.Var

	// The state of the walk.
	fn       *ir.Func
	loops    []*ir.Node
	branches int
}

type variable struct {
	writes    []use // a nil value is an unknown one
	appends   []use // the calls that append to it
	stores    []use // into it, if it is a map
	handovers []use // the statements that copy it elsewhere

	captured, inLoop bool
	loops, branches  int // around its declaration
	// A plain use makes no alias, except by a handover.
	uses, plainUses int
	appendWeight    int // of the appends to itself; more in loops

	extent *extent
}

// A use is a node, and what lies between it and the variable's declaration.
type use struct {
	value     *ir.Node
	loops     []*ir.Node
	optional  bool
	inClosure bool
}

func (b *body) usage() *usage {
	top := b.fn
	for top.Captive() {
		top = top.Parent
	}
	u := b.usages[top]
	if u == nil {
		u = &usage{program: b.program, top: top}
		set(&b.usages, top, u)
	}
	return u
}

func (u *usage) variable(v *ir.Var) *variable {
	if u.vars == nil {
		u.vars, u.fn = map[*ir.Var]*variable{}, u.top
		u.walk(u.top.Body)
	}
	info := u.vars[v]
	if info == nil {
		info = &variable{}
		u.vars[v] = info
	}
	return info
}

// tracked returns nil unless n is a variable of a kind that is asked about.
func (u *usage) tracked(n *ir.Node) *variable {
	if n == nil || n.Op != ir.Local {
		return nil
	}
	switch n.Type.Kind() {
	case layout.Slice, layout.Map, layout.Func, layout.Int, layout.Uint:
		return u.variable(n.Var)
	}
	return nil
}

func (u *usage) here(of *ir.Node, value *ir.Node) use {
	v := u.vars[of.Var]
	loops := u.loops[min(v.loops, len(u.loops)):]
	return use{value, slices.Clone(loops), u.branches > v.branches || len(loops) > 0, of.Var.Owner != u.fn}
}

func (u *usage) plain(n *ir.Node) {
	if v := u.tracked(n); v != nil {
		v.plainUses++
	}
}

func (u *usage) handOver(n, stmt *ir.Node) {
	if v := u.tracked(n); v != nil && n.Type.Is(layout.Slice) {
		v.plainUses++
		v.handovers = append(v.handovers, u.here(n, stmt))
	}
}

func (u *usage) walk(n *ir.Node) {
	if v := u.tracked(n); v != nil {
		v.uses++
	}
	if n == nil || n.Op <= ir.Dict {
		return
	}
	u.walkAll(n.Init)
	switch n.Op {
	case ir.For, ir.Range:
		u.loop(n)
		return
	case ir.Case:
		u.declare(n.X)
		u.write(n.X, nil, n)
		fallthrough
	case ir.If, ir.Inlined: // an inlined body can return early
		u.branches++
		defer func() { u.branches-- }()
	default:
		u.note(n)
	}
	u.walk(n.X)
	u.walk(n.Y)
	u.walkAll(n.List)
}

func (u *usage) walkAll(list []*ir.Node) {
	for _, n := range list {
		u.walk(n)
	}
}

func (u *usage) loop(n *ir.Node) {
	if n.Op == ir.Range {
		// Since Go 1.27 the loop's hidden copy of a slice counts as a handover.
		if u.program.Target.Release >= 27 && n.X.Type.Is(layout.Slice) {
			u.handOver(n.X, n)
		} else {
			u.plain(n.X)
		}
	}
	u.loops = append(u.loops, n)
	n.EachTarget(func(target *ir.Node) { u.write(target, nil, n) })
	u.walk(n.X)
	u.walkAll(n.List)
	u.walk(n.Y)
	u.loops = u.loops[:len(u.loops)-1]
}

func (u *usage) declare(n *ir.Node) {
	if v := u.tracked(n); v != nil {
		v.loops, v.branches, v.inLoop = len(u.loops), u.branches, len(u.loops) > 0
		v.plainUses++
	}
}

func (u *usage) note(n *ir.Node) {
	switch n.Op {
	case ir.Declare:
		u.declare(n.X)
	case ir.Assign:
		if n.Y == nil {
			u.write(n.X, &ir.Node{Op: ir.Nil, Type: n.X.Type}, n)
		} else {
			u.write(n.X, n.Y, n)
		}
	case ir.AssignList:
		for i, target := range n.List {
			u.write(target, n.Y.List[i], n)
		}
	case ir.AssignOp, ir.AssignTuple:
		n.EachTarget(func(target *ir.Node) { u.write(target, nil, n) })
	case ir.Return:
		u.noteReturn(n)
	case ir.Goto:
		u.jumps = u.jumps || isWritten(n.Int)
	case ir.Index, ir.MapIndex, ir.Len:
		u.plain(n.X)
	case ir.AddrOf: // &s[i] is an alias
		if root := ir.Root(n.X); root.Op == ir.Index && u.tracked(root.X) != nil && (root == n.X || u.program.Target.Release >= 27) {
			u.tracked(root.X).uses++
		}
	case ir.Builtin, ir.Clear:
		if len(n.List) > 0 && n.List[0].Op == ir.Local && n.List[0].Type.Is(layout.Map) {
			u.plain(n.List[0])
		}
	case ir.Append:
		if v := u.tracked(n.List[0]); v != nil {
			v.appends = append(v.appends, u.here(n.List[0], n))
		}
	case ir.Call:
		u.noteArguments(n)
	case ir.Closure:
		u.closure(n.Func)
	}
}

func (u *usage) noteReturn(n *ir.Node) {
	for _, value := range n.List {
		u.handOver(value, n)
	}
	if len(n.List) == 0 {
		for _, result := range u.fn.Results {
			u.handOver(result.Node, n)
			if v := u.tracked(result.Node); v != nil {
				v.uses++
			}
		}
	}
}

func (u *usage) noteArguments(call *ir.Node) {
	fun := ir.StaticValue(call.X)
	if fun.Op != ir.FuncRef && fun.Op != ir.Closure || fun.Func == nil || len(fun.Func.Tags) != len(call.List) {
		return
	}
	for i, arg := range call.List {
		if arg.Op == ir.Local && arg.Type.Is(layout.Slice) && fun.Func.Tags[i].Leaks == (ir.Leaks{}) {
			u.plain(arg)
		}
	}
}

func (u *usage) closure(fn *ir.Func) {
	for _, captured := range fn.Captures {
		if v := u.tracked(captured.Node); v != nil {
			v.captured = true
		}
	}
	if !fn.Captive() {
		return
	}
	outer, loops := u.fn, u.loops
	u.fn, u.loops = fn, nil
	u.walk(fn.Body)
	u.fn, u.loops = outer, loops
}

func (u *usage) write(target, value, stmt *ir.Node) {
	u.handOver(value, stmt)
	if target != nil && target.Op == ir.MapIndex {
		if v := u.tracked(target.X); v != nil {
			v.stores = append(v.stores, u.here(target.X, stmt))
		}
	}
	v := u.tracked(target)
	if v == nil {
		return
	}
	write := u.here(target, value)
	v.writes = append(v.writes, write)
	switch {
	case value == nil:
	case value.Op == ir.Nil, value.Op == ir.SliceLit, value.Op == ir.MakeMap, value.Op == ir.MapLit:
		v.plainUses++
	case value.Op == ir.Slice && value.X == target && value.List[2] == nil:
		v.plainUses += 2
	case value.Op == ir.Append && value.List[0] == target:
		v.plainUses += 2
		v.appendWeight += 1 + len(write.loops)
	}
}
