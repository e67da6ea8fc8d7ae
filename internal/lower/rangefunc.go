package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"example.com/govet-escape/internal/ir"
)

// The body of a range-over-func loop becomes a closure:
//
//	for x := range f { ... }
//
//	var #next int    // if the body jumps out: where to
//	var #state = ... // to catch an iterator that goes on after false
//	var #yield = func(x T) bool { ...; return true }
//	f(#yield)
//	if #next == ... { ... }
//
// The hidden variables can escape, and the hidden statements count toward
// inline costs, so both match the compiler's. Their constants matter to neither.

// A frame is a function of the source, which its range bodies are part of.
type frame struct {
	fn      *ir.Func
	targets []branchTarget // the enclosing statements that break can leave
	loops   []*rangeLoop   // the enclosing range-over-func loops
	states  int

	// Declared before the outermost loop, when first needed.
	next, defers *ir.Var
	declarations []*ir.Node
}

type branchTarget struct {
	stmt  ast.Stmt
	label types.Object
}

// A rangeLoop records which jumps must be passed on after the iterator returns.
type rangeLoop struct {
	stmt                       *ast.RangeStmt
	state                      *ir.Var
	returns, breaks, continues bool
	branches                   []*ast.BranchStmt
}

func (b *builder) rangeFunc(s *ast.RangeStmt, iterator *types.Signature) {
	f, start := b.frame, ir.PosOf(s.For)
	f.states++
	loop := &rangeLoop{stmt: s, state: b.NewVar(b.fn, ir.Auto, "#state"+strconv.Itoa(f.states), start, b.pkg.types.integer())}
	yield := core(iterator.Params().At(0).Type()).(*types.Signature)

	f.loops = append(f.loops, loop)
	body := b.closure(ir.RangeBody, s.For, b.typ(yield), func(fn *ir.Func) {
		fn.Results = []*ir.Var{b.NewVar(fn, ir.Result, "#r", start, b.pkg.types.boolean())}
		fn.Body = b.seq(b.collect(func() { b.rangeBody(loop, yield) }))
	})
	f.loops = f.loops[:len(f.loops)-1]

	yieldVar := b.NewVar(b.fn, ir.Auto, "#yield", ir.Pos{}, body.Type)
	call := b.callWith(s.X, start, b.ListOf(b.convertTo(b.typ(iterator.Params().At(0).Type()), start, yieldVar.Node)))
	statements := b.collect(func() {
		b.emit(b.Define(start, loop.state, b.code()))
		b.emit(b.Define(start, yieldVar, body))
		b.emit(call)
		b.emitIf(start, loop.state, func() { b.emitRangeCheck(start, b.code()) })
		b.emitSet(start, loop.state)
		b.afterRangeFunc(loop)
	})
	if len(f.loops) == 0 {
		b.pkg.pending = append(b.pkg.pending, f.declarations...)
		f.next, f.defers, f.declarations = nil, nil, nil
	}
	b.pkg.pending = append(b.pkg.pending, statements...)
}

func (b *builder) rangeBody(loop *rangeLoop, yield *types.Signature) {
	s, fn := loop.stmt, b.fn
	operands := rangeOperands(s)
	for i := range yield.Params().Len() {
		param := b.NewVar(fn, ir.Param, "#p"+strconv.Itoa(i+1), fn.Pos, b.typ(yield.Params().At(i).Type()))
		if i < len(operands) && s.Tok == token.DEFINE {
			if param = b.declare(b.info.Defs[operands[i].(*ast.Ident)].(*types.Var), ir.Param); param.Name == "_" {
				param.Name = "~p" + strconv.Itoa(i)
			}
		} else if i < len(operands) {
			target, _ := b.targets(operands[i : i+1])
			pos := b.posOf(operands[i])
			b.emit(b.Make(ir.Assign, pos, nil, target[0], b.convertTo(target[0].Type, pos, param.Node)))
		}
		fn.Params = append(fn.Params, param)
	}
	previous := b.NewVar(fn, ir.Auto, "#tmpState", ir.Pos{}, loop.state.Type)
	b.emit(b.Define(fn.Pos, previous, b.use(loop.state)))
	b.emitSet(fn.Pos, loop.state)
	b.emitIf(fn.Pos, previous, func() { b.emitRangeCheck(fn.Pos, previous.Node) })
	if !b.stmts(s.Body.List) {
		b.emitYieldResult(ir.PosOf(s.Body.Rbrace))
	}
}

// afterRangeFunc emits the jumps that a loop's body asked for.
func (b *builder) afterRangeFunc(loop *rangeLoop) {
	pos := ir.PosOf(loop.stmt.Body.Rbrace)
	on := func(wanted, reset bool, action func()) {
		if wanted {
			b.emitIf(pos, b.next(), func() {
				if reset {
					b.emitSet(pos, b.next())
				}
				action()
			})
		}
	}
	for _, branch := range loop.branches {
		on(true, true, func() { b.emit(b.plainBranch(branch)) })
	}
	if len(b.frame.loops) == 0 {
		on(loop.returns, false, func() { b.emit(b.NewNode(ir.Return, pos, nil)) })
		return
	}
	leave := func() { b.emitYieldResult(pos) }
	on(loop.returns, false, leave)
	on(true, false, func() { b.emitRangeCheck(pos, b.code()) })
	on(loop.continues, true, leave)
	on(loop.breaks, true, leave)
	on(loop.continues || loop.breaks, false, leave)
}

// branchDepth returns how many range-over-func loops enclose the destination
// of s, and whether it is the next such loop itself.
func (b *builder) branchDepth(s *ast.BranchStmt) (depth int, toLoop bool) {
	label := b.info.Uses[s.Label]
	var destination token.Pos
	if s.Tok == token.GOTO {
		destination = label.Pos()
	} else {
		for _, target := range slices.Backward(b.frame.targets) {
			_, isFor := target.stmt.(*ast.ForStmt)
			_, isRange := target.stmt.(*ast.RangeStmt)
			if label == nil && (s.Tok == token.BREAK || isFor || isRange) || label != nil && label == target.label {
				destination = target.stmt.Pos()
				break
			}
		}
	}
	for depth, loop := range b.frame.loops {
		if body := loop.stmt.Body; destination < body.Pos() || destination >= body.End() {
			return depth, destination == loop.stmt.Pos()
		}
	}
	return len(b.frame.loops), false
}

func (b *builder) leavesRangeBody(s *ast.BranchStmt) bool {
	if len(b.frame.loops) == 0 || s.Tok == token.FALLTHROUGH {
		return false
	}
	depth, _ := b.branchDepth(s)
	return depth < len(b.frame.loops)
}

func (b *builder) branchFromRangeBody(s *ast.BranchStmt) {
	pos := ir.PosOf(s.Pos())
	depth, toLoop := b.branchDepth(s)
	left := b.frame.loops[depth:]
	if toLoop && len(left) == 1 {
		b.emitYieldResult(pos)
		return
	}
	inner := left[1:]
	switch {
	case !toLoop:
		same := func(other *ast.BranchStmt) bool { return other.Tok == s.Tok && other.Label.Name == s.Label.Name }
		if !slices.ContainsFunc(left[0].branches, same) {
			left[0].branches = append(left[0].branches, s)
		}
	case s.Tok == token.CONTINUE:
		inner[0].continues, inner = true, inner[1:]
	}
	for _, loop := range inner {
		loop.returns, loop.breaks = loop.returns || !toLoop, loop.breaks || toLoop
	}
	b.emitSet(pos, b.next())
	b.emitYieldResult(pos)
}

func (b *builder) returnFromRangeBody(pos ir.Pos, values []*ir.Node) {
	results := b.frame.fn.Results
	if len(values) > 0 {
		targets := b.NewList(len(results))
		for i, result := range results {
			if result.Name[0] == '~' {
				result.Name = "#rv" + strconv.Itoa(i+1)
			}
			targets[i] = b.use(result)
		}
		if len(targets) == 1 {
			b.emit(b.Make(ir.Assign, pos, nil, targets[0], values[0]))
		} else {
			b.emit(b.AssignAll(pos, targets, values, nil))
		}
	}
	for _, loop := range b.frame.loops {
		loop.returns = true
	}
	b.emitSet(pos, b.next())
	b.emitYieldResult(pos)
}

// deferToken returns what ties a defer in a range body to the outer function.
func (b *builder) deferToken() *ir.Node {
	f := b.frame
	if len(f.loops) == 0 {
		return nil
	}
	if f.defers == nil {
		f.defers = b.NewVar(f.fn, ir.Auto, "#defers", ir.Pos{}, b.pkg.types.word())
		f.declarations = append(f.declarations, b.Define(ir.Pos{}, f.defers, b.NewNode(ir.DeferToken, ir.Pos{}, f.defers.Type)))
	}
	return b.use(f.defers)
}

func (b *builder) next() *ir.Var {
	f := b.frame
	if f.next == nil {
		f.next = b.NewVar(f.fn, ir.Auto, "#next", ir.Pos{}, b.pkg.types.integer())
		f.declarations = append(f.declarations, b.Define(ir.Pos{}, f.next, nil))
	}
	return f.next
}

func (b *builder) code() *ir.Node { return b.NewNode(ir.Const, ir.Pos{}, b.pkg.types.integer()) }

func (b *builder) emitSet(pos ir.Pos, v *ir.Var) {
	b.emit(b.Make(ir.Assign, pos, nil, b.use(v), b.code()))
}

func (b *builder) emitIf(pos ir.Pos, v *ir.Var, then func()) {
	cond := b.MakeInt(ir.Binary, pos, b.pkg.types.boolean(), int64(token.EQL))
	cond.X, cond.Y = b.use(v), b.code()
	b.emit(b.ifThen(pos, cond, b.collect(then), nil))
}

func (b *builder) emitRangeCheck(pos ir.Pos, state *ir.Node) {
	b.emit(b.MakeList(ir.RangeCheck, pos, nil, b.ListOf(state)))
}

// emitYieldResult ends one run of the innermost loop's body.
func (b *builder) emitYieldResult(pos ir.Pos) {
	b.emitSet(pos, b.frame.loops[len(b.frame.loops)-1].state)
	b.emit(b.MakeList(ir.Return, pos, nil, b.ListOf(b.NewNode(ir.Const, pos, b.pkg.types.boolean()))))
}
