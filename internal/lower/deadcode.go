package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"example.com/govet-escape/internal/ir"
)

// A truth is what is known of a condition at compile time.
type truth int

const (
	never  truth = -1
	maybe  truth = 0
	always truth = +1
)

// reduce drops the operands of && and || that constants make irrelevant.
// Parentheses stop it, as they stop the compiler.
//
//	debug && f(&x) // never, and x is not mentioned
func (b *builder) reduce(cond ast.Expr) (ast.Expr, truth) {
	if value := b.constantOf(cond); value != nil {
		if constant.BoolVal(value) {
			return cond, always
		}
		return cond, never
	}
	logical, ok := cond.(*ast.BinaryExpr)
	if !ok || logical.Op != token.LAND && logical.Op != token.LOR {
		return cond, maybe
	}
	decisive := never
	if logical.Op == token.LOR {
		decisive = always
	}
	x, left := b.reduce(logical.X)
	if left == decisive {
		return x, left
	}
	y, right := b.reduce(logical.Y)
	if left == maybe && right != decisive {
		right = maybe
	} else if b.constantOf(x) != nil {
		return y, right
	}
	if x != logical.X || y != logical.Y {
		cond = &ast.BinaryExpr{X: x, OpPos: logical.OpPos, Op: logical.Op, Y: y}
	}
	return cond, right
}

func (b *builder) constantOf(e ast.Expr) constant.Value { return b.info.Types[e].Value }

// terminates reports whether the compiler drops the statements after s. It
// keeps those after "for {}" and os.Exit.
func (b *builder) terminates(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok == token.GOTO || b.leavesRangeBody(s)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
			if name, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && name.Name == "panic" {
				_, builtin := b.info.Uses[name].(*types.Builtin)
				return builtin
			}
		}
	case *ast.IfStmt:
		_, known := b.reduce(s.Cond)
		return (known == always || b.terminates(s.Else)) && (known == never || b.terminates(s.Body))
	case *ast.BlockStmt:
		return b.terminates(lastStatement(s.List))
	}
	return false
}

func lastStatement(list []ast.Stmt) ast.Stmt {
	for _, s := range slices.Backward(list) {
		if _, empty := s.(*ast.EmptyStmt); !empty {
			return s
		}
	}
	return nil
}

// chosenClauses returns the only clause, if any, that a switch on a constant
// can take. It fails where the compiler does not try.
func (b *builder) chosenClauses(s *ast.SwitchStmt) (clauses []ast.Stmt, ok bool) {
	tag := constant.MakeBool(true)
	if s.Tag != nil {
		if tag = b.constantOf(s.Tag); tag == nil {
			return nil, false
		}
	}
	var chosen *ast.CaseClause
search:
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			chosen = clause
		}
		for _, e := range clause.List {
			value := b.constantOf(e)
			if value == nil {
				return nil, false
			}
			if constant.Compare(tag, token.EQL, value) {
				chosen = clause
				break search
			}
		}
	}
	if chosen == nil {
		return nil, true
	}
	last := lastStatement(chosen.Body)
	for labelled, ok := last.(*ast.LabeledStmt); ok; labelled, ok = last.(*ast.LabeledStmt) {
		last = labelled.Stmt
	}
	if branch, ok := last.(*ast.BranchStmt); ok && branch.Tok == token.FALLTHROUGH {
		return nil, false
	}
	return []ast.Stmt{&ast.CaseClause{Case: chosen.Case, Body: chosen.Body}}, true
}

// drop discards dead statements. The compiler rewrites range-over-func before it
// looks for dead code, so a jump out of such a loop leaves its traces even here.
func (b *builder) drop(dead ...ast.Stmt) {
	matters := len(b.frame.loops) > 0
	for _, s := range dead {
		ast.Inspect(s, func(n ast.Node) bool {
			if loop, ok := n.(*ast.RangeStmt); ok {
				_, overFunc := core(b.info.TypeOf(loop.X)).(*types.Signature)
				matters = matters || overFunc
			}
			_, isExpr := n.(ast.Expr)
			return !matters && !isExpr
		})
	}
	if !matters {
		return
	}
	live, wasDead := b.fn, b.dead
	b.fn, b.dead = &ir.Func{}, true
	b.collect(func() {
		for _, s := range dead {
			if clause, ok := s.(*ast.CaseClause); ok {
				b.stmts(clause.Body)
			} else {
				b.stmt(s, nil)
			}
		}
	})
	b.fn, b.dead = live, wasDead
}
