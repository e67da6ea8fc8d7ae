// Package closure holds variables that an escaping closure captures by reference.
package closure

func Counter() func() int {
	n := 0 // want `n \(8 B\) moves to the heap`
	return func() int { n++; return n }
}

func AssignedLater(limit int) func() int { // want `limit \(8 B\) moves to the heap`
	get := func() int { return limit }
	limit++
	return get
}

func AddressTaken() func() int {
	n := 1 // want `n \(8 B\) moves to the heap`
	*(&n) = 2
	return func() int { return n }
}

func Large() func() byte {
	var table [129]byte // want `table \(129 B\) moves to the heap`
	return func() byte { return table[0] }
}

func Nested() func() func() {
	n := 0 // want `n \(8 B\) moves to the heap`
	return func() func() { return func() { n++ } }
}

// Nothing below moves.

func ByValue(limit int) func() int {
	return func() int { return limit }
}

func AssignedBefore(limit int) func() int {
	limit++
	return func() int { return limit }
}

func AtLimit() func() byte {
	var table [128]byte
	return func() byte { return table[0] }
}

//go:noinline
func twice(f func()) { f(); f() }

func OnlyCalled() int {
	n := 0
	twice(func() { n++ })
	return n
}

func Deferred() (n int) {
	defer func() { n++ }()
	return 1
}
