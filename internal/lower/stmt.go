package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (b *builder) emit(n *ir.Node) { b.pkg.pending = append(b.pkg.pending, n) }

// collect returns the statements that lower emits.
func (b *builder) collect(lower func()) []*ir.Node {
	start := len(b.pkg.pending)
	lower()
	list := b.ListOf(b.pkg.pending[start:]...)
	b.pkg.pending = b.pkg.pending[:start]
	return list
}

func (b *builder) seq(list []*ir.Node) *ir.Node { return b.MakeList(ir.Seq, ir.Pos{}, nil, list) }

func (b *builder) block(block *ast.BlockStmt) *ir.Node { return b.seq(b.body(block.List)) }

func (b *builder) body(list []ast.Stmt) []*ir.Node {
	return b.collect(func() { b.stmts(list) })
}

// simple lowers a statement that may be absent.
func (b *builder) simple(s ast.Stmt) []*ir.Node {
	if s == nil {
		return nil
	}
	return b.collect(func() { b.stmt(s, nil) })
}

// single makes one statement of a list, or returns nil for an empty one.
func (b *builder) single(list []*ir.Node) *ir.Node {
	switch len(list) {
	case 0:
		return nil
	case 1:
		return list[0]
	}
	return b.MakeList(ir.Block, list[0].Pos, nil, list)
}

// stmts emits a list up to where it terminates, and reports whether it does.
func (b *builder) stmts(list []ast.Stmt) (terminated bool) {
	lastLabel := -1
	for i, s := range list {
		if _, ok := s.(*ast.LabeledStmt); ok {
			lastLabel = i
		}
	}
	for i, s := range list {
		b.stmt(s, nil)
		if i >= lastLabel && b.terminates(s) {
			b.drop(list[i+1:]...)
			return true
		}
	}
	return false
}

// stmt emits s, whose label may be nil.
func (b *builder) stmt(s ast.Stmt, label types.Object) {
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.ExprStmt:
		n := b.expr(s.X)
		if b.discarded != nil && n.Type == nil && b.isTuple(s.X) {
			b.discarded[n] = b.pkg.types.tuple(b.info.TypeOf(s.X).(*types.Tuple))
		}
		b.emit(n)
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			b.assign(ir.PosOf(s.TokPos), s.Lhs, s.Rhs)
		} else {
			b.update(s.TokPos, b.expr(s.Lhs[0]), s.Tok-token.ADD_ASSIGN+token.ADD, b.expr(s.Rhs[0]))
		}
	case *ast.IncDecStmt:
		target := b.expr(s.X)
		b.update(s.TokPos, target, s.Tok-token.INC+token.ADD, b.MakeInt(ir.Const, ir.Pos{}, target.Type, 1))
	case *ast.DeclStmt:
		b.declStmt(s.Decl.(*ast.GenDecl))
	case *ast.BlockStmt:
		b.stmts(s.List)
	case *ast.ReturnStmt:
		b.returnStmt(s)
	case *ast.SendStmt:
		elem := b.typ(core(b.info.TypeOf(s.Chan)).(*types.Chan).Elem())
		b.emit(b.Make(ir.Send, ir.PosOf(s.Arrow), nil, b.expr(s.Chan), b.exprAs(elem, s.Value)))
	case *ast.LabeledStmt:
		obj := b.info.Defs[s.Label]
		if s.Label.Name != "_" {
			b.emit(b.MakeInt(ir.Label, ir.PosOf(s.Pos()), nil, b.label(obj)))
		}
		b.stmt(s.Stmt, obj)
	case *ast.BranchStmt:
		b.branch(s)
	case *ast.GoStmt:
		b.emit(b.postponed(ir.Go, s.Go, s.Call))
	case *ast.DeferStmt:
		n := b.postponed(ir.Defer, s.Defer, s.Call)
		n.Y = b.deferToken()
		b.emit(n)
	case *ast.IfStmt:
		b.ifStmt(s)
	default:
		b.frame.targets = append(b.frame.targets, branchTarget{s, label})
		b.breakable(s)
		b.frame.targets = b.frame.targets[:len(b.frame.targets)-1]
	}
}

func (b *builder) breakable(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ForStmt:
		b.forStmt(s)
	case *ast.RangeStmt:
		if iterator, ok := core(b.info.TypeOf(s.X)).(*types.Signature); ok {
			b.rangeFunc(s, iterator)
		} else {
			b.rangeStmt(s)
		}
	case *ast.SwitchStmt:
		b.switchStmt(s)
	case *ast.TypeSwitchStmt:
		b.typeSwitch(s)
	case *ast.SelectStmt:
		b.selectStmt(s)
	default:
		panic(fmt.Sprintf("unexpected statement %T", s))
	}
}

// label numbers the labels of a top-level function from 1.
func (b *builder) label(obj types.Object) int64 {
	if obj == nil {
		return 0
	}
	if b.labels == nil {
		b.labels = map[types.Object]int64{}
	}
	if b.labels[obj] == 0 {
		b.labels[obj] = int64(len(b.labels) + 1)
	}
	return b.labels[obj]
}

func (b *builder) branch(s *ast.BranchStmt) {
	if b.leavesRangeBody(s) {
		b.branchFromRangeBody(s)
	} else {
		b.emit(b.plainBranch(s))
	}
}

func (b *builder) plainBranch(s *ast.BranchStmt) *ir.Node {
	op := ir.Fallthrough
	switch s.Tok {
	case token.BREAK:
		op = ir.Break
	case token.CONTINUE:
		op = ir.Continue
	case token.GOTO:
		op = ir.Goto
	}
	return b.MakeInt(op, ir.PosOf(s.Pos()), nil, b.label(b.info.Uses[s.Label]))
}

func (b *builder) update(pos token.Pos, target *ir.Node, op token.Token, operand *ir.Node) {
	n := b.Make(ir.AssignOp, ir.PosOf(pos), nil, target, operand)
	n.Int = int64(op)
	b.emit(n)
}

func (b *builder) declStmt(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
			names := make([]ast.Expr, len(spec.Names))
			for i, name := range spec.Names {
				names[i] = name
			}
			b.assign(ir.PosOf(spec.Pos()), names, spec.Values)
		}
	}
}

// targets lowers the left side of an assignment, declaring its new variables.
func (b *builder) targets(exprs []ast.Expr) (targets []*ir.Node, declared []*ir.Var) {
	targets = b.NewList(len(exprs))
	for i, e := range exprs {
		name, _ := ast.Unparen(e).(*ast.Ident)
		if name != nil && name.Name == "_" {
			targets[i] = b.pkg.blank
		} else if obj, ok := b.info.Defs[name].(*types.Var); ok {
			v := b.declare(obj, ir.Auto)
			targets[i], declared = v.Node, append(declared, v)
		} else {
			targets[i] = b.expr(e)
		}
	}
	return targets, declared
}

func (b *builder) assign(pos ir.Pos, left, right []ast.Expr) {
	targets, declared := b.targets(left)
	switch {
	case len(right) == 0:
		for _, v := range declared {
			b.emit(b.Define(pos, v, nil))
		}
	case len(left) > 1:
		values := b.values(pos, right, func(i int) *layout.Type { return targets[i].Type })
		b.emit(b.AssignAll(pos, targets, values, declared))
	case len(declared) == 1:
		b.emit(b.Define(pos, declared[0], b.exprAs(targets[0].Type, right[0])))
	default:
		b.emit(b.Make(ir.Assign, pos, nil, targets[0], b.exprAs(targets[0].Type, right[0])))
	}
}

func (b *builder) returnStmt(s *ast.ReturnStmt) {
	pos, results := ir.PosOf(s.Return), b.frame.fn.Results
	values := b.values(pos, s.Results, func(i int) *layout.Type { return results[i].Type })
	if len(b.frame.loops) > 0 {
		b.returnFromRangeBody(pos, values)
	} else {
		b.emit(b.MakeList(ir.Return, pos, nil, values))
	}
}

// values lowers a list of operands, or one operand that has several values,
// and converts each value to the type that want gives, unless that is nil.
func (b *builder) values(pos ir.Pos, exprs []ast.Expr, want func(int) *layout.Type) []*ir.Node {
	if len(exprs) == 1 && b.isTuple(exprs[0]) {
		return b.spread(pos, exprs[0], want)
	}
	values := b.NewList(len(exprs))
	for i, e := range exprs {
		values[i] = b.exprAs(want(i), e)
	}
	return values
}

func (b *builder) isTuple(e ast.Expr) bool {
	switch ast.Unparen(e).(type) {
	case *ast.CallExpr, *ast.IndexExpr, *ast.TypeAssertExpr, *ast.UnaryExpr:
		_, tuple := b.info.TypeOf(e).(*types.Tuple)
		return tuple
	}
	return false
}

// spread passes several values through temporaries.
//
//	g(f()) // t1, t2 := f(); g(t1, t2)
func (b *builder) spread(pos ir.Pos, e ast.Expr, want func(int) *layout.Type) []*ir.Node {
	assign, values := b.Spread(b.fn, pos, b.expr(e), b.pkg.types.tuple(b.info.TypeOf(e).(*types.Tuple)))
	for i, value := range values {
		b.noteBoxed(want(i), value.Type, b.info.TypeOf(e).(*types.Tuple).At(i).Type())
		values[i] = b.convertTo(want(i), pos, value)
	}
	if values[0].Op == ir.Local { // shared, so it cannot have an Init
		values[0] = b.Make(ir.Reinterpret, pos, values[0].Type, values[0], nil)
	}
	values[0].Init = b.ListOf(assign)
	return values
}
