package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/checked"
)

// awaits reports whether a function gets to s, or returns if s is deferred, only
// after it has itself seen one of the signals.
func (t *traffic) awaits(s site, signals []token.Pos) bool {
	body := t.functions[s.in].body
	if body == nil || len(signals) == 0 {
		return false
	}
	if t.afterCancel[s.in] && slices.Contains(signals, Context) {
		return true
	}
	// The graph has the communications of a select ahead of its choice.
	offered := map[ast.Node]bool{}
	for n := range ast.Preorder(body) {
		if clause, ok := n.(*ast.CommClause); ok {
			offered[clause.Comm] = true
		}
	}
	seen := map[*cfg.Block]bool{}
	var reaches func(*cfg.Block) bool
	reaches = func(b *cfg.Block) bool {
		if seen[b] || b.Kind == cfg.KindSelectCaseBody && t.receives(b.Stmt.(*ast.CommClause).Comm, signals) {
			return false
		}
		seen[b] = true
		for _, n := range b.Nodes {
			if _, returns := n.(*ast.ReturnStmt); s.deferred && returns || !s.deferred && checked.Holds(n, s.pos) {
				return true
			}
			if !offered[n] && t.receives(n, signals) {
				return false
			}
		}
		next := b.Succs
		if len(next) == 2 && len(b.Nodes) > 0 {
			if side, ok := t.unsignalled(b.Nodes[len(b.Nodes)-1], signals); ok {
				next = next[side : side+1]
			}
		}
		return slices.ContainsFunc(next, reaches)
	}
	return !reaches(cfg.New(body, func(*ast.CallExpr) bool { return true }).Blocks[0])
}

// receives reports whether a statement receives one of the signals.
func (t *traffic) receives(statement ast.Node, signals []token.Pos) bool {
	var e ast.Expr
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		e = statement.X
	case *ast.AssignStmt:
		e = statement.Rhs[0]
	}
	receive, ok := e.(*ast.UnaryExpr)
	if !ok || receive.Op != token.ARROW {
		return false
	}
	if v := variableOf(t.source.Info, receive.X); v != nil {
		return t.among(signals, v.Pos())
	}
	return t.effectOf(receive.X) == effect.Done && slices.Contains(signals, Context)
}

// unsignalled returns the successor that a test of a context's Err takes while the
// context is live.
func (t *traffic) unsignalled(cond ast.Node, signals []token.Pos) (side int, ok bool) {
	test, ok := cond.(*ast.BinaryExpr)
	if !ok || !slices.Contains(signals, Context) || t.effectOf(test.X) != effect.Err || !t.source.Info.Types[test.Y].IsNil() {
		return 0, false
	}
	if test.Op == token.NEQ {
		side = 1
	}
	return side, true
}

func (t *traffic) effectOf(e ast.Expr) effect.Effect {
	if call, ok := e.(*ast.CallExpr); ok {
		if fn, ok := typeutil.Callee(t.source.Info, call).(*types.Func); ok {
			return effect.Of(fn)
		}
	}
	return effect.Unknown
}
