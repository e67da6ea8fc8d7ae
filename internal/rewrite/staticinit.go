package rewrite

import (
	"slices"
	"strings"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// StaticInit removes from a package's initializer what the linker can lay out.
//
//	var origin = &Point{}           // static data
//	var errGone = errors.New("...") // so is this, once inlined
//	var limit = new(int)            // stays, and allocates
func StaticInit(p *ir.Program, init *ir.Func) {
	// The FIPS module is checksummed, so its data may hold no addresses.
	fips := strings.HasPrefix(p.Package+"/", "crypto/internal/fips140/") && !strings.HasSuffix(p.Package, "_test")
	s := scheduler{Program: p, noAddresses: fips, copyable: map[*ir.Node]bool{}}
	for _, n := range init.Body.List {
		if !s.statement(n) {
			s.dynamic = append(s.dynamic, n)
		}
	}
	init.Body.List = s.dynamic
}

type scheduler struct {
	*ir.Program
	noAddresses bool
	dynamic     []*ir.Node
	copyable    map[*ir.Node]bool // the variables whose initial value is still known
	mutated     bool              // an initializer so far may have changed another variable
}

func (s *scheduler) statement(n *ir.Node) (removed bool) {
	s.mutated = s.mutated || n.Op != ir.Call && ir.Any(n, mayMutate)
	if n.Op != ir.Assign {
		return false
	}
	switch value := ir.StripReinterpret(n.Y); value.Op {
	case ir.Const, ir.Nil, ir.Global, ir.FuncRef, ir.AddrOf, ir.PointerLit, ir.SliceLit, ir.ArrayLit, ir.StructLit:
		s.copyable[n.X] = n.X.Op == ir.Global && !n.X.Type.Is(layout.String) // the linker can set a string
	}
	return n.X.Op == ir.Blank && !ir.HasSideEffects(n.Y) || s.static(n, n.X, n.Y)
}

func mayMutate(n *ir.Node) bool {
	return n.Op == ir.Call || n.Op == ir.InterfaceCall || n.Op == ir.Append || n.Op == ir.Copy || n.Op == ir.Clear
}

// part lays out a piece of a static value, or else assigns it at run time.
func (s *scheduler) part(statement, target, value *ir.Node) {
	if !s.static(statement, target, value) {
		s.dynamic = append(s.dynamic, s.Make(ir.Assign, statement.Pos, nil, target, value))
	}
}

// static reports whether value needs no assignment of its own. Its parts may.
func (s *scheduler) static(statement, target, value *ir.Node) bool {
	value = ir.StripReinterpret(value)
	if s.noAddresses && value.Op != ir.ArrayLit && value.Op != ir.StructLit {
		return false
	}
	// What a value points to gets a symbol of its own, even for "var _ = ...".
	symbol := target
	if target.Op == ir.Blank {
		symbol = s.NewNode(ir.Global, statement.Pos, nil)
		symbol.Name = "_"
	}
	switch value.Op {
	case ir.Const, ir.Nil, ir.FuncRef:
		return true
	case ir.Global:
		return s.copyable[value] && !s.mutated
	case ir.AddrOf:
		return isStaticAddress(value.X)
	case ir.PointerLit:
		s.part(statement, symbol, value.X)
		return true
	case ir.StringToBytes:
		return value.X.Op == ir.Const
	case ir.SliceLit, ir.ArrayLit, ir.StructLit:
		if value.Op == ir.SliceLit {
			target = symbol
		}
		for _, element := range value.List {
			if element.Op == ir.KeyValue {
				element = element.Y
			}
			s.part(statement, target, element)
		}
		return true
	case ir.Closure:
		return !value.Func.Captive()
	case ir.ToInterface:
		for value.Op == ir.ToInterface {
			value = value.X
		}
		if value.Type.Is(layout.Interface) || value.Type.HasShape {
			return value.Op == ir.Nil
		}
		if !value.Type.FitsInterface() {
			target = symbol
		}
		s.part(statement, target, value)
		return true
	case ir.Inlined:
		result := s.substituted(value)
		return result != nil && s.static(statement, target, result)
	}
	return false
}

func isStaticAddress(n *ir.Node) bool {
	for n.Op == ir.Field || n.Op == ir.Index && n.X.Type.Is(layout.Array) && ir.IsSmallConst(n.Y) {
		n = n.X
	}
	return n.Op == ir.Global
}

// substituted returns the e of an inlined "return e", with the arguments in
// place of the parameters, or nil if that could change what it does.
func (s *scheduler) substituted(call *ir.Node) *ir.Node {
	body := call.X.List
	if len(call.Init) != 1 || len(call.List) != 1 || len(body) != 2 || body[0].Op != ir.Block || len(body[0].List) != 2 {
		return nil
	}
	bind, ret := call.Init[0], body[0].List[0]
	if ret.Op != ir.AssignList || !ret.Has(ir.Defines) || ret.List[0] != call.List[0] {
		return nil
	}
	result := ret.Y.List[0]
	if ir.Any(result, func(n *ir.Node) bool { return n.Op == ir.Closure && n.Func.Captive() }) {
		return nil
	}
	for i, param := range bind.List {
		uses := 0
		ir.Walk(result, func(n *ir.Node) {
			if n == param {
				uses++
			}
		})
		if arg := bind.Y.List[i]; param.Var.AddrTaken || ir.HasSideEffects(arg) || uses > 1 && ir.Any(arg, hasIdentity) {
			return nil
		}
	}
	sub := substitution{Program: s.Program, bind: bind}
	if result = sub.node(result); sub.failed {
		return nil
	}
	return result
}

// hasIdentity reports whether evaluating n twice gives two things.
func hasIdentity(n *ir.Node) bool {
	switch n.Op {
	case ir.MakeChan, ir.MakeMap, ir.MapLit, ir.New, ir.PointerLit, ir.SliceLit, ir.StringToBytes, ir.StringToRunes:
		return true
	}
	return false
}

type substitution struct {
	*ir.Program
	bind   *ir.Node
	failed bool
}

func (s *substitution) nodes(list []*ir.Node) []*ir.Node {
	copies := s.NewList(len(list))
	for i, n := range list {
		copies[i] = s.node(n)
	}
	return copies
}

func (s *substitution) node(n *ir.Node) *ir.Node {
	if i := slices.Index(s.bind.List, n); i >= 0 {
		// The compiler gives all of an argument's copy the argument's position.
		arg := s.node(s.bind.Y.List[i])
		ir.Walk(arg, func(part *ir.Node) {
			if part.Op > ir.Dict {
				part.Pos = arg.Pos
			}
		})
		return arg
	}
	if n == nil || n.Op <= ir.Dict {
		return n
	}
	fresh := s.NewNode(n.Op, n.Pos, n.Type)
	*fresh = *n
	fresh.Init, fresh.X, fresh.Y, fresh.List = s.nodes(n.Init), s.node(n.X), s.node(n.Y), s.nodes(n.List)
	switch {
	case n.Op == ir.ConvertNumber && fresh.X.Op == ir.Const:
		from := fresh.X.Type
		s.failed = s.failed || ((!from.IsInteger() || !n.Type.IsInteger()) && from.Underlying() != n.Type.Underlying())
		return s.MakeInt(ir.Const, n.Pos, n.Type, fresh.X.Int)
	case n.Op == ir.Concat && !slices.ContainsFunc(fresh.List, func(n *ir.Node) bool { return n.Op != ir.Const }):
		joined := s.NewNode(ir.Const, n.Pos, n.Type)
		for _, part := range fresh.List {
			joined.Int += part.Int
		}
		return joined
	}
	return fresh
}
