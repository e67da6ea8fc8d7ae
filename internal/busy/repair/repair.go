// Package repair writes the edits that end a busy wait.
//
// Each method returns nil unless its edit is clearly right: it compiles, ends
// the spin, and changes nothing else that the program can observe.
package repair

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/busy/cycle"
	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/checked"
)

// A Loop is a for statement, or a label that a goto returns to.
type Loop struct {
	checked.Source
	Host       ast.Node // the innermost function
	For        *ast.ForStmt
	Label      *ast.LabeledStmt // may be nil if For is not
	Statements []ast.Stmt       // from the label on, if For is nil
}

func (l Loop) pos() token.Pos {
	if l.For != nil {
		return l.For.Pos()
	}
	return l.Label.Pos()
}

// lineStart returns the first code or comment on the line of pos.
func (l Loop) lineStart(pos token.Pos) token.Pos {
	margin := l.Fset.File(pos).LineStart(l.Line(pos))
	visit := func(n ast.Node) bool {
		if n == nil || n.End() <= margin || pos < n.Pos() {
			return false
		}
		for _, edge := range []token.Pos{n.Pos(), n.End() - 1} {
			if margin <= edge {
				pos = min(pos, edge)
			}
		}
		return true
	}
	ast.Inspect(l.Host, visit)
	for _, comment := range l.File(pos).Comments {
		visit(comment)
	}
	return pos
}

// indent returns the indentation of the line of pos, as gofmt writes it.
func (l Loop) indent(pos token.Pos) string {
	return strings.Repeat("\t", l.Fset.PositionFor(l.lineStart(pos), false).Column-1)
}

func (l Loop) fix(message string, edits ...analysis.TextEdit) *analysis.SuggestedFix {
	if !l.Editable(l.pos()) {
		return nil // cgo's translation, not the user's file
	}
	return &analysis.SuggestedFix{Message: message, TextEdits: edits}
}

// Gosched yields at the end of each waiting path.
func (l Loop) Gosched(cycles []*cycle.Cycle) *analysis.SuggestedFix {
	var ends []token.Pos
	for _, c := range cycles {
		p := l.follow(c)
		switch {
		case p.lost:
			return nil
		case p.jump != nil:
			ends = append(ends, p.jump.Pos())
		default:
			ends = append(ends, l.For.Body.Rbrace)
		}
	}
	slices.Sort(ends)
	ends = slices.Compact(ends)
	qualifier, edits := l.Import("runtime", "Gosched", ends, nil)
	call := qualifier + "Gosched()\n"
	for _, end := range ends {
		switch {
		case l.For == nil || end != l.For.Body.Rbrace:
			edits = append(edits, checked.Insert(end, call+l.indent(end)))
		case l.Line(end) == l.Line(lastCode(l.For.Body)):
			edits = append(edits, checked.Insert(end, "\n\t"+l.indent(l.For.Pos())+call+l.indent(l.For.Pos())))
		default:
			edits = append(edits, checked.Insert(end, "\t"+call+l.indent(end)))
		}
	}
	return l.fix("Call runtime.Gosched while waiting", edits...)
}

func lastCode(block *ast.BlockStmt) token.Pos {
	if len(block.List) == 0 {
		return block.Lbrace
	}
	return block.List[len(block.List)-1].End()
}

// BlockForever replaces "for {}" with "select {}".
func (l Loop) BlockForever() *analysis.SuggestedFix {
	s := l.For
	if s == nil || s.Init != nil || s.Cond != nil || s.Post != nil || len(s.Body.List) > 0 {
		return nil
	}
	if l.HasComment(s.Pos(), s.End()) {
		if l.HasComment(s.Pos(), s.Body.Lbrace) {
			return nil
		}
		return l.fix("Block with select {}", checked.Replace(s.Pos(), s.Body.Lbrace, "select "))
	}
	return l.fix("Block with select {}", checked.Replace(s.Pos(), s.End(), "select {}"))
}

// RemoveDefault deletes an empty default case, if the select is all that the
// loop does and nothing has to be evaluated again while it waits.
func (l Loop) RemoveDefault(c *cycle.Cycle, step *cycle.Step) *analysis.SuggestedFix {
	if l.For == nil || l.For.Post != nil || len(l.For.Body.List) != 1 || len(step.Channels) == 0 || c.Tallies ||
		slices.ContainsFunc(c.Steps, func(other *cycle.Step) bool { return other != step && (other.Decides || other.Kind != cycle.Plain) }) {
		return nil
	}
	choice, ok := l.For.Body.List[0].(*ast.SelectStmt)
	if !ok || choice.Pos() != step.Pos {
		return nil
	}
	var from, to token.Pos
	for i, clause := range choice.Body.List {
		clause := clause.(*ast.CommClause)
		if clause.Comm != nil {
			if l.calls(clause.Comm) {
				return nil
			}
			continue
		}
		if len(clause.Body) > 1 || len(clause.Body) == 1 && !isPlainContinue(clause.Body[0]) {
			return nil
		}
		from, to = clause.Pos(), choice.Body.Rbrace
		if i+1 < len(choice.Body.List) {
			to = choice.Body.List[i+1].Pos()
		}
		// Comments that are indented like the next case are about that case.
		for _, comment := range l.File(from).Comments {
			if clause.End() < comment.Pos() && comment.Pos() < to && l.indent(comment.Pos()) == l.indent(from) {
				to = comment.Pos()
			}
		}
	}
	return l.fix("Remove the default case", checked.Replace(from, to, ""))
}

func isPlainContinue(s ast.Stmt) bool {
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.CONTINUE && branch.Label == nil
}

// calls reports whether a communication calls anything but a Done method. A
// timer that the default case kept from ever firing would begin to.
func (l Loop) calls(comm ast.Stmt) bool {
	for n := range ast.Preorder(comm) {
		if call, ok := n.(*ast.CallExpr); ok && !l.Info.Types[call.Fun].IsType() {
			if fn, ok := typeutil.Callee(l.Info, call).(*types.Func); !ok || effect.ByConvention(fn) != effect.Done {
				return true
			}
		}
	}
	return false
}

// LabelBreak makes the cycle's break, which leaves only its select, leave the loop.
func (l Loop) LabelBreak(c *cycle.Cycle, step *cycle.Step) *analysis.SuggestedFix {
	if l.For == nil || step.Via != "" {
		return nil
	}
	p := l.follow(c)
	leave := p.breaks[step.Pos]
	// In a default case, break may just mean "nothing to do", unless the loop has no other end.
	if p.lost || leave == nil || step.Kind == cycle.Default && l.canEnd() || l.mustNotEnd() {
		return nil
	}
	const message = "Make break leave the loop"
	if l.Label != nil {
		return l.fix(message, checked.Insert(leave.End(), " "+l.Label.Label.Name))
	}
	name, at, indent := l.freshLabel(), l.For.Pos(), l.indent(l.For.Pos())
	if indent != "" && l.lineStart(at) == at {
		at-- // a label stands one tab to the left
	}
	return l.fix(message, checked.Replace(at, l.For.Pos(), name+":\n"+indent), checked.Insert(leave.End(), " "+name))
}

func (l Loop) canEnd() bool {
	for n := range ast.Preorder(l.For.Body) {
		_, returns := n.(*ast.ReturnStmt)
		if branch, ok := n.(*ast.BranchStmt); returns || ok && branch.Label != nil {
			return true
		}
	}
	return l.For.Cond != nil
}

// mustNotEnd reports whether the loop may be what spares its function a final return.
func (l Loop) mustNotEnd() bool {
	var signature *ast.FuncType
	var body *ast.BlockStmt
	switch host := l.Host.(type) {
	case *ast.FuncDecl:
		signature, body = host.Type, host.Body
	case *ast.FuncLit:
		signature, body = host.Type, host.Body
	}
	return signature.Results.NumFields() > 0 && l.For.Cond == nil && body.List[len(body.List)-1].Pos() <= l.For.Pos()
}

// freshLabel returns a name that neither the function nor the fix of another
// loop in it uses.
func (l Loop) freshLabel() string {
	taken := map[string]bool{}
	ordinal := 1
	for n := range ast.Preorder(l.Host) {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			taken[n.Label.Name] = true
		case *ast.ForStmt:
			if n.Pos() < l.For.Pos() && hasSelect(n) {
				ordinal++
			}
		}
	}
	name := "loop"
	if ordinal > 1 {
		name += fmt.Sprint(ordinal)
	}
	for taken[name] {
		name = "outer" + strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func hasSelect(loop *ast.ForStmt) bool {
	for n := range ast.Preorder(loop.Body) {
		if _, ok := n.(*ast.SelectStmt); ok {
			return true
		}
	}
	return false
}
