// Package ir is the tree on which the compiler's stages are replayed.
//
// The compiler decides escapes on syntax, and prices inlining by counting
// nodes, so this tree has a node wherever the compiler's has one: conversions,
// dereferences and temporaries that Go leaves implicit are explicit here.
//
// Invariants:
//   - A local variable has one Local node, shared by all its uses, also in the
//     closures that capture it. Apart from leaves, no node has two parents.
//   - Every node goes through [Program.Settle] after its children. That picks
//     the operations which depend on types, and records how variables are used.
//   - Only the template of a generic function has open types or unsettled
//     operations. Templates are copied, never analysed.
package ir

import (
	"go/token"

	"example.com/govet-escape/internal/layout"
)

// An Op is the operation of a node. The comments name the fields in use.
type Op uint8

// Leaves.
const (
	Const   Op = iota // Int: the value, or a string's length; Name: a string's start
	Nil               //
	Blank             // _
	Local             // Var
	Global            // Name
	FuncRef           // Func, or nil for an interface's method
	TypeRef           // a type as an operand
	Dict              // a word of a generic dictionary; Int: the nodes that it stands for

	// Expressions.

	Unary      // Int (a token) X
	Binary     // X Int (a token) Y
	Concat     // List
	AddrOf     // &X
	Deref      // *X
	Field      // X.Name; Int: the field's index
	FieldOfPtr // (*X).Name
	Index      // X[Y] of an array, slice or string
	MapIndex   // X[Y]
	Slice      // X[List[0]:List[1]:List[2]], where bounds may be nil
	Assert     // X.(Type); Y: its Dict, if the type is generic
	Receive    // <-X
	Sizeof     // unsettled: unsafe.Sizeof of the generic type X

	Convert        // unsettled: Type(X)
	Reinterpret    // a conversion that changes no bits
	ConvertNumber  //
	ToInterface    //
	BytesToString  //
	RunesToString  //
	RuneToString   //
	StringToBytes  //
	StringToRunes  //
	SliceToArray   //
	SliceToPointer //

	StructLit   // List
	ArrayLit    // List
	SliceLit    // List; Int: the length
	MapLit      // List of KeyValue
	KeyValue    // X: Y
	PointerLit  // &X, where X is a literal
	Closure     // Func
	MethodValue // X.Name; Func, or nil for an interface's method
	New         // new(X)
	MakeSlice   // length X, capacity Y or nil
	MakeMap     // size X
	MakeChan    // size X

	Call          // X(List)
	InterfaceCall // X.Name(List)
	Inlined       // Init binds the parameters; X is the body; List holds the results; Func
	Append        // List
	Copy          // List
	Len           // len or cap of X
	MinMax        // List
	Clear         // List
	Panic         // List
	Recover       //
	UnsafeView    // unsafe.Add, Slice, String, SliceData or StringData of List
	Builtin       // one that keeps no operand: Name(List)
	RangeCheck    // the runtime's panic for a faulty iterator; List
	DeferToken    // the runtime's handle for defers in a range-over-func body

	// Statements.

	Seq         // List; no counterpart in the compiler, which has plain lists
	Block       // List
	Declare     // X
	Assign      // X = Y, or X = its zero value if Y is nil
	AssignOp    // X Int (a token)= Y
	AssignList  // List = Y.List
	AssignTuple // List = Y, which is a call or has a comma-ok form
	Send        // X <- Y
	Return      // List
	If          // if X { List[0] } else { List[1] }
	For         // for Init; X; Y { List }
	Range       // for Y.List = range X { List }
	Switch      // switch X { List of Case }
	TypeSwitch  // switch X.(type) { List of Case }
	Select      // List of Case
	Case        // case Y: List; X is a type switch's variable
	Go          // X is a Call with no arguments or results
	Defer       // likewise; Y is a DeferToken's variable, or nil
	Label       // Int
	Goto        // Int
	Break       // Int: a label, or 0
	Continue    // likewise
	Fallthrough //
)

// Flags qualify an operation.
type Flags uint8

// The flags, with the operations that they apply to.
const (
	Implicit  Flags = 1 << iota // conversions, AddrOf, SliceLit: not written in the source
	Defines                     // assignments, Range, TypeSwitch: it declares its variables
	Spread                      // Append: f(s...)
	AtStart                     // Field, FieldOfPtr: the offset is zero
	Method                      // FuncRef: a method expression
	Fixed                       // Call, FuncRef: never inlined; Convert: folded if it is between numbers
	PerLoop                     // For, Range: each iteration has its own variables
	Unchanged                   // conversions: the two types are the same in the source
)

// A Node is an expression or a statement.
type Node struct {
	Op    Op
	Flags Flags
	Pos   Pos
	Type  *layout.Type // nil unless the node has exactly one value
	Init  []*Node      // statements that run first
	X, Y  *Node
	List  []*Node
	Var   *Var
	Func  *Func
	Int   int64
	Name  string
}

// Has reports whether the flag is set.
func (n *Node) Has(flag Flags) bool { return n.Flags&flag != 0 }

// EachChild calls visit for the children of n in the compiler's order. It does
// not enter the body of a closure.
func (n *Node) EachChild(visit func(*Node)) {
	for _, child := range n.Init {
		visit(child)
	}
	if n.Op == AssignList || n.Op == AssignTuple {
		for _, child := range n.List {
			visit(child)
		}
		visit(n.Y)
		return
	}
	if n.X != nil {
		visit(n.X)
	}
	if n.Y != nil {
		visit(n.Y)
	}
	for _, child := range n.List {
		if child != nil {
			visit(child)
		}
	}
}

// Walk calls visit for n and its descendants, parents first, but not for the
// bodies of closures.
func Walk(n *Node, visit func(*Node)) {
	var walk func(*Node)
	walk = func(n *Node) {
		visit(n)
		if n.Op > Dict {
			n.EachChild(walk)
		}
	}
	walk(n)
}

// WalkWithClosures is like Walk, but enters closures.
func WalkWithClosures(n *Node, visit func(*Node)) {
	Walk(n, func(n *Node) {
		visit(n)
		if n.Op == Closure {
			WalkWithClosures(n.Func.Body, visit)
		}
	})
}

// Any reports whether test holds for some node that Walk would visit.
func Any(n *Node, test func(*Node) bool) bool {
	found := false
	var walk func(*Node)
	walk = func(n *Node) {
		if found = found || test(n); !found {
			n.EachChild(walk)
		}
	}
	walk(n)
	return found
}

// EachTarget calls visit for the operands that n assigns to.
func (n *Node) EachTarget(visit func(*Node)) {
	var targets []*Node
	switch n.Op {
	case Assign, AssignOp:
		visit(n.X)
	case AssignList, AssignTuple:
		targets = n.List
	case Range:
		targets = n.Y.List
	}
	for _, target := range targets {
		visit(target)
	}
}

// RangedType returns the type of what a Range gives its key (0) or value (1),
// or nil for an index, a rune or what an open type hides.
func (n *Node) RangedType(operand int) *layout.Type {
	t := n.X.Type
	if t.IsArrayPointer() {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case kind == layout.Map:
		return t.Underlying().Parts[operand]
	case kind == layout.Chan, operand == 1 && (kind == layout.Slice || kind == layout.Array):
		return t.Elem()
	}
	return nil
}

// Root returns the value of which n is a part: v for v.f[0] if f is an array.
func Root(n *Node) *Node {
	for n.Op == Field || n.Op == Reinterpret || n.Op == Index && n.X.Type.Is(layout.Array) {
		n = n.X
	}
	return n
}

// StripReinterpret looks through conversions that change no bits.
func StripReinterpret(n *Node) *Node {
	for n.Op == Reinterpret {
		n = n.X
	}
	return n
}

// StaticValue follows n through inlined calls and through locals that are
// assigned once. The compiler is no cleverer, and neither may we be.
//
//	f := work; g := f // the static value of g is work
func StaticValue(n *Node) *Node {
	for {
		switch n.Op {
		case Reinterpret:
			n = n.X
		case Inlined:
			n = n.List[0]
		case Local:
			value := n.Var.OnlyValue()
			if value == nil {
				return n
			}
			n = value
		default:
			return n
		}
	}
}

// IsSmallConst reports whether n is an integer constant that fits in 32 bits.
func IsSmallConst(n *Node) bool { return n.Op == Const && n.Int == int64(int32(n.Int)) }

// HasSideEffects reports whether the compiler must assume that evaluating n
// changes something or panics.
func HasSideEffects(n *Node) bool {
	return Any(n, func(n *Node) bool {
		switch n.Op {
		case FuncRef:
			return n.Has(Method)
		case Binary:
			return n.isDivision() && (n.Y.Op != Const || n.Y.Int == 0)
		case MakeChan, MakeMap:
			return n.X.Op != Const || n.X.Int != 0
		case Builtin:
			return n.Type == nil // real, imag and complex are pure
		case Const, Nil, Blank, Local, Global, TypeRef, Dict, Unary, Concat, AddrOf, Field, Len, New,
			Reinterpret, ConvertNumber, ToInterface, BytesToString, RunesToString, RuneToString, StringToBytes, StringToRunes,
			StructLit, ArrayLit, SliceLit, MapLit, KeyValue, PointerLit:
			return false
		}
		return true
	})
}

func (n *Node) isDivision() bool { return n.Token() == token.QUO || n.Token() == token.REM }

// Token returns the operator of a Unary, Binary or AssignOp.
func (n *Node) Token() token.Token { return token.Token(n.Int) }

// CountNodes returns the number of nodes in the compiler's form of n.
func CountNodes(n *Node) int {
	count := 0
	Walk(n, func(n *Node) {
		count += n.Weight()
		if n.Op == FuncRef && n.Has(Method) {
			count++ // its receiver's type
		}
	})
	return count
}

// Weight returns how many of the compiler's nodes n itself stands for.
func (n *Node) Weight() int {
	switch n.Op {
	case Seq:
		return 0
	case Dict:
		return int(n.Int)
	case StructLit:
		return 1 + len(n.List) // one for each field's key
	case InterfaceCall, RangeCheck, DeferToken:
		return 2 // the call and what it calls
	case TypeSwitch:
		if n.Has(Defines) {
			return 3
		}
		return 2
	case AssignList:
		// The compiler does not charge for the temporaries of a, b = f().
		if len(n.List) > 0 && len(n.Y.List[0].Init) == 1 && n.Y.List[0].Init[0].Op == AssignTuple {
			return -4 * len(n.List)
		}
	}
	return 1
}
