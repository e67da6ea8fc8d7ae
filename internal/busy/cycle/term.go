package cycle

import (
	"cmp"
	"go/token"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/busy/flow"
)

// A term is a symbolic value. Terms are interned: equal pointers mean equal
// values, which is how two reads of one location agree.
type term struct {
	shape
	id       int
	size     int       // nodes, counting shared ones each time, up to maxSize
	variable token.Pos // the declaration that the value is read from or points to
	label    string    // the variable that holds it before the loop
	length   *term     // opFresh: of a slice
	private  bool      // opVariable: no other goroutine can reach it
}

type shape struct {
	op   termOp
	n    int64
	text string
	a, b *term
	code *flow.Routine // opClosure
	call *flow.Instr   // opClosure of a declared function
}

type termOp uint8

const (
	opConst    termOp = iota
	opSymbol          // an unknown value
	opOffset          // a + n
	opDiff            // a - b
	opIsZero          // a == 0, which is also !a
	opIsBelow         // a < 0
	opApply           // the pure function text of a and b
	opPair            // a, then the list b
	opLoad            // what the address a held before the first trip
	opField           // a.text
	opWith            // a, with field text set to b
	opLen             // of the channel a
	opClosed          // whether the channel a is closed
	opHeld            // whether another goroutine holds the lock a
	opSelected        // the results of a select that took case n; a is whether a value arrived
	opClock
	opErr // the Err of the context a

	// The rest are never nil.

	opVariable // the address of a variable that outlives a trip
	opFresh    // the address of one made during a trip
	opFieldAddr
	opIndexAddr
	opClosure // with the captures a
	opBox
	opDone    // the Done channel of a
	opFailure // the error of a read that has failed for good
	opNewError
)

// The texts of the opApply terms that stand for contexts.
const (
	background = "background" // one with no end
	derived    = "derived"    // one that ends no later than its parent, whose Err is a
)

// maxSize bounds a value that a waiting loop computes.
const maxSize = 200

type terms struct {
	interned map[shape]*term
	unique   int64
}

func (ts *terms) intern(s shape) *term {
	t := ts.interned[s]
	if t == nil {
		t = &term{shape: s, id: len(ts.interned), size: 1}
		for _, operand := range []*term{s.a, s.b} {
			if operand != nil {
				t.size = min(t.size+operand.size, maxSize)
			}
		}
		ts.interned[s] = t
	}
	return t
}

// declared interns a term that stands for a variable.
func (ts *terms) declared(s shape, variable token.Pos) *term {
	t := ts.intern(s)
	t.variable = cmp.Or(t.variable, variable)
	return t
}

func (ts *terms) of(op termOp, a *term) *term { return ts.intern(shape{op: op, a: a}) }
func (ts *terms) number(n int64) *term        { return ts.intern(shape{op: opConst, n: n}) }

func (ts *terms) truth(b bool) *term {
	if b {
		return ts.number(1)
	}
	return ts.number(0)
}

// symbol returns a value unlike any other.
func (ts *terms) symbol(op termOp, name string, variable token.Pos) *term {
	ts.unique--
	return ts.declared(shape{op: op, n: ts.unique, text: name}, variable)
}

func (t *term) isZero() bool { return t.op == opConst && t.n == 0 }

// split returns t as base + n, with a nil base for a constant.
func (t *term) split() (base *term, n int64) {
	switch t.op {
	case opConst:
		return nil, t.n
	case opOffset:
		return t.a, t.n
	}
	return t, 0
}

func (ts *terms) offset(base *term, n int64) *term {
	switch {
	case n <= -flow.MaxConst || n >= flow.MaxConst:
		return ts.intern(shape{op: opApply, text: "overflow", n: n, a: base})
	case base == nil:
		return ts.number(n)
	case n == 0:
		return base
	}
	return ts.intern(shape{op: opOffset, a: base, n: n})
}

func (ts *terms) add(x, y *term) *term {
	a, m := x.split()
	b, n := y.split()
	switch {
	case a == nil || b == nil:
		return ts.offset(cmp.Or(a, b), m+n)
	case b.op == opDiff && b.a.isZero():
		return ts.subtract(ts.offset(a, m+n), b.b)
	}
	return ts.offset(ts.intern(shape{op: opApply, text: "+", a: a, b: b}), m+n)
}

func (ts *terms) subtract(x, y *term) *term {
	a, m := x.split()
	b, n := y.split()
	switch {
	case a == b:
		a = nil
	case b == nil:
	case a != nil && a.op == opApply && a.text == "+" && a.b == b:
		a = a.a
	default:
		a = ts.intern(shape{op: opDiff, a: cmp.Or(a, ts.number(0)), b: b})
	}
	return ts.offset(a, m-n)
}

func (t *term) isCondition() bool {
	return t.op == opIsZero || t.op == opIsBelow || t.op == opClosed || t.op == opHeld
}

func (ts *terms) not(t *term) *term {
	switch {
	case t.op == opConst:
		return ts.truth(t.n == 0)
	case t.op == opFresh, t.op == opBox && t.a.op == opFresh:
		return ts.truth(false) // so that testing each trip's new object is the same test
	case t.op == opIsZero && t.a.isCondition():
		return t.a
	}
	return ts.of(opIsZero, t)
}

func (ts *terms) equal(x, y *term) *term {
	if x.op == opConst {
		x, y = y, x
	}
	switch {
	case x.isCondition() && y.op == opConst && y.n == 1:
		return x
	case x.op == opBox && y.op == opBox:
		return ts.equal(x.a, y.a)
	}
	return ts.not(ts.subtract(x, y))
}

func (ts *terms) less(x, y *term) *term {
	d := ts.subtract(x, y)
	if d.op == opConst {
		return ts.truth(d.n < 0)
	}
	return ts.of(opIsBelow, d)
}

// apply returns a pure function of its operands, folded where that is simple.
func (ts *terms) apply(name string, operands ...*term) *term {
	if len(operands) == 0 {
		return ts.intern(shape{op: opApply, text: name})
	}
	x := operands[0]
	switch {
	case x.isZero() && (len(operands) == 1 || name == "slice" || name == flow.Prefix || name == flow.Suffix):
		if name != "unary ^" {
			return x // a length, a conversion or a failed assertion
		}
	case name == "len" && x.length != nil:
		return x.length
	case name == "len" && x.op == opApply && x.text == flow.Prefix:
		return x.b
	case name == "unary -":
		return ts.subtract(ts.number(0), x)
	}
	if len(operands) != 2 {
		return ts.intern(shape{op: opApply, text: name, a: x, b: ts.list(operands[1:])})
	}
	y := operands[1]
	if x.op == opConst && y.op == opConst {
		if n, ok := fold(name, x.n, y.n); ok {
			return ts.number(n)
		}
	}
	masked := x.op == opApply && x.b == y
	switch {
	case y.isZero() && (name == "+" || name == "-" || name == "|" || name == "^" || name == flow.Suffix), masked && name == x.text && idempotent(name):
		return x
	case y.isZero() && (name == "*" || name == "&"), masked && name == "&" && x.text == "|":
		return y
	case x.isZero() && (name == "*" || name == "&" || name == "<<" || name == "/"):
		return x
	}
	return ts.intern(shape{op: opApply, text: name, a: x, b: y})
}

func idempotent(operator string) bool {
	return operator == "|" || operator == "&" || operator == "&^" || operator == "min" || operator == "max" || operator == flow.Prefix
}

func fold(operator string, x, y int64) (int64, bool) {
	const small = 1 << 27 // so that a product or a shift stays a constant
	switch fits := max(x, -x) < small && max(y, -y) < small; {
	case operator == "&":
		return x & y, true
	case operator == "|":
		return x | y, true
	case operator == "^":
		return x ^ y, true
	case operator == "&^":
		return x &^ y, true
	case operator == "min":
		return min(x, y), true
	case operator == "max":
		return max(x, y), true
	case operator == ">>" && y >= 0:
		return x >> y, true
	case operator == "<<" && fits && 0 <= y && y < 27:
		return x << y, true
	case operator == "*" && fits:
		return x * y, true
	case operator == "/" && y != 0:
		return x / y, true
	case operator == "%" && y != 0:
		return x % y, true
	}
	return 0, false
}

func (ts *terms) list(elements []*term) *term {
	var list *term
	for i := len(elements) - 1; i >= 0; i-- {
		list = ts.intern(shape{op: opPair, a: elements[i], b: list})
	}
	return list
}

func (t *term) elements() []*term {
	var all []*term
	for ; t != nil; t = t.b {
		all = append(all, t.a)
	}
	return all
}

func (ts *terms) extract(tuple *term, i int64) *term {
	switch {
	case tuple.op == opPair:
		return tuple.elements()[i]
	case tuple.op == opSelected && i == 0:
		return ts.number(tuple.n)
	case tuple.op == opSelected && i == 1:
		return tuple.a
	case tuple.op == opSelected, tuple.isZero():
		return ts.number(0)
	case i == 1 && tuple.is("lookup") && tuple.b.is("component") && tuple.b.n == 1 && tuple.b.a.is("next") && tuple.b.a.a == tuple.a:
		return ts.truth(true) // a map has the keys that ranging over it gives
	}
	return ts.intern(shape{op: opApply, text: "component", n: i, a: tuple})
}

// is reports whether t applies the named pure function.
func (t *term) is(function string) bool { return t.op == opApply && t.text == function }

func (ts *terms) field(x *term, name string, variable token.Pos) *term {
	for ; x.op == opWith; x = x.a {
		if x.text == name {
			return x.b
		}
	}
	switch {
	case x.isZero():
		return x
	case x.op == opLoad:
		return ts.initial(ts.declared(shape{op: opFieldAddr, a: x.a, text: name}, variable))
	}
	return ts.declared(shape{op: opField, a: x, text: name}, variable)
}

func (ts *terms) initial(address *term) *term {
	return ts.declared(shape{op: opLoad, a: address}, address.variable)
}

// with sets a field. Updates are kept in the order of their names, so that
// equal structs are equal terms.
func (ts *terms) with(x *term, name string, value *term) *term {
	if x.op == opWith && x.text > name {
		return ts.intern(shape{op: opWith, a: ts.with(x.a, name, value), text: x.text, b: x.b})
	}
	if x.op == opWith && x.text == name {
		x = x.a
	}
	return ts.intern(shape{op: opWith, a: x, text: name, b: value})
}

// contains reports whether match holds for t or a part of it.
func (t *term) contains(match func(*term) bool) bool {
	return t != nil && t.size < maxSize && (match(t) || t.a.contains(match) || t.b.contains(match))
}

// holds reports whether part is in t other than as an index, which only picks
// the element that t is about.
func (t *term) holds(part *term) bool {
	return t != nil && (t == part || t.a.holds(part) || t.op != opIndexAddr && t.b.holds(part))
}

// root returns the object that an address points into.
func (t *term) root() *term {
	for t.op == opFieldAddr || t.op == opIndexAddr {
		t = t.a
	}
	return t
}

// String spells a value, or the variable at an address, as source would.
func (t *term) String() string {
	if t.label != "" {
		return t.label
	}
	switch t.op {
	case opConst:
		return strconv.FormatInt(t.n, 10)
	case opSymbol, opVariable, opFresh:
		if t.text != "" && t.text != "new" && t.text != "complit" && !strings.Contains(t.text, "$") {
			return t.text
		}
	case opLoad, opBox:
		return t.a.String()
	case opField, opFieldAddr:
		return strings.TrimPrefix(t.a.String()+"."+t.text, unnamed+".")
	case opIndexAddr:
		return t.a.String() + "[…]"
	case opDone:
		return t.a.String() + ".Done()"
	case opErr:
		return t.a.String() + ".Err()"
	case opLen:
		return "len(" + t.a.String() + ")"
	case opApply:
		if t.text == "lookup" {
			return t.a.String() + "[…]"
		}
		if strings.HasSuffix(t.text, ".Context") {
			return t.a.String() + ".Context()"
		}
		if t.a != nil && t.b == nil && t.text != derived {
			return t.a.String()
		}
	}
	return unnamed
}

const unnamed = "a value"
