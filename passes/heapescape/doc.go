// Package heapescape defines an Analyzer that reports values which the Go
// compiler puts on the heap.
//
// # Analyzer heapescape
//
// heapescape: report variables that move to the heap, and why
//
// The analyzer replays the compiler's inlining and escape analysis on the
// source, without compiling. It reports each declared variable or parameter
// that moves to the heap, at its name, with its size and the cause:
//
//	func Third() *int {
//		var table [5]int // table (40 B) moves to the heap: the address of one
//		return &table[2] // element is returned, which takes the whole array
//	}
//
// Allocations that the author asked for, such as &T{} and make, are reported
// only with the -all flag. Generated files are left out. To accept a finding,
// put "//escape:ignore RULE reason" on or above its line.
package heapescape
