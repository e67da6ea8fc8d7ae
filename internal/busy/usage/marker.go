package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// endsWithMarker reports whether the last value that a function sends before it
// closes a channel is one that a loop looks out for: a constant that it compares
// with, or a struct with a true field that it reads.
func (t *traffic) endsWithMarker(closing signal, loop ast.Node) bool {
	info := t.source.Info
	var last ast.Expr
	for _, send := range t.functions[closing.in].sends {
		if v := variableOf(info, send.Chan); v != nil && v.Pos() == closing.variable && (closing.deferred || send.Pos() < closing.pos) {
			last = send.Value
		}
	}
	if last == nil {
		return false
	}
	marker := info.Types[last].Value
	isMarker := func(e ast.Expr) bool {
		value := info.Types[e].Value
		return marker != nil && value != nil && value.ExactString() == marker.ExactString()
	}
	for n := range ast.Preorder(loop) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if (n.Op == token.EQL || n.Op == token.NEQ) && (isMarker(n.X) || isMarker(n.Y)) {
				return true
			}
		case *ast.CaseClause:
			if slices.ContainsFunc(n.List, isMarker) {
				return true
			}
		case *ast.IfStmt:
			if name := nameOf(n.Cond); name != nil && setsTrue(last, name.Name) {
				return true
			}
		}
	}
	return false
}

func setsTrue(e ast.Expr, field string) bool {
	literal, ok := e.(*ast.CompositeLit)
	return ok && slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		pair, ok := element.(*ast.KeyValueExpr)
		return ok && types.ExprString(pair.Key) == field && types.ExprString(pair.Value) == "true"
	})
}
