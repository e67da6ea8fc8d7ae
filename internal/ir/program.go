package ir

import (
	"fmt"
	"go/token"

	"example.com/govet-escape/internal/layout"
	"example.com/govet-escape/internal/target"
)

// A Pos is a place in the source, and the inlined call that brought it here.
type Pos struct {
	At   int32 // positive: a token.Pos of this package; negative: a Place of another
	Call int32 // 0, or one more than an index into Program.Calls
}

// PosOf returns the Pos of a position in this package.
func PosOf(pos token.Pos) Pos { return Pos{At: int32(pos)} }

// Token returns the innermost position if it is in this package, else NoPos.
func (pos Pos) Token() token.Pos { return token.Pos(max(pos.At, 0)) }

// A Place is a position that means the same in every process and checkout.
type Place struct {
	Package      string // import path
	File         string // base name
	Line, Column int32
	Accepted     bool // an //escape:ignore noalloc covers it
}

// An InlinedCall is a call that was replaced by its callee's body.
type InlinedCall struct {
	Pos    Pos
	Caller *Func
	Callee *Func
}

// A Program is the state that the stages share while they work on one package.
// It is not safe for concurrent use.
type Program struct {
	Target   target.Target
	Package  string
	Types    *layout.Table
	Calls    []InlinedCall
	Failures []Failure

	// Methods finds the methods of a concrete type that was put in an interface.
	Methods func(*layout.Type) []MethodEntry
	// Accepted tells what the package's //escape:ignore noalloc cover. It may be nil.
	Accepted func(token.Pos) bool

	places []Place
	vars   int32
	copies int64
	nodes  []Node
	lists  []*Node
	locals []Var
}

// Foreign returns the Pos of a place in another package.
func (p *Program) Foreign(place Place) Pos {
	p.places = append(p.places, place)
	return Pos{At: int32(-len(p.places))}
}

// Place returns the innermost place of pos, if that is in another package.
func (p *Program) Place(pos Pos) (place Place, foreign bool) {
	if pos.At >= 0 {
		return Place{}, false
	}
	return p.places[-pos.At-1], true
}

// CallOf returns the inlined call that directly contains pos, or nil.
func (p *Program) CallOf(pos Pos) *InlinedCall {
	if pos.Call == 0 {
		return nil
	}
	return &p.Calls[pos.Call-1]
}

// Outermost returns the position that the compiler prints for pos: that of the
// outermost inlined call around it.
func (p *Program) Outermost(pos Pos) Pos {
	for pos.Call != 0 {
		pos = p.CallOf(pos).Pos
	}
	return pos
}

// Written returns the position that people are shown for pos. That is Outermost,
// except that a range-over-func loop's body stays where it is written, although
// the compiler inlines it into the iterator, and that at the loop.
func (p *Program) Written(pos Pos) Pos {
	for call := p.CallOf(pos); call != nil && (call.Callee.Kind != RangeBody || call.Callee.Borrowed); call = p.CallOf(pos) {
		pos = call.Pos
	}
	return pos
}

// IsCopy reports whether pos is in code that is written elsewhere and inlined here.
func (p *Program) IsCopy(pos Pos) bool { return p.Written(pos) != pos }

// NumVars bounds the IDs of the variables made so far.
func (p *Program) NumVars() int { return int(p.vars) }

// A Failure is a function that a stage could not handle.
type Failure struct {
	Func   *Func
	Reason string
}

// Guard runs a stage on fn and reports whether it finished. A panic is recorded
// as a Failure, so that a fault of ours costs one function and is never silent.
func (p *Program) Guard(fn *Func, stage func()) (ok bool) {
	defer func() {
		if problem := recover(); problem != nil {
			p.Failures = append(p.Failures, Failure{fn, fmt.Sprint(problem)})
			fn.Failed = true
		}
	}()
	stage()
	return true
}
