package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A switch without a default has a path on which no case runs. Often no value
// can take it, which only the syntax shows.

// caseList returns the expressions of all cases, or nil if there is a default.
func caseList(body *ast.BlockStmt) []ast.Expr {
	var all []ast.Expr
	for _, clause := range body.List {
		list := clause.(*ast.CaseClause).List
		if list == nil {
			return nil
		}
		all = append(all, list...)
	}
	return all
}

func (l *lowerer) markLastCase(s *ast.SwitchStmt) {
	if cases := caseList(s.Body); len(cases) > 1 && s.Tag != nil {
		l.lastCases[cases[len(cases)-1].Pos()] = LastCase | flagIf(l.exhaustive(cases), Exhaustive)
	}
}

func (l *lowerer) markLastType(s *ast.TypeSwitchStmt) {
	if len(caseList(s.Body)) > 1 {
		l.lastCases[s.Body.List[len(s.Body.List)-1].Pos()] = LastCase | Exhaustive
	}
}

// exhaustive reports whether the cases name every constant of an enumeration,
// or are literals that count up from zero.
func (l *lowerer) exhaustive(cases []ast.Expr) bool {
	covered := map[string]bool{}
	for _, c := range cases {
		value := l.source.Info.Types[c].Value
		if value == nil {
			return false
		}
		covered[value.ExactString()] = true
	}
	first := ast.Unparen(cases[0])
	if selector, ok := first.(*ast.SelectorExpr); ok {
		first = selector.Sel
	}
	name, _ := first.(*ast.Ident)
	if member, ok := l.source.Info.Uses[name].(*types.Const); ok && member.Pkg() != nil {
		return !slices.ContainsFunc(l.enumeration(member), func(c *types.Const) bool { return !covered[c.Val().ExactString()] })
	}
	for i := range int64(len(cases)) {
		if !covered[constant.MakeInt64(i).ExactString()] {
			return false
		}
	}
	return true
}

// enumeration returns the constants of member's defined type, or else those
// declared together with it.
func (l *lowerer) enumeration(member *types.Const) []*types.Const {
	var all []*types.Const
	if _, named := types.Unalias(member.Type()).(*types.Named); named {
		scope := member.Pkg().Scope()
		for _, name := range scope.Names() {
			c, ok := scope.Lookup(name).(*types.Const)
			if ok && types.Identical(c.Type(), member.Type()) && (c.Exported() || c.Pkg() == l.source.Pkg) {
				all = append(all, c)
			}
		}
		return all
	}
	if member.Pkg() != l.source.Pkg {
		return nil
	}
	ast.Inspect(l.source.File(member.Pos()), func(n ast.Node) bool {
		if n == nil || member.Pos() < n.Pos() || n.End() <= member.Pos() {
			return false
		}
		if decl, ok := n.(*ast.GenDecl); ok && decl.Tok == token.CONST {
			for _, spec := range decl.Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					if c, ok := l.source.Info.Defs[name].(*types.Const); ok && name.Name != "_" {
						all = append(all, c)
					}
				}
			}
		}
		return true
	})
	return all
}
