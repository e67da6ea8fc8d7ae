// Package cold answers questions about the paths through a function: which
// ones a normal call takes, and what can run after what.
//
// A block is on a panic path if every way on from it ends in a panic or in a
// call that never returns, and on an error path if every way on ends in that or
// in returning an error, or if it runs only when an error is not nil. All other
// blocks are normal. A place is cold, seen from an allocation, if a path through
// normal blocks leads from the allocation to a return, or to its next iteration,
// and misses the place.
//
// The answers come from go/ssa, which is built only when the syntax leaves a
// question open. Each search is bounded, and gives the cautious answer when it
// is cut short, so the time stays linear in a function's length.
package cold

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"

	"golang.org/x/tools/go/ssa"

	"example.com/govet-escape/internal/checked"
)

// A Package is what the functions of one package share.
type Package struct {
	checked.Source
	diverging map[*types.Func]bool
	funcs     map[*ast.FuncDecl]*Func
}

// New returns a Package.
func New(source checked.Source) *Package {
	return &Package{source, map[*types.Func]bool{}, map[*ast.FuncDecl]*Func{}}
}

// A Func is a declared function with its closures.
type Func struct {
	*Package
	*checked.Tree

	exits  []token.Pos // of the jumps and the returns that succeed, in order
	points []located   // by position
	built  bool
}

// Func returns the paths of a function that has a body.
func (p *Package) Func(decl *ast.FuncDecl) *Func {
	if known := p.funcs[decl]; known != nil {
		return known
	}
	f := &Func{Package: p, Tree: checked.NewTree(decl)}
	p.funcs[decl] = f
	for c := range f.Root.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil)) {
		if ret, ok := c.Node().(*ast.ReturnStmt); !ok || !f.returnsError(c) && !f.givesUp(ret) {
			f.exits = append(f.exits, c.Node().Pos())
		}
	}
	return f
}

// A Point is an instruction. The zero Point is none.
type Point struct {
	block *block
	index int
}

// Valid reports whether p is an instruction.
func (p Point) Valid() bool { return p.block != nil }

// Beside reports whether two valid points are in the same function or closure.
func (p Point) Beside(q Point) bool { return p.block.Parent() == q.block.Parent() }

// Kind returns the kind of path that a valid point is on.
func (p Point) Kind() Kind { return p.block.kind }

func (p Point) instruction() ssa.Instruction { return p.block.Instrs[p.index] }

func (p Point) precedes(q Point) bool {
	if p.block == q.block {
		return p.index < q.index
	}
	if !p.Beside(q) {
		return encloses(p.block.Parent(), q.block.Parent())
	}
	return p.block.Dominates(q.block.BasicBlock)
}

func encloses(outer, inner *ssa.Function) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent()
	}
	return inner != nil
}

type block struct {
	*ssa.BasicBlock
	next    []*block // none if it calls a function that never returns
	kind    Kind
	returns bool

	order    int   // in reverse postorder, from 1
	earliest int   // the lowest order that can be reached from it
	succeeds bool  // a path through normal blocks leads to a return
	mark     *byte // of the last search that saw it
}

type located struct {
	pos token.Pos
	Point
}

func (f *Func) build() {
	if f.built {
		return
	}
	f.built = true
	// Naive form keeps each variable's Alloc, and debug mode marks every use.
	f.add(f.SSA(f.Decl, ssa.NaiveForm|ssa.GlobalDebug))
	slices.SortStableFunc(f.points, func(x, y located) int { return cmp.Compare(x.pos, y.pos) })
}

func (f *Func) add(fn *ssa.Function) {
	blocks := make([]block, len(fn.Blocks))
	for i, source := range fn.Blocks {
		b := &blocks[i]
		b.BasicBlock = source
		for _, next := range source.Succs {
			b.next = append(b.next, &blocks[next.Index])
		}
		for index, instruction := range source.Instrs {
			if pos := instruction.Pos(); pos.IsValid() && source != fn.Recover {
				f.points = append(f.points, located{pos, Point{b, index}})
			}
		}
	}
	f.classify(blocks)
	rank(blocks)
	for _, closure := range fn.AnonFuncs {
		f.add(closure)
	}
}

// within returns the instructions whose positions are in a range.
func (f *Func) within(from, to token.Pos) []located {
	f.build()
	index := func(pos token.Pos) int {
		return sort.Search(len(f.points), func(i int) bool { return f.points[i].pos >= pos })
	}
	return f.points[index(from):index(to)]
}

func first(points []located, accept func(ssa.Instruction) bool) (earliest Point) {
	for _, p := range points {
		if (accept == nil || accept(p.instruction())) && (!earliest.Valid() || p.precedes(earliest)) {
			earliest = p.Point
		}
	}
	return earliest
}

// Declaration returns where the variable that is declared at pos comes into being.
func (f *Func) Declaration(pos token.Pos) Point {
	var in *block
	if clause, v := f.CaseVariable(pos); v != nil {
		// The clauses' variables all have the position of the one name.
		if len(clause.Body) == 0 {
			return Point{}
		}
		if pos, in = v.Pos(), f.Before(clause.Body[0]).block; in == nil {
			return Point{}
		}
	}
	return first(f.within(pos, pos+1), func(instruction ssa.Instruction) bool {
		_, ok := instruction.(*ssa.Alloc)
		return ok && (in == nil || instruction.Block() == in.BasicBlock)
	})
}

// CaseVariable returns the variable of a type switch, if pos is in the head of
// one of its clauses. That is where the compiler declares it.
func (f *Func) CaseVariable(pos token.Pos) (*ast.CaseClause, *types.Var) {
	for c := range f.Tree.At(pos).Enclosing((*ast.CaseClause)(nil)) {
		clause := c.Node().(*ast.CaseClause)
		if v, ok := f.Info.Implicits[clause].(*types.Var); ok && pos <= clause.Colon {
			return clause, v
		}
	}
	return nil, nil
}

// Use returns where a variable's name is evaluated or assigned to. There is no
// such point in code that cannot run.
func (f *Func) Use(name *ast.Ident) Point {
	return first(f.within(name.Pos(), name.Pos()+1), func(instruction ssa.Instruction) bool {
		ref, ok := instruction.(*ssa.DebugRef)
		return ok && ref.Expr == name
	})
}

// At returns where the innermost expression or statement around pos starts to run.
func (f *Func) At(pos token.Pos) Point {
	for c := range f.Tree.At(pos).Enclosing() {
		if s, ok := c.Node().(ast.Stmt); ok {
			return f.Before(s)
		}
		if p := first(f.within(c.Node().Pos(), c.Node().End()), nil); p.Valid() {
			return p
		}
	}
	return Point{}
}

// Before returns the first instruction of a statement. There is none if the
// statement can branch or loop before it evaluates anything.
func (f *Func) Before(s ast.Stmt) Point {
	var init ast.Stmt
	var head ast.Node = s
	switch s := s.(type) {
	case *ast.IfStmt:
		init, head = s.Init, s.Cond
	case *ast.ForStmt:
		init, head = s.Init, nil
	case *ast.RangeStmt:
		head = s.X
	case *ast.TypeSwitchStmt:
		init, head = s.Init, s.Assign
		if assign, ok := s.Assign.(*ast.AssignStmt); ok {
			head = assign.Rhs[0]
		}
	case *ast.SwitchStmt:
		if init, head = s.Init, s.Tag; s.Tag == nil && len(s.Body.List) > 0 {
			if cases := s.Body.List[0].(*ast.CaseClause).List; len(cases) > 0 {
				head = cases[0]
			}
		}
	case *ast.ReturnStmt:
		// In a range-over-func loop, the function around it has code at the keyword too.
		if p := first(f.within(s.Pos()+1, s.End()), nil); p.Valid() {
			return p
		}
	case *ast.BlockStmt, *ast.LabeledStmt, *ast.SelectStmt, *ast.CaseClause, *ast.CommClause:
		head = nil
	}
	if init != nil {
		head = init
	}
	if head == nil {
		return Point{}
	}
	return first(f.within(head.Pos(), head.End()), nil)
}
