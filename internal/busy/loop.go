package busy

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/busy/catalog"
	"example.com/govet-escape/internal/busy/cycle"
	"example.com/govet-escape/internal/busy/flow"
)

// A unit is a function with the literals in it, which go/ssa builds together.
type unit struct {
	*Checker
	function ast.Node
	loops    []*loop             // in the order of their starts
	driven   map[token.Pos]*loop // those that another function runs, by "for" or "("
	branches int                 // if statements, cases, loops, && and ||
	claimed  map[*loop]bool      // bare loops that have been matched with SSA
}

// A loop is a for or range statement, a label that a goto returns to, or a call
// that hands a function to a loop elsewhere.
type loop struct {
	node     ast.Node
	pos      token.Pos // where a finding goes
	from, to token.Pos // the code that repeats
	label    *ast.LabeledStmt
	host     ast.Node   // the innermost *ast.FuncDecl or *ast.FuncLit
	parent   *loop      // the for statement around it, in the same host
	repeated []ast.Stmt // a goto loop's statements

	suspect bool
	waits   []wait
	notes   []cycle.Note
}

func (l *loop) Pos() token.Pos { return l.from }
func (l *loop) End() token.Pos { return l.to }

// hostID names the loop's function as package usage does.
func (l *loop) hostID() token.Pos {
	if decl, ok := l.host.(*ast.FuncDecl); ok {
		return decl.Name.Pos()
	}
	return l.host.Pos()
}

// parts returns what a trip executes, in order.
func (l *loop) parts() []ast.Node {
	switch n := l.node.(type) {
	case *ast.ForStmt:
		return []ast.Node{n.Cond, n.Body, n.Post}
	case *ast.RangeStmt:
		return []ast.Node{n.Body}
	case *ast.LabeledStmt:
		return []ast.Node{&ast.BlockStmt{List: l.repeated}}
	}
	return nil
}

// inCase reports whether a step is in the case that a select of the loop takes.
func (l *loop) inCase(choice, step *cycle.Step) bool {
	s := l.selectAt(choice.Site)
	return s != nil && s.Body.Pos() < step.Site && step.Site < s.End()
}

func (l *loop) selectAt(pos token.Pos) *ast.SelectStmt {
	for n := range ast.Preorder(l.node) {
		if s, ok := n.(*ast.SelectStmt); ok && s.Select == pos {
			return s
		}
	}
	return nil
}

func (c *Checker) newUnit(function ast.Node) *unit {
	u := &unit{Checker: c, function: function}
	ast.Walk(&collector{unit: u}, function)
	slices.SortStableFunc(u.loops, func(a, b *loop) int { return cmp.Compare(a.from, b.from) })
	return u
}

// A collector finds the loops in one function or for statement.
type collector struct {
	*unit
	host   ast.Node
	parent *loop
	label  *ast.LabeledStmt // the latest
	labels map[string]*loop // those seen so far in host
}

func (v *collector) add(l *loop) *loop {
	l.host, l.parent = v.host, v.parent
	v.loops = append(v.loops, l)
	return l
}

func (v *collector) addDriven(key token.Pos, l *loop) {
	if v.driven == nil {
		v.driven = map[token.Pos]*loop{}
	}
	v.driven[key] = l
}

// Visit implements ast.Visitor.
func (v *collector) Visit(n ast.Node) ast.Visitor {
	if isBranch(n) {
		v.branches++
	}
	switch n := n.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return &collector{unit: v.unit, host: n, labels: map[string]*loop{}}
	case *ast.BlockStmt:
		v.noteLabels(n.List)
	case *ast.CaseClause:
		v.noteLabels(n.Body)
	case *ast.CommClause:
		v.noteLabels(n.Body)
	case *ast.LabeledStmt:
		v.label = n
	case *ast.BranchStmt:
		if n.Tok == token.GOTO {
			if l := v.labels[n.Label.Name]; l != nil && l.from < n.Pos() {
				if !l.to.IsValid() {
					v.add(l).parent = nil
				}
				l.to = n.End()
			}
		}
	case *ast.ForStmt:
		l := v.add(&loop{node: n, pos: n.For, from: n.For, to: n.End()})
		if n.Init != nil {
			l.from = n.Init.End()
		}
		if v.label != nil && v.label.Stmt == n {
			l.label = v.label
		}
		return &collector{unit: v.unit, host: v.host, parent: l, labels: v.labels}
	case *ast.RangeStmt:
		l := v.add(&loop{node: n, pos: n.For, from: n.For, to: n.End()})
		if _, ok := v.Info.TypeOf(n.X).Underlying().(*types.Signature); ok {
			v.addDriven(n.For, l)
		}
	case *ast.CallExpr:
		if slices.ContainsFunc(n.Args, v.isFunction) && v.drives(n) {
			v.addDriven(n.Lparen, v.add(&loop{node: n, pos: n.Pos(), from: n.Pos(), to: n.Pos()}))
		}
	}
	return v
}

func isBranch(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.IfStmt, *ast.CaseClause, *ast.CommClause, *ast.ForStmt, *ast.RangeStmt:
		return true
	case *ast.BinaryExpr:
		return n.Op == token.LAND || n.Op == token.LOR
	}
	return false
}

func (v *collector) noteLabels(list []ast.Stmt) {
	for i, s := range list {
		for label, ok := s.(*ast.LabeledStmt); ok; label, ok = label.Stmt.(*ast.LabeledStmt) {
			v.labels[label.Label.Name] = &loop{node: label, label: label, pos: label.Pos(), from: label.Pos(), repeated: list[i:]}
		}
	}
}

func (u *unit) isFunction(e ast.Expr) bool {
	switch e.(type) {
	case *ast.FuncLit:
		return true
	case *ast.Ident, *ast.SelectorExpr:
		_, ok := u.Info.TypeOf(e).(*types.Signature)
		return ok
	}
	return false
}

func (u *unit) drives(call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(u.Info, call)
	return callee != nil && u.Of(callee).Drives
}

// sift marks the loops that may be busy, and reports whether there are any.
func (u *unit) sift() (some bool) {
	for _, l := range u.loops {
		l.suspect = u.mayWait(l)
		some = some || l.suspect
	}
	return some
}

func (u *unit) mayWait(l *loop) bool {
	switch n := l.node.(type) {
	case *ast.CallExpr:
		return true
	case *ast.RangeStmt:
		if u.driven[n.For] == nil {
			return false
		}
		iterator, ok := ast.Unparen(n.X).(*ast.CallExpr)
		if !ok {
			iterator = &ast.CallExpr{Fun: n.X}
		}
		if typeutil.StaticCallee(u.Info, iterator) != nil && !u.drives(iterator) {
			return false
		}
		return u.OfTrip(n.Body).Transparent
	case *ast.ForStmt:
		if catalog.Bounded(n) {
			return false
		}
	}
	traits := u.OfTrip(l.parts()...)
	switch {
	case !traits.Transparent:
		return false
	case traits.Polls || traits.CallsValue:
		return true
	}
	// Only a plain variable is left to wait for.
	tested, stepped := u.variables(l)
	if !traits.Acts {
		return !slices.ContainsFunc(tested, func(v *types.Var) bool { return stepped[v] })
	}
	return slices.ContainsFunc(tested, func(v *types.Var) bool {
		if stepped[v] {
			return (v.IsField() || v.Parent() == u.Pkg.Scope()) && u.usage().Fed(v.Pos(), l, l.hostID())
		}
		return u.usage().Raced(v.Pos(), l, l.hostID()) || u.usage().Fed(v.Pos(), l, l.hostID())
	})
}

// variables returns the variables that the loop's condition and its outermost
// if statements test, and those that the loop computes from their own values.
func (u *unit) variables(l *loop) (tested []*types.Var, stepped map[*types.Var]bool) {
	mentioned := func(e ast.Node) (all []*types.Var) {
		for n := range ast.Preorder(e) {
			if name, ok := n.(*ast.Ident); ok {
				if v, ok := u.Info.Uses[name].(*types.Var); ok {
					all = append(all, v)
				}
			}
		}
		return all
	}
	stepped = map[*types.Var]bool{}
	step := func(target ast.Expr, from ast.Node) {
		if all := mentioned(target); len(all) > 0 && slices.Contains(mentioned(from), all[len(all)-1]) {
			stepped[all[len(all)-1]] = true
		}
	}
	for _, part := range l.parts() {
		switch part := part.(type) {
		case nil:
			continue
		case ast.Expr:
			tested = mentioned(part)
		case *ast.BlockStmt:
			for _, s := range part.List {
				if test, ok := s.(*ast.IfStmt); ok {
					tested = append(tested, mentioned(test.Cond)...)
				}
			}
		}
		for n := range ast.Preorder(part) {
			switch n := n.(type) {
			case *ast.IncDecStmt:
				step(n.X, n.X)
			case *ast.AssignStmt:
				if n.Tok == token.ASSIGN {
					step(n.Lhs[0], n.Rhs[0])
				} else {
					step(n.Lhs[0], n.Lhs[0])
				}
			}
		}
	}
	return tested, stepped
}

// enclosing returns the innermost loop that repeats [low, high], or nil. It
// passes over range statements, whose own trips are never a cycle.
func (u *unit) enclosing(low, high token.Pos) *loop {
	after, _ := slices.BinarySearchFunc(u.loops, low+1, func(l *loop, pos token.Pos) int { return cmp.Compare(l.from, pos) })
	for _, l := range slices.Backward(u.loops[:after]) {
		if _, ranges := l.node.(*ast.RangeStmt); high < l.to && !ranges {
			return l
		}
	}
	return nil
}

// locate returns the loop that a cycle goes round, or nil.
func (u *unit) locate(c *cycle.Cycle) *loop {
	l := u.enclosing(c.Low, c.High)
	if l == nil || l.parent == nil {
		return l
	}
	// In "for { for cond { work } }" a cycle that only tests cond is the outer loop's.
	inner, ok := l.node.(*ast.ForStmt)
	outer := l.parent.node.(*ast.ForStmt)
	if ok && outer.Cond == nil && len(outer.Body.List) == 1 && c.High < inner.Body.Lbrace && !evaluatesNothing(inner.Body) {
		return l.parent
	}
	return l
}

// bare returns the loop for SSA that has no position: the next one in the
// routine that evaluates nothing.
func (u *unit) bare(code *flow.Routine) *loop {
	if u.claimed == nil {
		u.claimed = map[*loop]bool{}
	}
	// DomPreorder may list such loops in any order, and any pairing will do.
	for _, l := range u.loops {
		if !u.claimed[l] && l.from >= code.Start && (l.host.Pos() == code.Start || code.RangeBody) && u.isBare(l) {
			u.claimed[l] = true
			return l
		}
	}
	return nil
}

func (u *unit) isBare(l *loop) bool {
	switch n := l.node.(type) {
	case *ast.ForStmt:
		return (n.Cond == nil || u.Info.Types[n.Cond].Value != nil) && n.Post == nil && evaluatesNothing(n.Body)
	case *ast.LabeledStmt:
		return evaluatesNothing(n.Stmt)
	}
	return false
}

// evaluatesNothing reports whether a statement only goes round its loop again.
func evaluatesNothing(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !evaluatesNothing(s) })
	case *ast.BranchStmt:
		return s.Tok != token.BREAK
	}
	_, empty := s.(*ast.EmptyStmt)
	return empty
}
