package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Signals reports whether code, or a function of the package that it names, closes
// or sends on a channel without the help of another goroutine. For [Context], it
// reports whether the code cancels one.
func (x *Index) Signals(code ast.Node, channel token.Pos) bool {
	t := x.traffic()
	places := map[token.Pos]bool{}
	if channel == Context {
		for _, cancel := range t.cancels {
			places[cancel.pos] = true
		}
	} else {
		for _, closing := range x.Channel(channel).closes {
			places[closing.pos] = true
		}
	}
	found := false
	seen := map[*function]bool{}
	for pending := []ast.Node{code}; len(pending) > 0 && !found; pending = pending[1:] {
		ast.Inspect(pending[0], func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.GoStmt:
				return false
			case *ast.SendStmt:
				v := variableOf(x.source.Info, n.Chan)
				found = found || v != nil && x.Aliased(channel, v.Pos())
			case *ast.Ident:
				found = found || places[n.Pos()]
				if fn, ok := x.source.Info.Uses[n].(*types.Func); ok && fn.Pkg() == x.source.Pkg {
					if callee := t.functions[fn.Pos()]; callee != nil && callee.body != nil && !seen[callee] {
						pending, seen[callee] = append(pending, callee.body), true
					}
				}
			}
			return !found
		})
	}
	return found
}

// ClosedInSight reports whether the package closes a channel, and never in a
// function that a call of some function value may run.
func (x *Index) ClosedInSight(channel token.Pos) bool {
	c := x.Channel(channel)
	return c.Closed() && !c.Done && !slices.ContainsFunc(c.closes, func(closing signal) bool {
		if declared := x.traffic().functions[closing.in].declared; declared != nil {
			return x.escapes(declared)
		}
		return len(x.launches(closing.in)) == 0
	})
}
