package cost

import (
	"go/token"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// Bounds hold on every path, and ignore the order of statements and the
// conditions of branches.

const (
	// unbounded stands for any number from here up. Its square fits an int64.
	unbounded = 1 << 31
	// maxDepth bounds how far an expression is followed through its variables.
	maxDepth = 8
)

// An interval holds an integer's value.
type interval struct{ low, high int64 }

func (i interval) within(limit int64) bool { return i.low >= 0 && i.high <= limit }

func rangeOf(t *layout.Type) interval {
	limit := int64(unbounded)
	if t.Size() < 4 {
		limit = 1<<(8*t.Size()) - 1
	}
	switch {
	case t.Is(layout.Uint), t.Is(layout.Uintptr):
		return interval{0, limit}
	case limit < unbounded:
		return interval{-limit/2 - 1, limit / 2}
	}
	return interval{-limit, limit}
}

func (u *usage) bounds(n *ir.Node) interval { return u.boundsAt(n, maxDepth) }

func (u *usage) boundsAt(n *ir.Node, depth int) interval {
	whole := rangeOf(n.Type)
	if n = ir.StaticValue(n); depth == 0 || n.Type == nil || !n.Type.IsInteger() {
		return whole
	}
	i := whole
	switch n.Op {
	case ir.Const:
		i = interval{n.Int, n.Int}
	case ir.Len:
		if i.low = 0; n.Name == "len" && (n.X.Type.Is(layout.Slice) || n.X.Type.Is(layout.String)) {
			i.high = u.extentAt(n.X, depth-1).length
		}
	case ir.ConvertNumber:
		if from := u.boundsAt(n.X, depth-1); from.within(unbounded - 1) {
			i = from
		}
	case ir.MinMax:
		i = u.boundsAt(n.List[0], depth-1)
		for _, arg := range n.List[1:] {
			if next := u.boundsAt(arg, depth-1); n.Name == "min" {
				i = interval{min(i.low, next.low), min(i.high, next.high)}
			} else {
				i = interval{max(i.low, next.low), max(i.high, next.high)}
			}
		}
	case ir.Binary:
		i = combine(n.Token(), u.boundsAt(n.X, depth-1), u.boundsAt(n.Y, depth-1), whole)
	}
	if i.low < whole.low || i.high > whole.high { // it may wrap around
		return whole
	}
	return i
}

func combine(op token.Token, x, y, whole interval) interval {
	finite := x.within(unbounded-1) && y.within(unbounded-1)
	switch {
	case op == token.AND && y.within(unbounded-1):
		return interval{0, y.high}
	case op == token.AND && x.within(unbounded-1):
		return interval{0, x.high}
	case op == token.REM && y.within(unbounded-1) && y.high > 0:
		return interval{max(min(x.low, 0), 1-y.high), y.high - 1}
	case op == token.ADD && finite:
		return interval{x.low + y.low, x.high + y.high}
	case op == token.MUL && finite:
		return interval{x.low * y.low, x.high * y.high}
	case (op == token.SHR || op == token.QUO) && x.low >= 0 && y.low >= 0:
		return interval{0, x.high}
	}
	return whole
}

// An extent is the greatest length and the least capacity of a slice or string.
type extent struct{ length, capacity int64 }

func (u *usage) extent(n *ir.Node) extent { return u.extentAt(n, maxDepth) }

func (u *usage) extentAt(n *ir.Node, depth int) extent {
	e := extent{length: unbounded}
	if depth == 0 {
		return e
	}
	switch n = ir.StaticValue(n); n.Op {
	case ir.Nil:
		e.length = 0
	case ir.Const:
		e.length = n.Int
	case ir.SliceLit:
		e = extent{n.Int, n.Int}
	case ir.MakeSlice:
		length := u.boundsAt(n.X, depth-1)
		if e = (extent{length.high, length.low}); n.Y != nil {
			e.capacity = u.boundsAt(n.Y, depth-1).low
		}
	case ir.Slice:
		e = u.sliced(n, depth-1)
	case ir.Append:
		e = u.extentAt(n.List[0], depth-1)
		e.length += u.addedAt(n, depth-1)
	case ir.Concat:
		e.length = 0
		for _, part := range n.List {
			e.length += u.extentAt(part, depth/2).length
		}
	case ir.BytesToString, ir.StringToBytes, ir.StringToRunes:
		e.length = u.extentAt(n.X, depth-1).length
	case ir.RunesToString:
		e.length = maxRuneBytes * u.extentAt(n.X, depth-1).length
	case ir.RuneToString:
		e.length = maxRuneBytes
	case ir.Local:
		if n.Var.Class == ir.Auto && !n.Var.AddrTaken && n.Type.Is(layout.Slice) {
			e = u.extentOfVariable(n.Var)
		}
	}
	return extent{min(max(e.length, 0), unbounded), min(max(e.capacity, 0), unbounded-1)}
}

func (u *usage) sliced(n *ir.Node, depth int) extent {
	var e extent
	if n.X.Type.IsArrayPointer() {
		e = extent{n.X.Type.Elem().Len(), n.X.Type.Elem().Len()}
	} else {
		e = u.extentAt(n.X, depth)
	}
	if high := n.List[1]; high != nil {
		if n.X.Type.Is(layout.Slice) {
			e.length = unbounded // it can reach beyond the old length
		}
		e.length = min(e.length, u.boundsAt(high, depth).high)
	}
	if limit := n.List[2]; limit != nil {
		e.capacity = u.boundsAt(limit, depth).low
	}
	if n.List[0] != nil {
		low := u.boundsAt(n.List[0], depth)
		if e.capacity -= low.high; e.length < unbounded {
			e.length -= max(low.low, 0)
		}
	}
	return e
}

// added returns the most elements that an append adds.
func (u *usage) added(n *ir.Node) int64 { return u.addedAt(n, maxDepth) }

func (u *usage) addedAt(n *ir.Node, depth int) int64 {
	if n.Has(ir.Spread) {
		return u.extentAt(n.List[1], depth).length
	}
	return int64(len(n.List) - 1)
}

// extentOfVariable adds all that can be appended to a slice to the longest value
// that it is given.
func (u *usage) extentOfVariable(v *ir.Var) extent {
	info := u.variable(v)
	if info.extent != nil {
		return *info.extent
	}
	info.extent = &extent{length: unbounded} // for values that depend on it
	start, growth := extent{capacity: unbounded - 1}, int64(0)
	var calls []*ir.Node
	for _, write := range info.writes {
		if write.value == nil {
			return *info.extent
		}
		if chain, emptied, ok := appendChain(write.value, v); ok {
			var added int64
			for _, call := range chain {
				added = min(added+u.added(call), unbounded)
			}
			if calls = append(calls, chain...); !emptied {
				added *= u.times(write)
			}
			growth = min(growth+added, unbounded)
			continue
		}
		e := u.extent(write.value)
		start = extent{max(start.length, e.length), min(start.capacity, e.capacity)}
	}
	if len(info.writes) > 0 {
		*info.extent = extent{min(start.length+growth, unbounded), start.capacity}
		for _, call := range calls {
			set(&u.grows, call, v)
		}
	}
	return *info.extent
}

// appendChain reports whether n is v, or v[:0], after some appends.
func appendChain(n *ir.Node, v *ir.Var) (calls []*ir.Node, emptied, ok bool) {
	for n = ir.StaticValue(n); n.Op == ir.Append; n = ir.StaticValue(n.List[0]) {
		calls = append(calls, n)
	}
	if n.Op == ir.Slice && n.List[0] == nil && n.List[2] == nil && n.List[1] != nil && n.List[1].Op == ir.Const && n.List[1].Int == 0 {
		n, emptied = ir.StaticValue(n.X), true
	}
	return calls, emptied, n == v.Node
}

// times returns how often a use can run for one declaration of its variable.
func (u *usage) times(at use) int64 {
	if at.inClosure || u.jumps {
		return unbounded
	}
	times := int64(1)
	for _, loop := range at.loops {
		times = min(times*max(u.iterations(loop), 1), unbounded)
	}
	return times
}

func (u *usage) iterations(loop *ir.Node) int64 {
	if loop.Op == ir.For {
		return u.countedIterations(loop)
	}
	switch t := loop.X.Type; {
	case t.IsInteger():
		return u.bounds(loop.X).high
	case t.Is(layout.Array):
		return min(t.Len(), unbounded)
	case t.IsArrayPointer():
		return min(t.Elem().Len(), unbounded)
	case t.Is(layout.Slice), t.Is(layout.String):
		return u.extent(loop.X).length
	}
	return unbounded
}

// countedIterations knows "for i := a; i < b; i++", where nothing else sets i.
func (u *usage) countedIterations(loop *ir.Node) int64 {
	test, step := loop.X, loop.Y
	if test == nil || test.Op != ir.Binary || test.Token() != token.LSS && test.Token() != token.LEQ ||
		step == nil || step.Op != ir.AssignOp || step.Token() != token.ADD || step.X != test.X || u.bounds(step.Y) != (interval{1, 1}) {
		return unbounded
	}
	counter := u.tracked(test.X)
	if counter == nil || test.X.Var.AddrTaken || test.X.Var.Class != ir.Auto || len(counter.writes) != 2 || counter.writes[0].value == nil {
		return unbounded
	}
	first, last := u.bounds(counter.writes[0].value).low, u.bounds(test.Y).high
	if test.Token() == token.LSS {
		last--
	}
	// At the top of its type's range the counter would wrap around, and a test
	// that appends would run once more than the body.
	if first < 0 || last+1 >= rangeOf(test.X.Type).high || ir.Any(test, func(n *ir.Node) bool { return n.Op == ir.Inlined }) {
		return unbounded
	}
	return last - first + 1
}
