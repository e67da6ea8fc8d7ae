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
// It says when every call pays for an allocation that only a rare path needs,
// and suggests a fix where a rewrite keeps behaviour and is shown to help. Any
// other allocation that such a fix removes is reported as avoidable.
//
// Allocations that the author asked for, such as &T{} and make, are otherwise
// reported only with the -all flag.
// Generated files are left out. To accept a finding, put
// "//escape:ignore RULE reason" on or above its line.
//
// Three directives turn an expectation into a contract:
//
//	//escape:noalloc         on a function: neither it nor its callees allocate
//	//escape:stack           on a statement: what it declares or creates is on the stack
//	//escape:noleak NAME...  on a function: these parameters move no argument to the heap
//
// Whatever may allocate breaks noalloc, and so does a call whose target is not
// known. Paths that can only end in a panic are exempt, and so is a line with
// "//escape:ignore noalloc reason", in any package. A directive that is misspelt
// or misplaced, or whose code is not analysed, is a finding too.
package heapescape
