package cost

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// An event is a site or a call.
type event struct {
	node     *ir.Node
	at       ir.Pos
	doomed   bool // every path from it ends in a panic
	inLoop   bool
	deferred bool // it is the call of a defer statement
}

func (e event) isCall() bool { return e.node.Op == ir.Call || e.node.Op == ir.InterfaceCall }

// A body holds the events of one function, without those of its closures.
type body struct {
	*Ledger
	fn       *ir.Func
	events   []event             // in the order of evaluation
	waived   map[*ir.Node]string // sites that their context makes free, and why
	panics   bool                // it never returns
	recovers bool                // it calls recover
}

func (l *Ledger) body(fn *ir.Func) *body {
	b := l.bodies[fn]
	if b == nil {
		b = &body{Ledger: l, fn: fn}
		if fn.Body != nil {
			b.scan()
		}
		l.bodies[fn] = b
	}
	return b
}

// A scanner walks a body backwards, so that it knows at each node whether all
// that can follow ends in a panic.
type scanner struct {
	*body
	doomed bool
	loops  int
	// Whether the places that break, continue and fallthrough go to are doomed.
	onBreak, onContinue, onFallthrough bool

	doomedLabels map[int64]bool
	jumpedTo     map[int64]bool // by a goto that is further down
	doomedVars   map[*ir.Node]bool
}

func (b *body) scan() {
	s := scanner{body: b}
	s.node(b.fn.Body)
	b.panics = s.doomed
	for _, n := range slices.Backward(b.moved[b.fn]) {
		b.events = append(b.events, event{node: n, at: b.declaredAt(n.Var), doomed: b.panics || s.doomedVars[n]})
	}
	slices.Reverse(b.events)
}

// declaredAt puts the hidden variables of a range-over-func loop at the loop.
func (b *body) declaredAt(v *ir.Var) ir.Pos {
	if v.Name != "" && v.Name[0] == '#' {
		for _, e := range b.events {
			if e.node.Op == ir.Closure && slices.Contains(e.node.Func.Captures, v) {
				return e.at
			}
		}
	}
	return v.Pos
}

func (s *scanner) add(n *ir.Node, at ir.Pos) {
	s.events = append(s.events, event{node: n, at: at, doomed: s.doomed, inLoop: s.loops > 0})
}

func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (s *scanner) nodes(list []*ir.Node) {
	for i := len(list) - 1; i >= 0; i-- {
		s.node(list[i])
	}
}

func (s *scanner) node(n *ir.Node) {
	if n == nil || n.Op <= ir.Dict {
		return
	}
	if n.Op < ir.Seq || !s.control(n) {
		s.operation(n)
	}
	s.nodes(n.Init)
}

func (s *scanner) operation(n *ir.Node) {
	s.waiveOperands(n)
	switch n.Op {
	case ir.Binary:
		if n.Token() == token.LAND || n.Token() == token.LOR {
			s.optional(func() { s.node(n.Y) })
			s.node(n.X)
			return
		}
	case ir.Panic, ir.RangeCheck:
		s.doomed = true
	case ir.Recover:
		s.recovers = true
	case ir.Call:
		s.doomed = s.doomed || neverReturns(n.X)
		s.add(n, n.Pos)
	case ir.ToInterface:
		if needsBox(n.X.Type) {
			s.add(n, n.Pos)
		}
	case ir.InterfaceCall, ir.Append, ir.Concat, ir.SliceLit, ir.MapLit, ir.PointerLit, ir.Closure, ir.MethodValue,
		ir.New, ir.MakeSlice, ir.MakeMap, ir.MakeChan,
		ir.BytesToString, ir.RunesToString, ir.RuneToString, ir.StringToBytes, ir.StringToRunes:
		s.add(n, n.Pos)
	case ir.Declare:
		if s.doomed {
			set(&s.doomedVars, n.X, true)
		}
	case ir.Assign, ir.AssignOp, ir.AssignList, ir.AssignTuple:
		s.stores(n)
		if n.Op == ir.AssignOp && n.X.Type.Is(layout.String) {
			s.add(n, n.Pos)
		}
		s.node(n.Y)
		return
	}
	s.nodes(n.List)
	s.node(n.Y)
	s.node(n.X)
}

// stores visits the targets of a statement. The key of a store is kept, so it
// gets none of the waivers of a lookup.
func (s *scanner) stores(stmt *ir.Node) {
	stmt.EachTarget(func(target *ir.Node) {
		if target.Op != ir.MapIndex {
			s.node(target)
			return
		}
		s.add(target, stmt.Pos)
		s.node(target.Y)
		s.node(target.X)
		s.nodes(target.Init)
	})
}

func needsBox(t *layout.Type) bool { return !t.Is(layout.Interface) && !t.FitsInterface() }

func neverReturns(fun *ir.Node) bool {
	fun = ir.StaticValue(fun)
	return (fun.Op == ir.FuncRef || fun.Op == ir.Closure) && fun.Func != nil && fun.Func.Effects.Panics
}

// optional scans code that may be skipped.
func (s *scanner) optional(scan func()) {
	after := s.doomed
	scan()
	s.doomed = s.doomed && after
}

// control scans a statement that changes the flow of control, if n is one.
func (s *scanner) control(n *ir.Node) bool {
	switch n.Op {
	case ir.Return:
		s.doomed = false
		s.nodes(n.List)
	case ir.If:
		after := s.doomed
		s.node(n.List[1])
		otherwise := s.doomed
		s.doomed = after
		s.node(n.List[0])
		s.doomed = s.doomed && otherwise
		s.node(n.X)
	case ir.For, ir.Range:
		s.loop(n)
	case ir.Switch, ir.TypeSwitch, ir.Select:
		s.clauses(n)
	case ir.Go, ir.Defer:
		s.add(n.X, n.X.Pos)
		s.events[len(s.events)-1].deferred = n.Op == ir.Defer
		s.add(n, n.Pos)
		s.node(n.X.X)
	case ir.Label:
		s.label(n.Int)
	case ir.Goto:
		s.doomed = s.doomedLabels[n.Int]
		if isWritten(n.Int) {
			set(&s.jumpedTo, n.Int, true)
		}
	case ir.Break:
		s.doomed = n.Int == 0 && s.onBreak
	case ir.Continue:
		s.doomed = n.Int == 0 && s.onContinue
	case ir.Fallthrough:
		s.doomed = s.onFallthrough
	default:
		return false
	}
	return true
}

// isWritten tells a label of the source from the end of an inlined body.
func isWritten(label int64) bool { return uint32(label) != 0 }

func (s *scanner) label(label int64) {
	if s.doomed || s.doomedLabels[label] {
		set(&s.doomedLabels, label, s.doomed)
	}
	if s.jumpedTo[label] {
		for i := range s.events {
			s.events[i].inLoop = true
		}
	}
}

// loop counts a loop as doomed only if it must end. One that serves requests
// until something goes wrong is not an error path.
//
//	for _, s := range list { text += s }; panic(text) // doomed
//	for job := range jobs { run(job) }; panic("closed") // not
func (s *scanner) loop(n *ir.Node) {
	after, onBreak, onContinue, mark := s.doomed, s.onBreak, s.onContinue, len(s.events)
	ends := n.Op == ir.Range && !n.X.Type.Is(layout.Chan) || n.Op == ir.For && n.X != nil && n.Y != nil
	s.loops++
	for again := after && ends; ; again = false {
		s.events, s.doomed = s.events[:mark], again
		if n.Op == ir.For {
			s.node(n.Y)
		}
		s.onBreak, s.onContinue = after, s.doomed
		s.nodes(n.List)
		if s.doomed || !again {
			break
		}
		clear(s.doomedVars) // some were marked on a false assumption
	}
	s.onBreak, s.onContinue = onBreak, onContinue
	if n.Op == ir.Range {
		s.stores(n)
		if rangeBoxes(n) {
			s.add(n, n.Pos)
		}
		s.waiveOperands(n)
	}
	s.doomed = s.doomed && (after || n.X == nil)
	if n.Op == ir.For {
		s.node(n.X)
	}
	if s.loops--; n.Op == ir.Range {
		s.node(n.X)
	}
}

func (s *scanner) clauses(n *ir.Node) {
	after, onBreak, onFallthrough := s.doomed, s.onBreak, s.onFallthrough
	all, exhaustive := true, n.Op == ir.Select && len(n.List) > 0
	s.onBreak = after
	for _, clause := range slices.Backward(n.List) {
		s.doomed = after
		s.nodes(clause.List)
		all, s.onFallthrough = all && s.doomed, s.doomed
		exhaustive = exhaustive || n.Op != ir.Select && len(clause.Y.List) == 0
	}
	s.onBreak, s.onFallthrough = onBreak, onFallthrough
	s.doomed = all && (exhaustive || after)
	for _, clause := range slices.Backward(n.List) {
		s.optional(func() { s.node(clause.Y) })
	}
	s.waiveOperands(n)
	s.node(n.X)
}

// rangeBoxes reports whether a range clause puts a value in a box.
//
//	var v any
//	for _, v = range numbers {}
func rangeBoxes(n *ir.Node) bool {
	for i, target := range n.Y.List {
		if target.Type != nil && target.Type.Is(layout.Interface) {
			if t := n.RangedType(i); t == nil || needsBox(t) {
				return true
			}
		}
	}
	return false
}
