// Package flowinsensitive overwrites a pointer before publishing it, yet the overwritten target also moves to the heap.
package flowinsensitive

var Current *int

// Choose publishes only the address of final.
//
//go:noinline
func Choose(n int) {
	draft, final := n, n+1 // want `draft \(8 B\) moves to the heap` `final \(8 B\) moves to the heap`
	cursor := &draft
	*cursor += 2
	cursor = &final
	Current = cursor
}
