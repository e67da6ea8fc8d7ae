// Package inline replays the compiler's inliner and devirtualizer.
//
// Every function is priced once, on its original body, callees first. A caller
// then copies the callee's original body, so decisions about the calls inside
// it are made again for each caller. Inlining exposes concrete types, and
// devirtualizing exposes callees, so the two run together to a fixed point.
//
// Expanding one top-level function never changes the outcome for another.
package inline

import (
	"example.com/govet-escape/internal/ir"
)

// The compiler's limits and prices, in nodes.
const (
	Budget = 80

	closureBudget   = 800 // for a closure that is called once
	bigCallerNodes  = 5000
	bigCallerBudget = 20

	callCost      = 57
	paramCallCost = 17 // inlining may reveal the callee
	closureCost   = 15
)

// An Inliner prices and expands the functions of one package.
type Inliner struct {
	program     *ir.Program
	mode        Mode
	special     specialCalls
	order       ir.BottomUp
	typeIsKnown func(method *ir.Func) bool
	late        bool
}

// A Mode holds the compiler's flags that bear on inlining.
type Mode struct {
	Off     bool // -l: only devirtualize
	Verbose bool // -m=2: go on pricing a function that is over budget
}

// New returns an Inliner. The compiler instantiates a generic type's methods when
// it first reads the type; typeIsKnown tells whether that is before inlining.
func New(program *ir.Program, mode Mode, typeIsKnown func(method *ir.Func) bool) *Inliner {
	in := &Inliner{program: program, mode: mode, typeIsKnown: typeIsKnown, special: newSpecialCalls(program.Target)}
	in.order.Enter = func(fn *ir.Func) bool {
		if fn.Foreign {
			return false
		}
		fn.Late = in.late && fn.Origin != nil
		fn.Load()
		return true
	}
	in.order.Visit = func(group []*ir.Func) {
		for _, fn := range group {
			in.judge(fn)
		}
	}
	return in
}

// Price prices fn and all that it refers to. Call it for the package's
// functions in order, before any is expanded.
func (in *Inliner) Price(fn *ir.Func) {
	if !in.mode.Off {
		in.late = false
		in.order.From(fn)
	}
}

// Discover prices an instance that first appears in an inlined body.
func (in *Inliner) Discover(fn *ir.Func) {
	if !in.mode.Off && fn.Origin != nil && !fn.Inlining.Judged {
		in.late = !fn.IsMethod() || !in.typeIsKnown(fn)
		in.order.From(fn)
	}
}

func (in *Inliner) judge(fn *ir.Func) {
	verdict := &fn.Inlining
	if verdict.Judged {
		return
	}
	verdict.Judged = true
	if fn.Body == nil {
		verdict.Obstacle = "it has no body"
		return
	}
	verdict.Big = ir.CountNodes(fn.Body) >= bigCallerNodes
	switch {
	case fn.Kind == ir.Initializer:
		verdict.Obstacle = "it is an initializer"
	case fn.Pragmas&(ir.NoInline|ir.UintptrKeepAlive|ir.UintptrEscapes) != 0:
		verdict.Obstacle = "a //go: directive forbids it"
	default:
		p := pricer{Inliner: in, fn: fn}
		ir.Walk(fn.Body, p.add)
		for _, closure := range p.premature {
			closure.Inlining = ir.Inlining{}
		}
		if verdict.Obstacle = p.obstacle; p.obstacle == "" {
			verdict.Cost = int32(p.cost)
			verdict.Possible = p.cost <= BudgetOf(fn)
			verdict.LateResults = p.returns == 1 && !hasNamedResult(fn)
		}
	}
}

// BudgetOf returns the highest cost at which fn can be inlined anywhere.
func BudgetOf(fn *ir.Func) int {
	if fn.Parent != nil {
		return closureBudget
	}
	return Budget
}

func hasNamedResult(fn *ir.Func) bool {
	for _, result := range fn.Results {
		if result.Name[0] != '~' {
			return true
		}
	}
	return false
}

type pricer struct {
	*Inliner
	fn        *ir.Func
	cost      int
	obstacle  string
	returns   int        // a bare return counts twice
	premature []*ir.Func // closures to price again in their turn
}

func (p *pricer) add(n *ir.Node) {
	if p.obstacle != "" {
		return
	}
	p.cost += n.Weight()
	switch n.Op {
	case ir.Reinterpret, ir.Block, ir.Fallthrough, ir.TypeRef:
		p.cost--
	case ir.FuncRef:
		if n.Has(ir.Method) {
			p.cost--
		}
	case ir.MethodValue, ir.SliceLit:
		p.cost++
	case ir.Closure:
		p.cost += closureCost
	case ir.InterfaceCall:
		p.cost += callCost
	case ir.Call:
		p.cost += p.priceOfCall(n)
	case ir.Panic: // one more, unless the operand is boxed for it
		if operand := n.List[0]; operand.Op != ir.ToInterface || !operand.Has(ir.Implicit) {
			p.cost++
		}
	case ir.AddrOf: // &v.first is v's address
		if n.X.Has(ir.AtStart) {
			p.cost -= 2
		}
	case ir.Deref: // *(*T)(unsafe.Pointer(&x))
		if ir.StripReinterpret(n.X).Op == ir.AddrOf {
			p.cost--
		}
	case ir.Slice: // s[0:len(s)] is s[:]
		if low := n.List[0]; low != nil && low.Op == ir.Const && low.Int == 0 {
			p.cost--
		}
		if high := n.List[1]; high != nil && high.Op == ir.Len && high.Name == "len" && high.X == n.X {
			p.cost -= 2
		}
	case ir.Return:
		if p.returns++; len(n.List) == 0 {
			p.returns++
		}
	case ir.Recover:
		p.obstacle = "it calls recover"
	case ir.Go:
		p.obstacle = "it has a go statement"
	case ir.Defer, ir.DeferToken:
		p.obstacle = "it has a defer statement"
	}
}

func (p *pricer) priceOfCall(call *ir.Node) int {
	switch p.special.of(call.X) {
	case cheap, intrinsic:
		return 0
	case inspectsCaller:
		p.obstacle = "it inspects its caller's frame"
	}
	if callee := staticCallee(p.fn, call); callee != nil {
		if callee.Parent != nil && !callee.Inlining.Judged {
			p.judge(callee)
			// The compiler gives up on a hopeless function, and so prices the closure
			// later. In a cycle, more of its callees have a price by then.
			if p.cost > BudgetOf(p.fn)+1 && !p.mode.Verbose {
				p.premature = append(p.premature, callee)
			}
		}
		if affordable(p.fn, callee, false) {
			return int(callee.Inlining.Cost)
		}
	}
	if v := call.X.Var; v != nil && (v.Class == ir.Param || v.Owner != p.fn) {
		return paramCallCost
	}
	return callCost
}

// staticCallee returns the function that could be inlined at a call, or nil.
func staticCallee(caller *ir.Func, call *ir.Node) *ir.Func {
	switch n := ir.StaticValue(call.X); {
	case n.Op == ir.FuncRef && !n.Has(ir.Fixed):
		return n.Func
	case n.Op == ir.Closure && (!n.Func.Captive() || n.Func.Parent == caller):
		return n.Func
	}
	return nil
}

func affordable(caller, callee *ir.Func, onlyCall bool) bool {
	limit := int32(Budget)
	if caller.Inlining.Big {
		limit = bigCallerBudget
	}
	if callee.Parent != nil {
		if limit *= 2; onlyCall {
			limit = closureBudget
		}
	}
	return callee.Inlining.Possible && callee.Inlining.Cost <= limit
}
