// Package call holds variables whose address goes to a function that may keep it.
package call

import "escape/call/registry"

func FuncValue(visit func(*int)) {
	n := 1 // want `n \(8 B\) moves to the heap`
	visit(&n)
}

type Hooks struct{ Fill func([]byte) }

func FuncField(h Hooks) {
	var data [16]byte // want `data \(16 B\) moves to the heap`
	h.Fill(data[:])
}

func Keeps() {
	n := 1 // want `n \(8 B\) moves to the heap`
	registry.Keep(&n)
}

func KeepsDeeper() {
	n := 1 // want `n \(8 B\) moves to the heap`
	registry.Forward(&n)
}

func KeepsContent() {
	n := 1 // want `n \(8 B\) moves to the heap`
	p := &n
	registry.KeepContent(&p)
}

func Variadic() {
	a, b := 1, 2 // want `a \(8 B\) moves to the heap` `b \(8 B\) moves to the heap`
	registry.KeepFirst(&a, &b)
}

// Nothing below moves.

func Reads() int {
	n := 1
	return registry.Read(&n)
}

func KnownValue() int {
	n := 1
	read := registry.Read
	return read(&n)
}

func countDown(p *int) {
	if *p > 0 {
		*p--
		countDown(p)
	}
}

func Recursive() int {
	n := 3
	countDown(&n)
	return n
}
