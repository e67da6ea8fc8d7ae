// Package benchmarks exercises the values that a b.Loop body keeps alive.
package benchmarks

import "testing"

func create(n int) *int { return &n }

func add(a, b int) int { return a + b }

func Loop(b *testing.B) {
	x := 1
	for b.Loop() {
		create(x)
		y := add(x, 2)
		x += y
		_ = make([]byte, 8)
	}
}
