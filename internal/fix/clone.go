package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cold"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// cloneString gives the error paths a string of their own. A clone is equal to
// its original, and only package unsafe can tell them apart.
//
//	word := string(b); if bad { return errors.New(word) } // errors.New(strings.Clone(word))
func (fn *function) cloneString(s *subject) *proposal {
	if !isFreshString(s.Node) || !s.Escapes || !s.complete || !fn.mayClone() {
		return nil
	}
	host := fn.hostOf(s.pos)
	var operands []ast.Expr
	var places []token.Pos
	for _, flow := range s.flows {
		holder, rest := fn.lastStringHolder(flow)
		i := slices.IndexFunc(rest, func(step escape.Step) bool { return fn.placeOf(step).IsValid() })
		if holder == nil || i < 0 {
			return nil
		}
		place := fn.placeOf(rest[i])
		if fn.hostOf(place) != host || !fn.MaySkip(s.pos, place) {
			return nil
		}
		kept := fn.keptUses(holder.Pos.Token(), fn.Tree.At(place))
		if len(kept) == 0 {
			return nil
		}
		operands, places = append(operands, kept...), append(places, place)
	}
	verdict := fn.verdict(s, places)
	// A clone of a long string is one more allocation, so the path must be rare.
	if verdict == nil || verdict.Kind == cold.Normal || fn.body().raw || fn.a.Cost(s.Site).Class == cost.Free {
		return nil
	}
	p := &proposal{title: "Clone the string on the error path", benefit: "with strings.Clone there, a short string stays on the stack", verdict: verdict}
	starts := make([]token.Pos, len(operands))
	for i, operand := range operands {
		starts[i] = operand.Pos()
	}
	qualifier, imports := fn.Import("strings", "Clone", starts, fn.declaredUnseen)
	if p.outside = imports; imports != nil {
		p.imported = strings.TrimSuffix(qualifier, ".")
	}
	for _, operand := range operands {
		p.edits = append(p.edits, checked.Insert(operand.Pos(), qualifier+"Clone("), checked.Insert(operand.End(), ")"))
		p.allocating = append(p.allocating, span{operand.Pos(), operand.End() + 1})
	}
	return p
}

// mayClone reports whether the file can use strings.Clone, which came with Go
// 1.18. In the standard library an import might close a cycle.
func (fn *function) mayClone() bool {
	language := fn.Info.FileVersions[fn.declaration.File]
	root, _, _ := strings.Cut(fn.Pkg.Path(), "/")
	return (language == "" || version.Compare(language, "go1.18") >= 0) &&
		!slices.Contains([]string{"errors", "internal", "io", "iter", "math", "runtime", "strings", "sync", "unicode"}, root)
}

// lastStringHolder returns the last of the user's string variables that a flow
// passes, and the steps from there on.
func (f *fixer) lastStringHolder(flow escape.Flow) (*ir.Var, escape.Flow) {
	for i := len(flow) - 2; i >= 0; i-- {
		if v := f.ownVariable(flow[i].Into); v != nil && v.Class != ir.Result && v.Type.Is(layout.String) {
			return v, flow[i+1:]
		}
	}
	return nil, nil
}

func (f *fixer) ownVariable(n *ir.Node) *ir.Var {
	if n != nil && n.Var != nil && n.Var.Declared() && !f.a.Program.IsCopy(n.Var.Pos) {
		return n.Var
	}
	return nil
}

// keptUses returns the operands at a sink that pass on the string variable which
// is declared at pos, or a part of it.
func (fn *function) keptUses(pos token.Pos, sink inspector.Cursor) (operands []ast.Expr) {
	for c := range sink.Preorder((*ast.Ident)(nil)) {
		v, ok := fn.Info.Uses[c.Node().(*ast.Ident)].(*types.Var)
		if !ok || v.Pos() != pos || !types.Identical(v.Type(), types.Typ[types.String]) {
			continue
		}
		for role(c) == edge.SliceExpr_X || role(c) == edge.ParenExpr_X {
			c = c.Parent()
		}
		if fn.mayKeep(c) {
			operands = append(operands, c.Node().(ast.Expr))
		}
	}
	return operands
}

// mayKeep reports whether the operand at c is used in a way that could keep it.
func (fn *function) mayKeep(c inspector.Cursor) bool {
	switch role(c) {
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		if fn.Info.Types[call.Fun].IsType() {
			return !is[*types.Slice](fn.Info.TypeOf(call))
		}
		builtin := fn.builtinOf(call)
		return builtin == "panic" || builtin == "append" && !call.Ellipsis.IsValid() || builtin == "" && !fn.isLent(c)
	case edge.IndexExpr_Index:
		return role(c.Parent()) == edge.AssignStmt_Lhs
	case edge.CompositeLit_Elts, edge.KeyValueExpr_Key, edge.KeyValueExpr_Value, edge.ReturnStmt_Results, edge.AssignStmt_Rhs, edge.SendStmt_Value:
		return true
	}
	return false
}
