package cycle

import "slices"

// constraints is what a path has assumed: for a term, or the difference of two,
// an interval with some points left out. Booleans are 0 and 1, nil is 0.
type constraints map[relation]interval

// A relation is x - y, or x alone if y is nil.
type relation struct{ x, y *term }

type interval struct {
	low, high int64
	except    []int64
}

// infinity exceeds any constant, and twice it does not overflow.
const infinity = 1 << 60

func (i interval) point() bool { return i.low == i.high }

func (i interval) meet(j interval) interval {
	i.low, i.high = max(i.low, j.low), min(i.high, j.high)
	if len(j.except) > 0 {
		i.except = append(slices.Clip(i.except), j.except...)
	}
	for i.low <= i.high && slices.Contains(i.except, i.low) {
		i.low++
	}
	for i.low <= i.high && slices.Contains(i.except, i.high) {
		i.high--
	}
	return i
}

func (i interval) negated() interval {
	j := interval{low: -i.high, high: -i.low}
	for _, n := range i.except {
		j.except = append(j.except, -n)
	}
	return j
}

func between(low, high int64) interval { return interval{low: low, high: high} }
func anything() interval               { return between(-infinity, infinity) }

// sum adds two bounds that lie on the same side.
func sum(a, b int64) int64 {
	if max(a, -a) >= infinity {
		return a
	}
	if max(b, -b) >= infinity {
		return b
	}
	return a + b
}

// bounds returns the values that t can have.
func (c constraints) bounds(t *term) interval {
	i := anything()
	switch {
	case t.size >= maxSize:
	case t.op == opConst:
		return between(t.n, t.n)
	case t.op == opOffset:
		i = c.bounds(t.a)
		return between(sum(i.low, t.n), sum(i.high, t.n))
	case t.op == opDiff:
		return c.difference(t.a, t.b)
	case t.op == opClosed, t.op == opHeld:
		i = between(0, 1)
	case t.op == opErr && t.a.op == opApply && t.a.text == background:
		return between(0, 0)
	case t.op == opErr && t.a.op == opApply && t.a.text == derived:
		i.low = min(c.bounds(t.a.a).low, 1)
	case t.op == opLen, t.op == opErr:
		i.low = 0
	case t.op >= opVariable:
		i.low = 1
	case t.op == opApply:
		i = c.result(t)
	}
	if assumed, ok := c[relation{x: t}]; ok {
		return i.meet(assumed)
	}
	return i
}

func (c constraints) result(t *term) interval {
	if t.text == "len" || t.text == "cap" {
		return between(0, infinity)
	}
	if t.a == nil || t.b == nil {
		return anything()
	}
	x, y := c.bounds(t.a), c.bounds(t.b)
	if x.point() && y.point() {
		if n, ok := fold(t.text, x.low, y.low); ok {
			return between(n, n)
		}
	}
	switch {
	case t.text == "min":
		return between(min(x.low, y.low), min(x.high, y.high))
	case t.text == "max":
		return between(max(x.low, y.low), max(x.high, y.high))
	case t.text == "&" && y.low >= 0:
		return between(0, y.high)
	case t.text == "%" && y.point() && y.low > 0:
		return between(0, y.low-1)
	}
	return anything()
}

func (c constraints) difference(x, y *term) interval {
	if x.isZero() {
		return c.bounds(y).negated()
	}
	i, j := c.bounds(x), c.bounds(y)
	d := between(sum(i.low, -j.high), sum(i.high, -j.low))
	if assumed, ok := c[relation{x, y}]; ok {
		d = d.meet(assumed)
	}
	if assumed, ok := c[relation{y, x}]; ok {
		d = d.meet(assumed.negated())
	}
	return d
}

// demand says that cond has the given truth exactly when subject is in want.
func demand(cond *term, truth bool) (subject *term, want interval) {
	if cond.op == opIsZero && cond.a.isCondition() {
		return demand(cond.a, !truth)
	}
	var n int64
	switch cond.op {
	case opIsBelow:
		if subject, n = cond.a.split(); truth {
			return subject, between(-infinity, -n-1)
		}
		return subject, between(-n, infinity)
	case opIsZero:
		if subject, n = cond.a.split(); truth {
			return subject, between(-n, -n)
		}
		return subject, interval{-infinity, infinity, []int64{-n}}
	}
	if truth {
		return cond, between(1, 1)
	}
	return cond, between(0, 0)
}

func (c constraints) possible(cond *term, truth bool) bool {
	subject, want := demand(cond, truth)
	i := c.bounds(subject).meet(want)
	return i.low <= i.high
}

// assume adds a condition, and reports whether it is consistent.
func (c constraints) assume(cond *term, truth bool) bool { return c.restrict(demand(cond, truth)) }

func (c constraints) restrict(t *term, want interval) bool {
	key := relation{x: t}
	if t.op == opDiff {
		if t.a.isZero() {
			return c.restrict(t.b, want.negated())
		}
		key = relation{t.a, t.b}
	}
	if i := c.bounds(t).meet(want); i.low > i.high {
		return false
	}
	if assumed, ok := c[key]; ok {
		if len(want.except) == 1 && slices.Contains(assumed.except, want.except[0]) {
			return true
		}
		want = assumed.meet(want)
	}
	c[key] = want
	return true
}
