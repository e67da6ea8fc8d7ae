package catalog

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

// maxNodes is the size of the largest transparent function, about 60 lines.
const maxNodes = 400

// maxSize keeps out of facts the functions that would bring a large call tree.
const maxSize = 2 * maxNodes

// Traits are what syntax tells about some code and the functions it calls.
type Traits struct {
	Transparent bool // some path through it may have no unknown call
	Yields      bool // every path is seen to yield
	Polls       bool // it observes something that another goroutine or time changes
	Acts        bool // it may write to memory or make an unknown call
	CallsValue  bool // it calls a function value

	// Swaps names the fields and variables that it swaps, if they are numbers or
	// flags. A parameter is [AnyWord].
	Swaps    []string
	Size     int  // its syntax nodes and those of the functions that it calls, up to maxSize
	Unknowns int  // calls, sends and the like that cannot be followed
	Drives   bool // it does so in a loop with no evident bound, as an iterator may
}

// AnyWord is a swapped word whose name only the caller knows.
const AnyWord = "*"

// Of returns the traits of a declared function.
func (c *Catalog) Of(fn *types.Func) Traits {
	fn = fn.Origin()
	traits, ok := c.traits[fn]
	if ok {
		return traits
	}
	traits = Traits{Acts: true}
	c.traits[fn] = traits // recursion is an unknown call
	if decl := c.decls[fn]; decl != nil {
		traits = (&scanner{Catalog: c, left: maxNodes}).scan(decl.Body)
	} else if fn.Pkg() != nil && fn.Pkg() != c.Pkg {
		if entry := c.imports.find(flow.KeyOf(fn)); entry != nil {
			traits = entry.Traits
		}
	}
	c.traits[fn] = traits
	return traits
}

// OfTrip returns the traits of the parts of a loop, which may be nil, in the
// order in which they run.
func (c *Catalog) OfTrip(nodes ...ast.Node) Traits {
	return (&scanner{Catalog: c, left: math.MaxInt, inLoop: true}).scan(nodes...)
}

func (s *scanner) scan(nodes ...ast.Node) Traits {
	s.certain(nodes...)
	if s.left < 0 {
		return Traits{Acts: true, Yields: s.Yields}
	}
	s.Transparent = true
	return s.Traits
}

// A scanner walks syntax in the order of execution. It stops at the first
// unknown call that no path avoids, which in most functions comes early.
type scanner struct {
	*Catalog
	Traits
	left     int  // nodes that may still be visited; negative once the code is opaque
	branches int  // enclosing constructs that may skip the current node
	loops    int  // enclosing loops with no evident bound
	inLoop   bool // what the code does on its way out is of no interest
	jumped   bool // an earlier statement may have skipped the current node
}

func (s *scanner) certain(nodes ...ast.Node) {
	for _, n := range nodes {
		if n != nil {
			ast.Walk(s, n)
		}
	}
}

func (s *scanner) possible(nodes ...ast.Node) {
	s.branches++
	s.certain(nodes...)
	s.branches--
}

func (s *scanner) unknown() {
	s.Acts = true
	s.Unknowns++
	if s.branches == 0 && !s.jumped {
		s.left = -1
	}
}

// Visit implements ast.Visitor.
func (s *scanner) Visit(n ast.Node) ast.Visitor {
	if n == nil || s.left < 0 {
		return nil
	}
	s.left--
	s.Size = min(s.Size+1, maxSize)
	switch n := n.(type) {
	case *ast.IfStmt:
		s.certain(n.Init, n.Cond)
		before := s.Traits
		s.possible(n.Body)
		if s.inLoop && leaves(n.Body) {
			s.Acts, s.Swaps = before.Acts, before.Swaps
		}
		s.possible(n.Else)
		return nil
	case *ast.ForStmt:
		s.loop(n)
		return nil
	case *ast.RangeStmt:
		s.certain(n.X)
		s.possible(n.Body)
		return nil
	case *ast.CaseClause, *ast.CommClause, *ast.FuncLit:
		s.branches++
		ast.Walk(children{s}, n)
		s.branches--
		return nil
	case *ast.BinaryExpr:
		if n.Op == token.LAND || n.Op == token.LOR {
			s.certain(n.X)
			s.possible(n.Y)
			return nil
		}
	case *ast.ReturnStmt:
		ast.Walk(children{s}, n)
		s.jumped = s.jumped || !s.inLoop
		return nil
	case *ast.BranchStmt:
		// A plain break ends the loop, or skips only code that is not certain anyway.
		s.jumped = s.jumped || n.Tok != token.BREAK || n.Label != nil
	case *ast.SelectStmt:
		s.Polls = true
	case *ast.UnaryExpr:
		s.Polls = s.Polls || n.Op == token.ARROW
	case *ast.SendStmt, *ast.GoStmt:
		s.unknown()
	case *ast.AssignStmt:
		for _, target := range n.Lhs {
			_, variable := target.(*ast.Ident)
			s.Acts = s.Acts || !variable && (n.Tok != token.ADD_ASSIGN || s.Info.Types[n.Rhs[0]].Value == nil) // a tally, like x.n++
		}
	case *ast.CallExpr:
		s.call(n)
	}
	return s
}

func leaves(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch last := block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok == token.BREAK
	}
	return false
}

// children makes ast.Walk hand only a node's children to the scanner.
type children struct{ *scanner }

func (c children) Visit(ast.Node) ast.Visitor { return c.scanner }

func (s *scanner) loop(n *ast.ForStmt) {
	s.certain(n.Init, n.Cond)
	if Bounded(n) {
		s.possible(n.Body, n.Post)
		return
	}
	s.loops++
	s.possible(n.Cond, n.Body, n.Post)
	s.loops--
}

func (s *scanner) call(call *ast.CallExpr) {
	switch callee := typeutil.Callee(s.Info, call).(type) {
	case *types.Builtin:
		switch callee.Name() {
		case "len":
			_, channel := s.Info.TypeOf(call.Args[0]).Underlying().(*types.Chan)
			s.Polls = s.Polls || channel
		case "append":
			if s.Acts = true; !call.Ellipsis.IsValid() { // what is spread may be empty
				s.unknown()
			}
		case "copy", "delete", "clear", "close":
			s.unknown()
		}
	case *types.Func:
		e := effect.Of(callee)
		if e == effect.Unknown {
			e = effect.ByConvention(callee)
			if traits := s.Of(callee); traits.Transparent && e != effect.Incidental {
				s.Polls, s.Acts = s.Polls || traits.Polls, s.Acts || traits.Acts
				s.Size = min(s.Size+traits.Size, maxSize)
				s.Unknowns += min(traits.Unknowns, 1)
				s.CallsValue = s.CallsValue || traits.CallsValue
				s.addSwaps(traits.Swaps...)
				return
			}
		}
		s.Polls = s.Polls || e.Polls()
		if e == effect.CompareAndSwap || e == effect.Swap {
			s.swap(call, callee)
		}
		yields := e == effect.Yield || e == effect.Sleep && s.isPositive(call.Args[0])
		if yields || e == effect.Unknown || e == effect.Derive {
			s.unknown()
			s.Yields = yields && s.left < 0
		}
	default:
		if !s.Info.Types[call.Fun].IsType() {
			s.CallsValue, s.Drives = true, s.Drives || s.loops > 0
		}
	}
}

func (s *scanner) isPositive(e ast.Expr) bool {
	value := s.Info.Types[e].Value
	return value != nil && constant.Sign(value) > 0
}

func (s *scanner) swap(call *ast.CallExpr, callee *types.Func) {
	value, _ := s.Info.TypeOf(call.Args[len(call.Args)-1]).Underlying().(*types.Basic)
	if value == nil || value.Info()&(types.IsInteger|types.IsBoolean) == 0 {
		return
	}
	word := call.Args[0]
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && callee.Signature().Recv() != nil {
		word = method.X
	} else if address, ok := word.(*ast.UnaryExpr); ok {
		word = address.X
	}
	if field, ok := word.(*ast.SelectorExpr); ok {
		s.addSwaps(field.Sel.Name)
	} else if name, ok := word.(*ast.Ident); ok && (s.inLoop || s.Info.Uses[name].Parent() == s.Pkg.Scope()) {
		s.addSwaps(name.Name)
	} else {
		s.addSwaps(AnyWord)
	}
}

func (s *scanner) addSwaps(names ...string) {
	for _, name := range names {
		if !slices.Contains(s.Swaps, name) {
			s.Swaps = append(s.Swaps, name)
		}
	}
}

// Bounded reports whether a loop steps, on every turn, a variable that its
// condition compares and its body leaves alone.
func Bounded(loop *ast.ForStmt) bool {
	var counter ast.Expr
	switch post := loop.Post.(type) {
	case *ast.IncDecStmt:
		counter = post.X
	case *ast.AssignStmt:
		if post.Tok == token.ADD_ASSIGN || post.Tok == token.SUB_ASSIGN {
			counter = post.Lhs[0]
		}
	}
	name, ok := counter.(*ast.Ident)
	isCounter := func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return ok && id.Name == name.Name
	}
	test, _ := loop.Cond.(*ast.BinaryExpr)
	if !ok || test == nil || !isCounter(test.X) && !isCounter(test.Y) {
		return false
	}
	for n := range ast.Preorder(loop.Body) {
		switch n := n.(type) {
		case *ast.IncDecStmt:
			ok = !isCounter(n.X)
		case *ast.AssignStmt:
			ok = !isCounter(n.Lhs[0])
		}
		if !ok {
			return false
		}
	}
	return true
}
