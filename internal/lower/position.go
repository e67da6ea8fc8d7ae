package lower

import (
	"go/ast"
	"go/scanner"
	"go/token"

	"example.com/govet-escape/internal/ir"
)

// posOf returns the compiler's position for an expression: that of its
// operator or bracket, where go/ast gives its start.
func (b *builder) posOf(e ast.Expr) ir.Pos {
	if s, ok := e.(*ast.SelectorExpr); ok && s.Sel.Pos()-s.X.End() > 1 {
		return ir.PosOf(b.pkg.findDot(s.X.End(), s.Sel.Pos()))
	}
	return ir.PosOf(Anchor(e))
}

// findDot returns the dot between the halves of a selector. Unless a line ends
// after it, which is the only gap that gofmt leaves, that takes the file's text.
func (pkg *Package) findDot(from, to token.Pos) token.Pos {
	file := pkg.source.Fset.File(from)
	if file == nil || pkg.source.ReadFile == nil {
		return from
	}
	if line := file.PositionFor(from, false).Line; line < file.LineCount() && file.LineStart(line+1) == from+2 {
		return from
	}
	if pkg.textOf != file {
		pkg.text, _ = pkg.source.ReadFile(file.Name()) // the dot only moves a column
		pkg.textOf = file
	}
	if len(pkg.text) != file.Size() {
		return from
	}
	gap := pkg.text[file.Offset(from):file.Offset(to)]
	var tokens scanner.Scanner
	gapFile := token.NewFileSet().AddFile("", -1, len(gap))
	tokens.Init(gapFile, gap, nil, 0)
	dot, _, _ := tokens.Scan()
	return from + token.Pos(gapFile.Offset(dot))
}

// Anchor returns the position by which the compiler, and so ir, knows e.
// It is a little early for a selector with space before its dot.
func Anchor(e ast.Expr) token.Pos {
	switch e := e.(type) {
	case *ast.CallExpr:
		return e.Lparen
	case *ast.CompositeLit:
		return e.Lbrace
	case *ast.BinaryExpr:
		return e.OpPos
	case *ast.IndexExpr:
		return e.Lbrack
	case *ast.IndexListExpr:
		return e.Lbrack
	case *ast.SliceExpr:
		return e.Lbrack
	case *ast.SelectorExpr:
		return e.X.End() // the dot, which go/ast does not record
	case *ast.TypeAssertExpr:
		return e.X.End()
	}
	return e.Pos()
}

// caseVariablePos returns where the compiler places the variable of a type
// switch's clause: at the last name in the clause's last type.
func caseVariablePos(clause *ast.CaseClause) token.Pos {
	if len(clause.List) == 0 {
		return clause.Pos()
	}
	lastOf := func(lists ...*ast.FieldList) ast.Expr {
		for _, fields := range lists {
			if fields != nil && len(fields.List) > 0 {
				return fields.List[len(fields.List)-1].Type
			}
		}
		return nil
	}
	for typ := clause.List[len(clause.List)-1]; ; {
		var inner ast.Expr
		switch t := typ.(type) {
		case *ast.ParenExpr:
			inner = t.X
		case *ast.StarExpr:
			inner = t.X
		case *ast.ArrayType:
			inner = t.Elt
		case *ast.Ellipsis:
			inner = t.Elt
		case *ast.ChanType:
			inner = t.Value
		case *ast.MapType:
			inner = t.Value
		case *ast.IndexExpr:
			inner = t.Index
		case *ast.IndexListExpr:
			inner = t.Indices[len(t.Indices)-1]
		case *ast.InterfaceType:
			inner = lastOf(t.Methods)
		case *ast.FuncType:
			inner = lastOf(t.Results, t.Params)
		}
		if inner == nil {
			return typ.Pos()
		}
		typ = inner
	}
}
