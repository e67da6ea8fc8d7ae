package synth

import (
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// Shrink returns a program that is interesting, as p must be, and from which
// no single cut leads to another. It asks only about well-typed programs.
func Shrink(p Program, interesting func(Program) bool) Program {
	tried := map[Program]bool{}
	// Whole declarations go first, since each question costs a build.
	for phases := 1; phases <= phaseCount; {
		before := p
		for file := packageCount - 1; file >= 0; file-- {
			// After a cut, the same index is about the next one to try.
			for i, all := 0, cuts(p.Files[file], phases); i < len(all); i++ {
				smaller, ok := p.without(file, all[i])
				if !ok || tried[smaller] {
					continue
				}
				tried[smaller] = true
				if interesting(smaller) {
					p, all = smaller, cuts(smaller.Files[file], phases)
					i--
				}
			}
		}
		if p == before {
			phases++
		}
	}
	return p
}

// A cut replaces a range of a file with something simpler.
type cut struct {
	start, end  int
	replacement string
	statement   bool
}

// The phases of shrinking, from coarse to fine.
const (
	declarationPhase = iota
	statementPhase
	expressionPhase
	phaseCount
)

// cuts lists the cuts of the first phases, outer ones first.
func cuts(source string, phases int) []cut {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return nil
	}
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	between := func(start, end token.Pos) string { return source[offset(start):offset(end)] }
	var byPhase [phaseCount][]cut
	add := func(phase int, n ast.Node, replacement string) {
		_, statement := n.(ast.Stmt)
		byPhase[phase] = append(byPhase[phase], cut{offset(n.Pos()), offset(n.End()), replacement, statement})
	}
	simplify := func(e ast.Expr) {
		for _, constant := range []string{"nil", "0", `""`, "true", "int"} {
			add(expressionPhase, e, constant)
		}
		for _, operand := range operands(e) {
			add(expressionPhase, e, between(operand.Pos(), operand.End()))
		}
	}

	// Later declarations use earlier ones, so they must go first.
	for _, decl := range slices.Backward(file.Decls) {
		add(declarationPhase, decl, "")
		if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
			if f.Doc != nil {
				byPhase[declarationPhase][len(byPhase[declarationPhase])-1].start = offset(f.Doc.Pos())
			}
			add(declarationPhase, f.Body, "{}")
			add(declarationPhase, f.Body, "{ panic(0) }")
		}
	}
	for _, comment := range file.Comments {
		add(statementPhase, comment, "")
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			add(statementPhase, n, "")
		case *ast.Ident:
			// A name's first appearance declares it, and renaming gains nothing.
			if strings.Contains(source[:offset(n.Pos())], n.Name) {
				simplify(n)
			}
		case ast.Stmt:
			add(statementPhase, n, "")
			for _, inner := range nestedStatements(n) {
				add(statementPhase, n, between(inner[0].Pos(), inner[len(inner)-1].End()))
			}
		case *ast.KeyValueExpr:
			add(expressionPhase, n, "")
		case ast.Expr:
			simplify(n)
		}
		return true
	})
	return slices.Concat(byPhase[:phases]...)
}

// nestedStatements returns the outermost lists of statements inside s.
func nestedStatements(s ast.Stmt) (lists [][]ast.Stmt) {
	ast.Inspect(s, func(n ast.Node) bool {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		if len(list) == 0 {
			return true
		}
		switch list[0].(type) {
		case *ast.CaseClause, *ast.CommClause:
			return true
		}
		lists = append(lists, list)
		return false
	})
	return lists
}

func operands(e ast.Expr) (children []ast.Expr) {
	ast.Inspect(e, func(n ast.Node) bool {
		if child, ok := n.(ast.Expr); ok && child != e {
			children = append(children, child)
		}
		return n == e
	})
	return children
}

// without applies a cut and tidies up after it. It fails unless the result is
// well typed and shorter, which makes shrinking end.
func (p Program) without(file int, c cut) (Program, bool) {
	source := p.Files[file]
	var orphans []string // lines that only served what was cut
	for range 8 {
		lines := slices.Collect(strings.Lines(source[:c.start] + c.replacement + source[c.end:]))
		lines = slices.DeleteFunc(lines, func(line string) bool {
			return slices.Contains(orphans, line) || strings.TrimLeft(line, "\t") == "\n" && line != "\n"
		})
		p.Files[file] = strings.Join(lines, "")

		err := p.Check()
		if err == nil {
			formatted, err := format.Source([]byte(p.Files[file]))
			p.Files[file] = string(formatted)
			return p, err == nil && len(formatted) < len(source)
		}
		problem, ok := errors.AsType[types.Error](err)
		if !ok || problem.Fset.Position(problem.Pos).Filename != packageNames()[file] {
			break
		}
		line := lines[problem.Fset.Position(problem.Pos).Line-1]
		if name, unread := strings.CutPrefix(problem.Msg, "declared and not used: "); unread && c.statement {
			c.replacement += ";_ = " + name // the cut held the last read
		} else if orphanPattern.MatchString(line) {
			orphans = append(orphans, line)
		} else {
			break
		}
	}
	return p, false
}

// orphanPattern matches a line with only an import, a label or an idle read.
var orphanPattern = regexp.MustCompile(`^\t*((import )?"[\w/]+"|L\d+:|_ = \w+)\n$`)
