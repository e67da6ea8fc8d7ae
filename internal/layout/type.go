// Package layout describes types as the compiler's escape analysis sees them:
// by size, alignment and pointers.
//
// We cannot use go/types for this, because a body inlined from another package
// mentions types that the importer has no object for, and because go/types has
// no shapes.
//
// Invariants:
//   - A Table holds one *Type per ID, so types are compared with ==.
//   - An ID depends only on the type's structure and qualified names. It is the
//     same in every process, which lets facts refer to types by ID.
//   - A type is open if it mentions a type parameter. An open type has no size
//     until [Table.Substitute] closes it.
//   - A closed struct, func or interface that was read from a fact is opaque:
//     it has a size, but no Parts.
package layout

import (
	"fmt"
	"strings"
)

// A Kind is the form of a type.
type Kind uint8

// The kinds of type.
const (
	Bool Kind = iota
	Int
	Uint
	Uintptr
	Float
	Complex
	String
	UnsafePointer
	Pointer   // Parts: element
	Slice     // Parts: element
	Array     // Parts: element; Label: length
	Chan      // Parts: element; Label: direction
	Map       // Parts: key, element
	Struct    // Parts: fields; Label: hash of their names
	Func      // Parts: parameters, then results
	Interface // Parts: methods; Label: 0 if it has no methods
	Param     // Label: index among the type parameters in scope
	Named     // Parts: type arguments; Label: hash of the qualified name
	Shape     // Parts: the underlying type that it stands for
)

// A Type is an interned type.
type Type struct {
	ID    uint64
	Form  Kind   // Named and Shape are not looked through; see Kind
	Name  string // of a basic or named type, for people
	Label uint64
	Parts []*Type

	Open     bool
	HasShape bool

	// Origin is the generic type of which this is an instance, with its own
	// parameters for arguments.
	Origin *Type

	table    *Table
	under    *Type
	resolve  func() *Type
	offHeap  answer
	measured bool
	measures Measures
}

// Underlying looks through a name or a shape.
func (t *Type) Underlying() *Type {
	if t.under == nil {
		if t.resolve != nil {
			t.under, t.resolve = t.resolve(), nil
		} else {
			t.under = t.table.Substitute(t.Origin.Underlying(), t.Parts)
		}
	}
	return t.under
}

// Kind returns the form of the underlying type.
func (t *Type) Kind() Kind { return t.Underlying().Form }

// Is reports whether the underlying type has the given form.
func (t *Type) Is(kind Kind) bool { return t.Kind() == kind }

// Elem returns the element of a pointer, slice, array, channel or map.
func (t *Type) Elem() *Type {
	parts := t.Underlying().Parts
	return parts[len(parts)-1]
}

// Len returns the length of an array.
func (t *Type) Len() int64 { return int64(t.Underlying().Label) }

// IsInteger reports whether t is an integer type of any size and sign.
func (t *Type) IsInteger() bool { return Int <= t.Kind() && t.Kind() <= Uintptr }

// IsEmptyInterface reports whether t is an interface without methods.
func (t *Type) IsEmptyInterface() bool { return t.Is(Interface) && t.Underlying().Label == 0 }

// IsArrayPointer reports whether t is a pointer to an array.
func (t *Type) IsArrayPointer() bool { return t.Is(Pointer) && t.Elem().Is(Array) }

// String is an abbreviated form for people; it does not identify the type.
func (t *Type) String() string { return t.Text("") }

// Text is String without the qualifier of the package with the given name.
func (t *Type) Text(pkg string) string { return t.format(pkg, 6) }

func (t *Type) format(pkg string, depth int) string {
	if depth == 0 {
		return "..."
	}
	part := func(i int) string { return t.Parts[i].format(pkg, depth-1) }
	switch t.Form {
	case Pointer:
		return "*" + part(0)
	case Slice:
		if part(0) == "uint8" {
			return "[]byte" // as nearly everyone writes it
		}
		return "[]" + part(0)
	case Array:
		return fmt.Sprintf("[%d]%s", t.Label, part(0))
	case Chan:
		return "chan " + part(0)
	case Map:
		return "map[" + part(0) + "]" + part(1)
	case Struct:
		return "struct{...}"
	case Func:
		return "func(...)"
	case Interface:
		if t.Label == 0 {
			return "any"
		}
		return "interface{...}"
	case Param:
		return "T"
	case Shape:
		return part(0)
	}
	name := strings.TrimPrefix(t.Name, pkg+".")
	if len(t.Parts) == 0 {
		return name
	}
	args := make([]string, len(t.Parts))
	for i, arg := range t.Parts {
		args[i] = arg.format(pkg, depth/2)
	}
	return name + "[" + strings.Join(args, ", ") + "]"
}
