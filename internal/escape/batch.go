package escape

import (
	"maps"
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// The compiler's size limits, in bytes.
const (
	MaxVariableSize = 128 << 10
	MaxImplicitSize = 64 << 10 // for new, make, &T{} and closures
	MaxCapturedCopy = 128      // larger variables are captured by reference
)

// A Solver analyses the functions of one Program, a group at a time.
type Solver struct {
	Graph
	placeOf  []place // by variable
	inGroup  map[*ir.Func]bool
	closures []pendingClosure
	// keptAlive holds the uintptr(p) arguments that a callee treats as pointers.
	keptAlive map[*ir.Node]hole
	assigned  map[*ir.Func]funcAssignments
	walks     [2]walk
	holes     []hole // storage for targets
}

type pendingClosure struct {
	storage hole
	node    *ir.Node
}

// NewSolver returns a Solver.
func NewSolver(program *ir.Program) *Solver {
	return &Solver{
		Graph:     Graph{program: program, resultsLost: map[*ir.Func]bool{}},
		inGroup:   map[*ir.Func]bool{},
		keptAlive: map[*ir.Node]hole{},
		assigned:  map[*ir.Func]funcAssignments{},
	}
}

// Solve sets the tags of a group of functions that refer to one another, and
// returns their graph.
func (s *Solver) Solve(group []*ir.Func) *Graph {
	s.reset(group)
	for _, fn := range group {
		if !fn.Captive() {
			s.walkFunc(fn)
		}
	}
	for _, closure := range s.closures {
		s.capture(closure)
	}
	for at := firstLocation; int(at) < len(s.locations); at++ {
		if n := s.locations[at].node; n != nil {
			if cause, forced := s.forcedToHeap(n); forced {
				s.flow(toHeap(cause, n).shift(-1), at)
			}
		}
	}
	s.solve()
	for _, fn := range group {
		s.tag(fn)
	}
	// The solver keeps its own storage for the next group.
	return &Graph{
		program: s.program, funcs: group, locations: slices.Clone(s.locations), edges: slices.Clone(s.edges),
		resultsLost: maps.Clone(s.resultsLost),
	}
}

func (s *Solver) reset(group []*ir.Func) {
	for _, l := range s.locations {
		if l.node != nil && l.node.Var != nil {
			s.placeOf[l.node.Var.ID] = nowhere
		}
	}
	for _, fn := range s.funcs {
		delete(s.inGroup, fn)
		delete(s.resultsLost, fn)
	}
	s.placeOf = append(s.placeOf, make([]place, s.program.NumVars()-len(s.placeOf))...)
	s.locations = append(s.locations[:0], make([]location, firstLocation)...)
	s.funcs, s.edges, s.closures, s.holes = group, s.edges[:0], s.closures[:0], s.holes[:0]
	for _, fn := range group {
		s.inGroup[fn] = true
	}
}

func (s *Solver) newLocation(n *ir.Node, fn *ir.Func, depth int32) place {
	s.locations = append(s.locations, location{node: n, fn: fn, depth: depth})
	return place(len(s.locations) - 1)
}

func (s *Solver) variable(v *ir.Var) place {
	if s.placeOf[v.ID] == nowhere {
		s.placeOf[v.ID] = s.newLocation(v.Node, v.Owner, 1)
	}
	return s.placeOf[v.ID]
}

// capture adds a closure's variables, once all assignments to them are known.
//
//	x := 1; f := func() { print(x) }        // f holds a copy
//	y := 1; g := func() { print(y) }; y = 2 // g holds &y
func (s *Solver) capture(closure pendingClosure) {
	for _, v := range closure.node.Func.Captures {
		k, at := closure.storage.because(ir.Captured, closure.node), s.variable(v)
		if s.locations[at].capturedByReference() {
			k = k.shift(-1)
		}
		s.flow(k, at)
	}
	s.locations[closure.storage.dst].size = int32(s.closureSize(closure.node.Func))
}

func (l *location) capturedByReference() bool {
	return l.addrTaken || l.reassigned || l.node.Type.Size() > MaxCapturedCopy
}

// forcedToHeap reports whether a value cannot be on the stack, wherever it goes.
func (s *Solver) forcedToHeap(n *ir.Node) (ir.Cause, bool) {
	check := func(t *layout.Type, limit int64) (ir.Cause, bool) {
		m := t.Measures()
		if m.Size > limit {
			return ir.TooLarge, true
		}
		return ir.TooAligned, m.Align > s.program.Types.WordSize
	}
	switch n.Op {
	case ir.Local:
		if n.Var.Class == ir.Auto {
			return check(n.Type, MaxVariableSize)
		}
	case ir.New, ir.PointerLit:
		return check(n.Type.Elem(), MaxImplicitSize)
	case ir.MethodValue:
		return ir.TooLarge, s.program.Types.WordSize+n.X.Type.Size() > MaxImplicitSize
	case ir.Closure:
		return ir.TooLarge, s.closureSize(n.Func) > MaxImplicitSize
	case ir.MakeSlice:
		size := n.Type.Elem().Size()
		if size == 0 {
			return ir.ZeroSized, true
		}
		capacity, known := ConstantCapacity(n)
		return ir.TooLarge, known && capacity > MaxImplicitSize/size
	}
	return 0, false
}

func (s *Solver) closureSize(fn *ir.Func) int64 {
	word := s.program.Types.WordSize
	size := word
	for _, v := range fn.Captures {
		m := layout.Measures{Size: word, Align: word}
		if !s.locations[s.variable(v)].capturedByReference() {
			m = v.Type.Measures()
		}
		size = (size+m.Align-1)/m.Align*m.Align + m.Size
	}
	return size
}

// ConstantCapacity returns the capacity of a MakeSlice, if the compiler knows it.
//
//	n := 100; make([]byte, n)
//	keys := []string{"a", "b"}; make([]int, len(keys))
func ConstantCapacity(n *ir.Node) (capacity int64, known bool) {
	operand := n.X
	if n.Y != nil {
		operand = n.Y
	}
	value := ir.StaticValue(operand)
	if value.Op == ir.Len && value.Name == "len" {
		literal := ir.StaticValue(value.X)
		return literal.Int, literal.Op == ir.SliceLit
	}
	return value.Int, ir.IsSmallConst(value) && value.Int >= 0
}

func (s *Solver) tag(fn *ir.Func) {
	tags := make([]ir.Tag, len(fn.Params))
	for i, param := range fn.Params {
		tag := &tags[i]
		switch {
		case !param.Type.HasPointers():
			tag.Leaks.Add(ir.Heap, 0) // of no effect, except through (*T).ValueMethod
		case fn.Body == nil && fn.Pragmas&ir.NoEscape != 0:
			tag.Leaks.Add(ir.Mutator, 0)
			tag.Leaks.Add(ir.Callee, 0)
		case fn.Body == nil, fn.TakesEscapingUintptrs(param):
			tag.Leaks.Add(ir.Heap, 0)
			tag.Blame.Cause = ir.PassedBodiless
		case s.placeOf[param.ID] != nowhere:
			l := &s.locations[s.placeOf[param.ID]]
			tag.Leaks = l.leaks
			tag.Leaks.Prune()
			if l.exit != 0 {
				tag.Blame = s.step(l.exit - 1).Blame()
			}
		}
	}
	if fn.Body == nil {
		fn.Pragmas |= ir.UintptrKeepAlive
	}
	fn.Tags = tags
}
