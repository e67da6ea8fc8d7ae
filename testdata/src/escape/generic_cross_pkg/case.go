// Package genericcrosspkg passes a stack buffer to an inlinable wrapper around another package's generic function and loses the escape information.
package genericcrosspkg

import "escape/generic_cross_pkg/digits"

// ViaGeneric reaches the generic implementation.
//
//go:noinline
func ViaGeneric(n uint32) int {
	var room [16]byte // want `room \(16 B\) moves to the heap`
	return len(digits.Octal(room[:0], n))
}

// ViaPlain reaches the same code without type parameters.
//
//go:noinline
func ViaPlain(n uint32) int {
	var room [16]byte
	return len(digits.OctalPlain(room[:0], n))
}
