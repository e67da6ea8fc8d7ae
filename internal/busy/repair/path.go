package repair

import (
	"go/ast"
	"go/token"

	"example.com/govet-escape/internal/busy/cycle"
)

// A path is a cycle, retraced through the syntax of its loop.
type path struct {
	*cycle.Cycle
	lost   bool                          // the syntax could not be matched
	jump   *ast.BranchStmt               // the continue or goto that ends the trip, if any
	breaks map[token.Pos]*ast.BranchStmt // by a select's step, the break that leaves it
	broken *ast.BranchStmt               // a break that has not reached its target
}

func (l Loop) follow(c *cycle.Cycle) *path {
	p := &path{Cycle: c, breaks: map[token.Pos]*ast.BranchStmt{}}
	if l.For != nil {
		p.list(l.For.Body.List)
	} else {
		p.list(l.Statements)
	}
	switch {
	case p.broken != nil:
		p.lost = true
	case p.jump == nil:
		p.lost = p.lost || l.For == nil
	case p.jump.Label != nil:
		p.lost = p.lost || l.Label == nil || p.jump.Label.Name != l.Label.Label.Name
	}
	return p
}

func (p *path) list(statements []ast.Stmt) {
	for _, s := range statements {
		if p.lost || p.jump != nil || p.broken != nil {
			return
		}
		p.statement(s)
	}
}

func (p *path) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		p.list(s.List)
	case *ast.LabeledStmt:
		p.statement(s.Stmt)
	case *ast.IfStmt:
		if !jumps(s) {
			break
		}
		if p.holds(s.Cond) {
			p.statement(s.Body)
		} else {
			p.statement(s.Else)
		}
	case *ast.BranchStmt:
		switch {
		case s.Tok == token.CONTINUE || s.Tok == token.GOTO:
			p.jump = s
		case s.Tok == token.BREAK && s.Label == nil:
			p.broken = s
		default:
			p.lost = true
		}
	case *ast.SwitchStmt:
		if jumps(s) {
			p.list(p.chosenCase(s))
			p.broken = nil
		}
	case *ast.SelectStmt:
		p.choice(s)
	case *ast.TypeSwitchStmt:
		p.lost = jumps(s)
	case *ast.ForStmt:
		p.inner(s.Body)
	case *ast.RangeStmt:
		p.inner(s.Body)
	case *ast.ReturnStmt:
		p.lost = true
	}
}

// inner follows an inner loop's turn, if it may jump out by a label.
func (p *path) inner(body *ast.BlockStmt) {
	for n := range ast.Preorder(body) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Label != nil {
			p.list(body.List)
			break
		}
	}
	if p.broken = nil; p.jump != nil && p.jump.Label == nil {
		p.jump = nil
	}
}

func jumps(s ast.Stmt) bool {
	for n := range ast.Preorder(s) {
		if _, ok := n.(*ast.BranchStmt); ok {
			return true
		}
	}
	return false
}

// holds evaluates a condition as the cycle does.
func (p *path) holds(cond ast.Expr) bool {
	switch cond := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if cond.Op == token.NOT {
			return !p.holds(cond.X)
		}
	case *ast.BinaryExpr:
		if cond.Op == token.LAND {
			return p.holds(cond.X) && p.holds(cond.Y)
		}
		if cond.Op == token.LOR {
			return p.holds(cond.X) || p.holds(cond.Y)
		}
	}
	outcome, ok := p.Outcomes[ast.Unparen(cond).Pos()]
	p.lost = p.lost || !ok
	return outcome
}

func (p *path) chosenCase(s *ast.SwitchStmt) (body []ast.Stmt) {
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			body = clause.Body
		}
		for _, value := range clause.List {
			if p.holds(value) {
				return clause.Body
			}
		}
	}
	return body
}

func (p *path) choice(s *ast.SelectStmt) {
	for _, step := range p.Steps {
		// go/ssa turns a select with one case into its communication.
		single := len(s.Body.List) == 1 && s.Pos() < step.Pos && step.Pos < s.Body.List[0].(*ast.CommClause).Colon
		if step.Pos != s.Pos() && !single || step.Kind != cycle.Default && step.Kind != cycle.Closed {
			continue
		}
		arm := 0
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CommClause)
			if clause.Comm == nil && step.Kind == cycle.Default || clause.Comm != nil && step.Kind == cycle.Closed && arm == step.Chosen {
				p.list(clause.Body)
				p.breaks[step.Pos], p.broken = p.broken, nil
				return
			}
			if clause.Comm != nil {
				arm++
			}
		}
	}
	p.lost = true
}
