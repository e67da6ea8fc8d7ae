package escape

import (
	"fmt"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// A walker adds the edges of one function.
type walker struct {
	*Solver
	fn      *ir.Func
	depth   int32
	looping map[int64]bool // the labels that a later goto returns to
}

func (s *Solver) walkFunc(fn *ir.Func) {
	if fn.Body != nil {
		w := walker{Solver: s, fn: fn, depth: 1}
		w.stmts(fn.Body.List)
	}
}

func (w *walker) stmts(list []*ir.Node) {
	for _, n := range list {
		w.stmt(n)
	}
}

// block undoes at its end what a looping label in it did.
func (w *walker) block(list []*ir.Node) {
	depth := w.depth
	w.stmts(list)
	w.depth = depth
}

func (w *walker) stmt(n *ir.Node) {
	w.stmts(n.Init)
	switch n.Op {
	case ir.Break, ir.Continue, ir.Goto, ir.Fallthrough:
	case ir.Seq, ir.Block:
		w.stmts(n.List)
	case ir.Declare:
		w.declare(n.X.Var)
	case ir.Label:
		if w.isLooping(n.Int) {
			w.depth++
		}
	case ir.If:
		w.discard(n.X)
		w.block(n.List[0].List)
		w.block(n.List[1].List)
	case ir.For:
		w.depth++
		w.discard(n.X)
		if n.Y != nil {
			w.stmt(n.Y)
		}
		w.block(n.List)
		w.depth--
	case ir.Range:
		w.rangeStmt(n)
	case ir.Switch:
		w.discard(n.X)
		for _, clause := range n.List {
			w.discardAll(clause.Y.List)
			w.block(clause.List)
		}
	case ir.TypeSwitch:
		w.typeSwitch(n)
	case ir.Select:
		for _, clause := range n.List {
			if clause.Y != nil {
				w.stmt(clause.Y)
			}
			w.block(clause.List)
		}
	case ir.Send: // c <- &x
		w.discard(n.X)
		w.expr(toHeap(ir.Sent, n), n.Y)
	case ir.Assign, ir.AssignOp:
		w.assign(n, []*ir.Node{n.X}, []*ir.Node{n.Y})
	case ir.AssignList:
		w.assign(n, n.List, n.Y.List)
	case ir.AssignTuple:
		w.assignTuple(n)
	case ir.Return:
		w.assign(n, w.program.Uses(w.fn.Results), n.List)
	case ir.Go, ir.Defer:
		w.postpone(n)
	case ir.Receive:
		w.discard(n.X)
	default:
		if n.Op < ir.Call || n.Op > ir.DeferToken {
			panic(fmt.Sprintf("unexpected statement %d", n.Op))
		}
		w.call(nil, n)
	}
}

func (w *walker) declare(v *ir.Var) place {
	at := w.variable(v)
	w.locations[at].depth = w.depth
	return at
}

// isLooping reports whether a goto after a label makes it the start of a loop.
//
//	again: x := 1; p = &x; goto again
func (w *walker) isLooping(label int64) bool {
	if uint32(label) == 0 { // the end of an inlined body
		return false
	}
	if w.looping == nil {
		w.looping = map[int64]bool{}
		ir.Walk(w.fn.Body, func(n *ir.Node) {
			if _, passed := w.looping[n.Int]; n.Op == ir.Label || n.Op == ir.Goto && passed {
				w.looping[n.Int] = n.Op == ir.Goto
			}
		})
	}
	return w.looping[label]
}

// rangeStmt evaluates the operand outside the loop.
//
//	for _, v := range s // v = *s
func (w *walker) rangeStmt(n *ir.Node) {
	operand := w.newLocation(nil, w.fn, w.depth)
	w.expr(hole{dst: operand}, n.X)
	w.depth++
	targets := w.targets(n, n.Y.List)
	if len(targets) == 2 {
		value := targets[1]
		if value.Cause == ir.Assigned {
			value.Cause = ir.Ranged
		}
		if !n.X.Type.Is(layout.Array) {
			value = value.shift(1)
		}
		w.flow(value, operand)
	}
	w.noteReassigned(n, targets)
	w.block(n.List)
	w.depth--
}

func (w *walker) typeSwitch(n *ir.Node) {
	var holes []hole
	for _, clause := range n.List {
		if clause.X == nil {
			continue
		}
		if at := w.declare(clause.X.Var); clause.X.Type.HasPointers() {
			holes = append(holes, unboxed(hole{dst: at}.because(ir.Assigned, clause), clause.X.Type))
		}
	}
	w.expr(w.tee(holes...), n.X)
	for _, clause := range n.List {
		w.block(clause.List)
	}
}

// postpone handles go and defer, whose call has no arguments of its own.
//
//	defer f(&x)         // x stays: the frame has room for this one call
//	for { defer f(&x) } // x moves
//	go f(&x)            // x moves
func (w *walker) postpone(n *ir.Node) {
	k := toHeap(ir.Started, n)
	if n.Op == ir.Defer {
		if k = toHeap(ir.Deferred, n); w.depth == 1 && n.Y == nil {
			k = hole{dst: w.newLocation(nil, w.fn, w.depth)}
		}
	}
	w.expr(k, n.X.X)
}
