package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"example.com/govet-escape/internal/checked"
)

// Build returns the routine of an *ast.FuncDecl with a body, or of an
// *ast.FuncLit outside any function, and the declared functions it refers to.
// With located set, every block that evaluates an expression and every
// condition has a position, at some cost. Build panics where go/ssa does.
func Build(s checked.Source, function ast.Node, located bool) (*Routine, []*types.Func) {
	var mode ssa.BuilderMode
	if located {
		mode = ssa.GlobalDebug
	}
	l := &lowerer{source: s, routines: map[*ssa.Function]*Routine{}, lastCases: map[token.Pos]Flags{}}
	for n := range ast.Preorder(function) {
		switch n := n.(type) {
		case *ast.SwitchStmt:
			l.markLastCase(n)
		case *ast.TypeSwitchStmt:
			l.markLastType(n)
		}
	}
	name := literalName
	if decl, ok := function.(*ast.FuncDecl); ok {
		name = NameOf(s.Info.Defs[decl.Name].(*types.Func), s.Pkg)
	}
	return l.routine(s.SSA(function, mode), name), l.callees
}
