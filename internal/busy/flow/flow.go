// Package flow reduces go/ssa functions to routines: the same control-flow
// graph with types erased, which can travel in a fact.
//
// A value is the index of the instruction that defines it. Every zero value is
// the constant 0, true is 1, and conversions that keep a value's identity are
// gone. Positions are not encoded, so an imported routine has none.
package flow

import (
	"go/token"
	"go/types"

	"example.com/govet-escape/internal/busy/effect"
)

// A Routine is a function.
type Routine struct {
	Name     string
	Instrs   []Instr
	Blocks   []Block
	Loops    []Loop     `json:",omitempty"` // outer before inner
	Closures []*Routine `json:",omitempty"`

	Start     token.Pos `json:"-"`
	RangeBody bool      `json:",omitempty"` // the body of a range-over-func loop
}

// A Block is Instrs[First:End]. Its last instruction transfers control.
type Block struct {
	First, End int
	Preds      []int `json:",omitempty"`
	Succs      []int `json:",omitempty"`
	Loop       int   // the innermost loop, or -1

	// Low and High bound the positions of the block's code.
	Low, High token.Pos `json:"-"`
}

// A Loop is a natural loop.
type Loop struct {
	Header int
	Parent int // or -1
	Blocks []int
	Ranges bool `json:",omitempty"` // over a collection or an integer
	Delay  bool `json:",omitempty"` // it does nothing but count
	Waits  bool `json:",omitempty"` // on a condition variable
	Parks  bool `json:",omitempty"` // it has a receive or a select that can block
}

// Inside reports whether a block is in a loop or in one nested in it.
func (r *Routine) Inside(block, loop int) bool {
	at := r.Blocks[block].Loop
	for at > loop {
		at = r.Loops[at].Parent
	}
	return at == loop
}

// An Instr is an operation. Those up to [Function] belong to no block.
type Instr struct {
	Op     Op
	Args   []int         `json:"A,omitempty"`
	N      int64         `json:",omitempty"`
	Text   string        `json:"T,omitempty"`
	Callee Key           `json:",omitempty"`
	Effect effect.Effect `json:",omitempty"`
	Flags  Flags         `json:",omitempty"`
	Arms   []Arm         `json:",omitempty"`

	Pos     token.Pos `json:"-"` // If: where the condition starts
	Var     token.Pos `json:"-"` // where the variable or field concerned is declared
	Name    string    `json:"-"` // the first variable to hold the value, in a located routine
	Literal *Routine  `json:"-"` // Closure: overrides N for a literal of an enclosing function
}

// An Arm is one communication of a [Select].
type Arm struct {
	Send   bool `json:",omitempty"`
	Signal bool `json:",omitempty"` // the channel carries no data
	Drops  bool `json:",omitempty"` // a select's case discards what it receives
}

// An Op is the kind of an instruction.
type Op uint8

// The operations.
const (
	Const    Op = iota // N; Text spells a string or an error variable
	Symbol             // a constant that N cannot hold, spelt Text
	Param              // number N
	Free               // the address of captured variable number N
	Global             // the address of the variable Text
	Function           // Callee as a value

	Closure // Closures[N], or the bound method Callee, with captures Args
	Alloc
	Make // a new channel, map, or slice of length Args[0]
	Phi
	Copy
	FieldAddr
	IndexAddr
	Field
	Extract // component N
	Box     // to an interface
	Not
	Add // of integers
	Sub
	Equal
	Less
	Apply // the pure operator Text
	Load
	Lookup // in a map
	Store
	ChanLen
	ChanCap
	Receive
	Select // Args are the channels
	Call   // of Callee, or with Effect, or else of the value Args[0]
	Defer
	RunDefers
	Work // Text says what it does that is progress or a yield

	If
	Jump
	Return
	Panic
)

// The operators of an [Apply] that cuts a slice at one end.
const (
	Prefix = "[:n]"
	Suffix = "[n:]"
)

// Flags qualify an instruction.
type Flags uint16

// The flags.
const (
	Negated    Flags = 1 << iota // Equal, Less
	Unsigned                     // Equal, Less
	Private                      // Alloc, Free: no other goroutine can reach it
	Handle                       // Load: of a channel or context, which is taken not to be replaced before a loop starts
	OfMap                        // Apply: the length of a map
	CommaOk                      // Receive
	Blocking                     // Select
	Dynamic                      // Call, Defer: of a function value
	Discarded                    // Call: its results are unused
	Reused                       // Call: its result has several uses
	Fallible                     // Call: its last result is an error
	Counted                      // If: ends a loop whose turns are all alike
	Skips                        // If: when false, skips a loop
	LastCase                     // If: when false, no case of a switch runs
	Exhaustive                   // If: as LastCase, and the cases cover every named value
)

// Is reports whether the instruction has a flag.
func (in *Instr) Is(flag Flags) bool { return in.Flags&flag != 0 }

// A Key names a declared function in any package.
type Key string

// KeyOf returns the key of fn, or of the generic function that it instantiates.
func KeyOf(fn *types.Func) Key {
	return Key(fn.Pkg().Path() + " " + effect.Receiver(fn) + "." + fn.Name())
}

// MethodsOf returns the prefix that the keys of a type's methods share.
func MethodsOf(named *types.TypeName) Key {
	return Key(named.Pkg().Path() + " " + named.Name() + ".")
}

// NameOf returns fn's name for messages: Latch.IsOpen, time.Sleep.
func NameOf(fn *types.Func, from *types.Package) string {
	if receiver := effect.Receiver(fn); receiver != "" {
		return receiver + "." + fn.Name()
	}
	if fn.Pkg() == from || fn.Signature().Recv() != nil {
		return fn.Name()
	}
	return fn.Pkg().Name() + "." + fn.Name()
}
