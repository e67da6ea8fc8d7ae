package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (b *builder) ifStmt(s *ast.IfStmt) {
	pos := ir.PosOf(s.If)
	reduced, known := b.reduce(s.Cond)
	init := b.simple(s.Init)
	cond := b.expr(reduced)
	var then, otherwise []*ir.Node
	if known != never {
		then = b.body(s.Body.List)
	} else {
		b.drop(s.Body)
	}
	if known != always {
		otherwise = b.simple(s.Else)
	} else if s.Else != nil {
		b.drop(s.Else)
	}
	if known == maybe {
		n := b.ifThen(pos, cond, then, otherwise)
		n.Init = init
		b.emit(n)
		return
	}
	if cond.Op != ir.Const {
		init = append(init, b.Make(ir.Assign, pos, nil, b.pkg.blank, cond))
	}
	if live := b.single(slices.Concat(init, then, otherwise)); live != nil {
		b.emit(live)
	}
}

func (b *builder) ifThen(pos ir.Pos, cond *ir.Node, then, otherwise []*ir.Node) *ir.Node {
	n := b.MakeList(ir.If, pos, nil, b.ListOf(b.seq(then), b.seq(otherwise)))
	n.X = cond
	return n
}

func (b *builder) forStmt(s *ast.ForStmt) {
	n := b.NewNode(ir.For, ir.PosOf(s.For), nil)
	n.Init = b.simple(s.Init)
	known := maybe
	if s.Cond != nil {
		var cond ast.Expr
		cond, known = b.reduce(s.Cond)
		n.X = b.expr(cond)
	}
	if known != never {
		n.Y, n.List = b.single(b.simple(s.Post)), b.body(s.Body.List)
	} else if b.drop(s.Body); n.X.Op == ir.Const {
		b.pkg.pending = append(b.pkg.pending, n.Init...)
		return
	}
	if b.perLoop {
		n.Flags = ir.PerLoop
	}
	b.emit(n)
}

func rangeOperands(s *ast.RangeStmt) []ast.Expr {
	return slices.DeleteFunc([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e == nil })
}

func (b *builder) rangeStmt(s *ast.RangeStmt) {
	n := b.NewNode(ir.Range, ir.PosOf(s.Range), nil)
	targets, declared := b.targets(rangeOperands(s))
	n.Init, n.X, n.Y = b.Declarations(declared...), b.rangeOperand(s), b.seq(targets)
	n.List = b.body(s.Body.List)
	if len(declared) > 0 {
		n.Flags = ir.Defines
	} else if len(targets) > 0 {
		// for _, shape = range circles puts each element in an interface.
		eachPart(core(b.info.TypeOf(s.X)), nil, func(part types.Type) {
			if array, ok := part.Underlying().(*types.Array); ok && n.X.Type.IsArrayPointer() {
				part = array.Elem()
			}
			for _, target := range targets {
				b.noteBoxed(target.Type, b.typ(part), part)
			}
		})
	}
	if b.perLoop {
		n.Flags |= ir.PerLoop
	}
	b.emit(b.Settle(n))
}

// rangeOperand does not evaluate an array whose length is all that is needed.
//
//	for i := range table // for i := range len(table)
func (b *builder) rangeOperand(s *ast.RangeStmt) *ir.Node {
	t := b.info.TypeOf(s.X).Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	if array, ok := t.(*types.Array); ok && s.Value == nil && !b.hasCallOrReceive(s.X) {
		return b.MakeInt(ir.Const, b.posOf(s.X), b.pkg.types.integer(), array.Len())
	}
	return b.expr(s.X)
}

func (b *builder) hasCallOrReceive(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.CallExpr:
			found = found || !b.info.Types[n.Fun].IsType() && b.constantOf(n) == nil
		}
		return !found
	})
	return found
}

func (b *builder) switchStmt(s *ast.SwitchStmt) {
	n := b.NewNode(ir.Switch, ir.PosOf(s.Switch), nil)
	n.Init = b.simple(s.Init)
	clauses, decided := b.chosenClauses(s)
	var common *layout.Type
	if decided {
		b.drop(slices.DeleteFunc(slices.Clone(s.Body.List), func(clause ast.Stmt) bool {
			return len(clauses) > 0 && clause.Pos() == clauses[0].Pos()
		})...)
	} else {
		clauses = s.Body.List
		common = b.switchType(s)
		if s.Tag != nil {
			n.X = b.exprAs(common, s.Tag)
		}
	}
	n.List = b.NewList(len(clauses))
	for i, clause := range clauses {
		clause := clause.(*ast.CaseClause)
		values := b.NewList(len(clause.List))
		for j, e := range clause.List {
			values[j] = b.exprAs(common, e)
		}
		n.List[i] = b.clause(clause, b.seq(values), b.body(clause.Body))
	}
	b.emit(n)
}

// switchType returns the type in which a switch compares its tag and cases.
func (b *builder) switchType(s *ast.SwitchStmt) *layout.Type {
	var tag types.Type = types.Typ[types.Bool]
	if s.Tag != nil {
		tag = b.info.TypeOf(s.Tag)
	}
	for _, clause := range s.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			if t := b.info.TypeOf(e); (types.IsInterface(t) || types.IsInterface(tag)) && !types.AssignableTo(t, tag) {
				return b.Types.Make(layout.Interface, 0)
			}
		}
	}
	return b.typ(tag)
}

func (b *builder) clause(at ast.Node, header *ir.Node, body []*ir.Node) *ir.Node {
	n := b.MakeList(ir.Case, ir.PosOf(at.Pos()), nil, body)
	n.Y = header
	return n
}

func (b *builder) typeSwitch(s *ast.TypeSwitchStmt) {
	n := b.NewNode(ir.TypeSwitch, ir.PosOf(s.Switch), nil)
	n.Init = b.simple(s.Init)
	var guard ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		guard, n.Flags = assign.Rhs[0], ir.Defines
	} else {
		guard = s.Assign.(*ast.ExprStmt).X
	}
	n.X = b.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X)
	n.List = b.NewList(len(s.Body.List))
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		cases := b.NewList(len(clause.List))
		for j, e := range clause.List {
			if b.info.Types[e].IsNil() {
				cases[j] = b.expr(e)
			} else {
				cases[j] = b.typeOperand(b.typ(b.info.TypeOf(e)), n.X.Type)
			}
		}
		var variable *ir.Node
		if obj, ok := b.info.Implicits[clause].(*types.Var); ok {
			v := b.declare(obj, ir.Auto)
			v.Pos = ir.PosOf(caseVariablePos(clause))
			variable = v.Node
		}
		n.List[i] = b.clause(clause, b.seq(cases), b.body(clause.Body))
		n.List[i].X = variable
	}
	b.emit(n)
}

// typeOperand returns a type as an operand. If it is tested against an
// interface, from is that interface's type.
func (b *builder) typeOperand(t, from *layout.Type) *ir.Node {
	needsTable := from != nil && from.Open && !from.IsEmptyInterface() && !t.Is(layout.Interface)
	if t.Open || needsTable {
		return b.MakeInt(ir.Dict, ir.Pos{}, t, 1+ir.DictWord)
	}
	return b.NewNode(ir.TypeRef, ir.Pos{}, t)
}

func (b *builder) selectStmt(s *ast.SelectStmt) {
	n := b.MakeList(ir.Select, ir.PosOf(s.Select), nil, b.NewList(len(s.Body.List)))
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		var comm *ir.Node
		body := b.collect(func() {
			if clause.Comm != nil {
				comm = b.communication(b.simple(clause.Comm)[0])
			}
			b.stmts(clause.Body)
		})
		n.List[i] = b.clause(clause, comm, body)
	}
	b.emit(n)
}

// communication turns every receive of a select into "x, ok = <-c". It emits
// the conversions and assignments that must then start the clause's body.
func (b *builder) communication(n *ir.Node) *ir.Node {
	receive := func(target, operation *ir.Node) *ir.Node {
		comm := b.MakeList(ir.AssignTuple, n.Pos, nil, b.ListOf(target, b.pkg.blank))
		comm.Y = operation
		return comm
	}
	switch {
	case n.Op == ir.Receive:
		return receive(b.pkg.blank, n)
	case n.Op == ir.AssignList:
		first := n.Y.List[0]
		comm := first.Init[0]
		first.Init = nil
		b.emit(n)
		return comm
	case n.Op == ir.Assign && n.Y.Op == ir.Receive:
		// The compiler forgets that this defines x, and takes it for a reassignment.
		comm := receive(n.X, n.Y)
		comm.Init = n.Init
		return b.Settle(comm)
	case n.Op == ir.Assign && n.Y.Op == ir.Reinterpret:
		return receive(n.X, n.Y.X)
	case n.Op == ir.Assign:
		temp := b.temp(n.Pos, n.Y.X.Type)
		comm := receive(temp.Node, n.Y.X)
		comm.Init, n.Y.X = b.Declarations(temp), temp.Node
		b.emit(n)
		return comm
	}
	return n
}
