// Package sliceelement stores an address in a local slice. The variable moves (slice-store); the literal stays.
package sliceelement

type Token struct{}

func Run() int {
	held := []*Token{nil}
	var token Token // want `token \(0 B\) moves to the heap`
	held[0] = &token
	return len(held)
}
