package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cold"
	"example.com/govet-escape/internal/ir"
)

// Both rewrites here replace a variable by a copy from some point on. Nobody can
// tell, provided that no pointer to the original exists at that point, that the
// original is not used afterwards, and that the copy is made only once.

// maxCopies is how many places one fix may copy in.
const maxCopies = 8

// A variable is a local or a parameter, with all its uses.
type variable struct {
	*types.Var
	name    inspector.Cursor // where it is declared
	uses    []use
	exposed []use // those after which a pointer to it may exist
}

type use struct {
	access
	name *ast.Ident
	// anchor is the name, or else the closure that captures it.
	anchor   inspector.Cursor
	captured bool
}

// variable returns nil unless the site is a variable that its name alone can reach.
func (fn *function) variable(s *subject) *variable {
	if s.Node.Op != ir.Local || s.Node.Var.Class == ir.Result {
		return nil
	}
	v := &variable{name: fn.Tree.At(s.pos)}
	name, _ := v.name.Node().(*ast.Ident)
	v.Var, _ = fn.Info.Defs[name].(*types.Var)
	if _, ofCase := fn.CaseVariable(s.pos); ofCase != nil {
		v.Var, v.name = ofCase, fn.Tree.At(ofCase.Pos())
	}
	if v.Var == nil {
		return nil
	}
	for _, c := range fn.body().places[v.Var] {
		u := use{access: fn.access(c), name: c.Node().(*ast.Ident), anchor: c}
		if closure, ok := fn.closureAround(c, s.pos); ok {
			u.anchor, u.captured = closure, true
		}
		if v.uses = append(v.uses, u); u.captured || u.addressed && !fn.isLent(u.pointer) {
			v.exposed = append(v.exposed, u)
		}
	}
	return v
}

// copyable reports whether a value of type t in v may be copied.
func (fn *function) copyable(s *subject, v *variable, t types.Type) bool {
	lent := slices.ContainsFunc(v.uses, func(u use) bool { return u.addressed && !u.captured && fn.isLent(u.pointer) })
	switch {
	case fn.body().raw:
		return s.refuse("the function uses unsafe or a finalizer")
	case holdsLock(t):
		return s.refuse("%s holds a lock", v.Name())
	case lent && mayPointToItself(v.Type()):
		return s.refuse("%s may point to itself", v.Name())
	}
	// Each iteration of "for i := 0; ; " starts with a copy that the source does not show.
	if loop, ok := v.name.Parent().Parent().Node().(*ast.ForStmt); ok {
		return slices.ContainsFunc(v.uses, func(u use) bool { return !u.captured && loop.Post != nil && checked.Holds(loop.Post, u.name.Pos()) })
	}
	return true
}

// handsOver reports whether a copy that is made before a statement, and stands
// in for v up to end, is made only once and is all that is used from then on.
func (fn *function) handsOver(s *subject, v *variable, statement ast.Stmt, end token.Pos) (start cold.Point, ok bool) {
	birth := fn.Declaration(s.pos)
	if start = fn.Before(statement); !birth.Valid() || !start.Valid() || !start.Beside(birth) {
		return start, false
	}
	// Before Go 1.22 a loop assigns to the same variable on each iteration.
	targets, places := []cold.Point{start, fn.Use(v.name.Node().(*ast.Ident))}, []token.Pos{token.NoPos, v.Pos()}
	for _, u := range v.uses {
		if statement.Pos() <= u.name.Pos() && u.name.Pos() < end || fn.isInConstant(u.operand) {
			continue
		}
		point := fn.Use(u.name)
		if u.captured {
			point = fn.At(u.anchor.Node().Pos())
		}
		if !point.Valid() || !point.Beside(birth) {
			return start, false
		}
		targets, places = append(targets, point), append(places, u.name.Pos())
	}
	switch next, found := cold.Follows(start, birth, targets...); {
	case !found:
		return start, true
	case !next.Valid():
		return start, false
	case next == start:
		return start, s.refuse("line %d may run more than once for the same %s", fn.line(statement.Pos()), v.Name())
	default:
		return start, s.refuse("%s is used again on line %d", v.Name(), fn.line(places[slices.Index(targets, next)]))
	}
}

// isInConstant reports whether c is the array in len(array).
func (fn *function) isInConstant(c inspector.Cursor) bool {
	call, ok := c.Parent().Node().(*ast.CallExpr)
	return ok && fn.Info.Types[call].Value != nil
}

// listEnd returns where the statements end that c is one of, or NoPos if it is
// in no list.
func listEnd(c inspector.Cursor) token.Pos {
	switch c.Node().(type) {
	case *ast.CaseClause, *ast.CommClause:
		return token.NoPos
	}
	if kind := role(c); kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body {
		return c.Parent().Node().End()
	}
	return token.NoPos
}

// A region is the rest of a list of statements.
type region struct {
	span
	first inspector.Cursor
	start cold.Point
}

// copyInBranch lets a copy escape, on the paths that need it.
//
//	if bad { last = &r } // if bad { r := r; last = &r }
func (fn *function) copyInBranch(s *subject) *proposal {
	v := s.variable
	if v == nil || len(v.exposed) == 0 {
		return nil
	}
	for _, u := range v.exposed {
		if !fn.MaySkip(s.pos, u.anchor.Node().Pos()) {
			if s.Cold != nil {
				s.refuse("a pointer or a closure refers to %s from line %d on", v.Name(), fn.line(u.name.Pos()))
			}
			return nil
		}
	}
	var regions []region
	for _, u := range v.exposed {
		if len(regions) > 0 && regions[len(regions)-1].holds(u.name.Pos()) {
			continue
		}
		r, ok := fn.regionFor(s, v, u)
		if !ok || len(regions) == maxCopies || !fn.MaySkip(s.pos, r.from) {
			return nil
		}
		regions = append(slices.DeleteFunc(regions, func(inner region) bool { return r.holds(inner.from) }), r)
	}
	var starts []cold.Point
	var places []token.Pos
	for _, r := range regions {
		starts, places = append(starts, r.start), append(places, r.from)
	}
	birth := fn.Declaration(s.pos)
	if !cold.Avoids(birth, starts...) {
		return nil
	}
	if s.obstacle = ""; !fn.copyable(s, v, v.Type()) {
		return nil
	}

	p := &proposal{title: fmt.Sprintf("Copy %s on the path that needs it", v.Name()), verdict: fn.verdict(s, places)}
	for _, r := range regions {
		name, scope := v.Name(), fn.scopeOf(r.first)
		// At the top of a loop's body, linters take v := v for a leftover.
		if scope.Lookup(name) != nil || scope.Parent() == v.Parent() && role(r.first.Parent()) == edge.RangeStmt_Body {
			name = fn.freshName(name+"Copy", scope)
			for _, u := range v.uses {
				if r.holds(u.name.Pos()) {
					p.edits = append(p.edits, checked.Replace(u.name.Pos(), u.name.End(), name))
				}
			}
		}
		fn.declareBefore(p, r.first.Node(), name+" := "+v.Name(), "only this path allocates")
	}
	return p
}

// regionFor returns the smallest region around a use in which a copy can stand in.
func (fn *function) regionFor(s *subject, v *variable, u use) (region, bool) {
	for c := u.anchor; !checked.Holds(c.Node(), v.Pos()); c = c.Parent() {
		if end := listEnd(c); end.IsValid() {
			if start, ok := fn.handsOver(s, v, c.Node().(ast.Stmt), end); ok {
				return region{span{c.Node().Pos(), end}, c, start}, true
			}
		}
	}
	return region{}, false
}

// copyPart lets a copy of one element or field escape, in place of the whole.
//
//	return &table[2] // elem := table[2]; return &elem
func (fn *function) copyPart(s *subject) *proposal {
	v := s.variable
	if v == nil || len(v.exposed) == 0 || len(v.exposed) > maxCopies || !s.complete {
		return nil
	}
	for _, flow := range s.flows {
		// Half is always a smaller size class.
		if part := flow[0].Address; partName(part) == "" || part.X.Type.Size() == 0 || 2*part.X.Type.Size() > s.Node.Type.Size() {
			return nil
		}
	}
	p := &proposal{title: fmt.Sprintf("Copy the %s out of %s", partName(s.flows[0][0].Address), v.Name())}
	for _, u := range v.exposed {
		if u.captured {
			return nil
		}
		address, ok := u.pointer.Node().(*ast.UnaryExpr)
		if !ok || ast.Unparen(address.X) == u.name {
			return nil
		}
		c, ok := fn.hoistable(u, address)
		if !ok || fn.HasComment(address.Pos(), address.End()) || !fn.copyable(s, v, fn.Info.TypeOf(address.X)) {
			return nil
		}
		statement := c.Node().(ast.Stmt)
		if slices.ContainsFunc(v.uses, func(other use) bool {
			return other.name != u.name && checked.Holds(statement, other.name.Pos()) && !fn.isInConstant(other.operand)
		}) {
			s.refuse("%s is used again on line %d", v.Name(), fn.line(statement.Pos()))
			return nil
		}
		if _, ok := fn.handsOver(s, v, statement, statement.End()); !ok {
			return nil
		}
		name := "elem"
		if field, ok := ast.Unparen(address.X).(*ast.SelectorExpr); ok {
			name = unexported(field.Sel.Name)
		}
		name = fn.freshName(name, fn.scopeOf(c))
		p.edits = append(p.edits, checked.Replace(address.X.Pos(), address.X.End(), name))
		fn.declareBefore(p, statement, name+" := "+fn.text(ast.Unparen(address.X)), "the rest of "+v.Name()+" stays on the stack")
	}
	return p
}

// hoistable returns the simple statement around an address, if evaluating its
// operand first makes no difference.
func (fn *function) hoistable(u use, address *ast.UnaryExpr) (statement inspector.Cursor, ok bool) {
	conditional := false
	for statement = u.pointer; !listEnd(statement).IsValid(); statement = statement.Parent() {
		conditional = conditional || cold.IsBranch(statement)
	}
	switch statement.Node().(type) {
	case *ast.AssignStmt, *ast.ReturnStmt, *ast.ExprStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
	case *ast.DeclStmt:
		// An earlier name of a group could be the index.
		conditional = true
	default:
		return statement, false
	}
	constant := true
	for n := range ast.Preorder(address) {
		if index, ok := n.(*ast.IndexExpr); ok && fn.Info.Types[index.Index].Value == nil {
			constant = false
		}
	}
	if constant {
		return statement, true
	}
	// The index may change or be out of range, so nothing may have to happen first.
	for n := range ast.Preorder(statement.Node()) {
		if fn.acts(n) && (checked.Holds(address, n.Pos()) || !checked.Holds(n, address.Pos())) {
			return statement, false
		}
	}
	return statement, !conditional
}

// acts reports whether a node is a receive, or a call that may do something.
func (f *fixer) acts(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.CallExpr:
		return !f.Info.Types[n.Fun].IsType() && !slices.Contains([]string{"len", "cap", "min", "max"}, f.builtinOf(n))
	}
	return false
}

// unexported turns Name into name and URLPath into urlPath.
func unexported(name string) string {
	rest := strings.TrimLeftFunc(name, unicode.IsUpper)
	capitals := []rune(name[:len(name)-len(rest)])
	if last := len(capitals) - 1; last > 0 && len(rest) > 1 {
		capitals, rest = capitals[:last], string(capitals[last])+rest
	}
	return strings.ToLower(string(capitals)) + rest
}
