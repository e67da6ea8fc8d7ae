package ir

import (
	"slices"
	"strings"

	"example.com/govet-escape/internal/layout"
)

// A Class is the role of a variable in its function.
type Class uint8

// The classes of variable.
const (
	Auto Class = iota
	Param
	Result
)

// A Var is a local variable, a parameter or a result.
type Var struct {
	ID    int32 // dense within the Program, for stages to index their state by
	Class Class
	Name  string // empty, or starting with '~', '#' or '.', if the compiler made it up
	Pos   Pos
	Type  *layout.Type
	Owner *Func
	Node  *Node // the Local that every use shares

	Definition *Node // the assignment that declares it, if that gives it a value
	Reassigned bool
	AddrTaken  bool
}

// Declared reports whether the user named the variable.
func (v *Var) Declared() bool {
	return v.Name != "" && v.Name[0] != '~' && v.Name[0] != '#' && v.Name[0] != '.'
}

// OnlyValue returns the one value that a local ever has, or nil.
func (v *Var) OnlyValue() *Node {
	def := v.Definition
	switch {
	case def == nil || v.Reassigned || v.AddrTaken:
		return nil
	case def.Op == Assign:
		return def.Y
	case def.Op == AssignList:
		return def.Y.List[slices.Index(def.List, v.Node)]
	}
	return nil
}

// Pragmas are the //go: directives that bear on inlining and escapes.
type Pragmas uint8

// The pragmas.
const (
	NoInline Pragmas = 1 << iota // the noinline directive, or another that implies it
	NoEscape
	UintptrKeepAlive
	UintptrEscapes
)

// A FuncKind tells where a function comes from.
type FuncKind uint8

// The kinds of function.
const (
	Declared    FuncKind = iota
	Initializer          // of package-level variables
	Literal
	RangeBody
	Thunk    // made for go, defer, or a generic function used as a value
	Instance // a generic function compiled for one shape of its type arguments
	Adapter  // calls an Instance with the dictionary of exact type arguments
)

// A Func is a function of this package or of another.
type Func struct {
	Kind    FuncKind
	Package string // import path
	Name    string // F or T.M
	Display string // pkg.F or pkg.T.M, for people
	Key     uint64 // identifies a declared function in facts
	Pos     Pos
	Pragmas Pragmas
	Foreign bool // declared in another package
	Failed  bool // a stage could not handle it; callers assume the worst

	Params  []*Var // the receiver first; a generic function's dictionary last
	Results []*Var
	Body    *Node // a Seq; nil if there is none, or until Load

	Parent   *Func   // of a closure
	Borrowed bool    // of a closure: it came with the inlined body of a declared function
	Captures []*Var  // of a closure
	Closures []*Func // of a top-level function: all that were made in it, at any depth

	Generic  *Generic // of a template
	Origin   *Func    // of an Instance or Adapter: its template
	TypeArgs []*layout.Type
	// Late marks an instance that only an inlined body asks for. The compiler
	// does not analyse those, and assumes that every argument escapes.
	Late bool

	Inlining Inlining
	Tags     []Tag // for each parameter; nil until escape analysis has run
	Effects  Effects

	// Loader fills in the parameters, results and body when they are needed.
	Loader func(*Func)
}

// Generic describes the type parameters of a template.
type Generic struct {
	// MethodsOnly tells for each one whether its constraint is just a set of
	// methods, in which case all pointers share a shape.
	MethodsOnly []bool
	// Probes are type arguments that differ as much as the constraints allow.
	// What holds for all of them is taken to hold for every instantiation.
	Probes [][]*layout.Type
}

// Inlining is the inliner's judgement of a function.
type Inlining struct {
	Judged      bool
	Possible    bool
	Cost        int32  // 0 if there is an Obstacle
	Obstacle    string // what rules inlining out at any cost
	LateResults bool   // its results are declared at its only return
	Big         bool   // it is so long that little is inlined into it

	// Source keeps the body as it was priced, once the stages have changed it.
	Source *Func
}

// Pristine returns the function whose body a caller inlines.
func (fn *Func) Pristine() *Func {
	if fn.Inlining.Source != nil {
		return fn.Inlining.Source
	}
	fn.Load()
	return fn
}

// Load makes the body available, if the function has one.
func (fn *Func) Load() {
	if load := fn.Loader; load != nil {
		fn.Loader = nil
		load(fn)
	}
}

// Top returns the top-level function that contains fn.
func (fn *Func) Top() *Func {
	for fn.Parent != nil {
		fn = fn.Parent
	}
	return fn
}

// IsMethod reports whether fn is a declared method, or an instance of one.
func (fn *Func) IsMethod() bool { return strings.Contains(fn.Name, ".") }

// TakesEscapingUintptrs reports whether param is the ...uintptr of a function
// marked go:uintptrescapes.
func (fn *Func) TakesEscapingUintptrs(param *Var) bool {
	return fn.Pragmas&UintptrEscapes != 0 && fn.Body != nil && param == fn.Params[len(fn.Params)-1] &&
		param.Type.Is(layout.Slice) && param.Type.Elem().Is(layout.Uintptr)
}

// Encloses reports whether inner is a closure somewhere inside fn.
func (fn *Func) Encloses(inner *Func) bool {
	for outer := inner.Parent; outer != nil; outer = outer.Parent {
		if outer == fn {
			return true
		}
	}
	return false
}

// Captive reports whether fn captures variables, and so is analysed as part of
// the function around it.
func (fn *Func) Captive() bool { return len(fn.Captures) > 0 }

// Adopt makes fn a closure of parent.
func (fn *Func) Adopt(parent *Func) {
	fn.Parent, fn.Package = parent, parent.Package
	top := parent.Top()
	top.Closures = append(top.Closures, fn)
}

// FuncKey returns the Key of a declared function, given its Package and Name.
func FuncKey(pkg, name string) uint64 { return layout.Hash("func", pkg, name) }

// A MethodEntry tells how a concrete type provides a method.
type MethodEntry struct {
	Name     string
	Path     []*layout.Type // the types of the embedded fields that lead to it
	Func     *Func          // nil if the last field is an interface
	Indirect bool           // its receiver is a pointer
}

// A Surface lists what a package, or a named type, lets importers reach.
type Surface struct {
	Key     uint64       // 0 for a package
	Funcs   []*Func      // its functions or methods
	Types   []uint64     // the keys of the named types that it exposes
	Generic *layout.Type // the type itself, if it is generic
}
