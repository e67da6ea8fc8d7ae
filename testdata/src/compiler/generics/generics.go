// Package generics instantiates another package's generics, and its own, with several shapes.
package generics

import "compiler/generics/lib"

type (
	thing struct{ n int }
	id    int
	label string
)

func (t *thing) Touch() { t.n++ }
func (id) Touch()       {}

func shapes(p *int) {
	lib.Box(1)
	lib.Box(id(2))
	lib.Box(p)
	lib.Box(&thing{})
	lib.Box[error](nil)
	lib.Scratch[byte]()
	lib.Scratch[[2]int]()
	_ = *lib.Pointer("a")
	_ = lib.Local(p)
}

func tags() int {
	a, b := 1, 2
	return *lib.Same(&a) + *lib.Wrapped(&b) + lib.Same(a)
}

func methods() {
	var t thing
	lib.Call(&t)
	lib.Call(id(1))
	lib.Call[lib.Toucher](&thing{})
	lib.Fresh[thing]()
}

func operators(s string, b []byte) int {
	return lib.Add(1, 2) + len(lib.Add(label(s), "x")) + len(lib.Bytes(s)) + len(lib.Bytes(b))
}

func functions(s []int) int {
	x := 1
	same := lib.Same[*int]
	pointers := lib.Map(s, lib.Pointer[int])
	n, _ := lib.Is[int](x)
	return *same(&x) + len(pointers) + n + lib.Getter(2)()
}

type stack struct{ lib.List[string] }

func types() (sum int) {
	x := 1
	var l lib.Alias[int]
	l.Push(&x)
	for p := range l.All {
		sum += *p
	}
	var s stack
	push := s.Push
	push("a")
	var i interface{ First() string } = s
	return sum + len(i.First())
}

func twice[T any](v T) **T { return lib.Pointer(lib.Pointer(v)) }

func depth[T any](v *T, n int) *T {
	if n == 0 {
		return v
	}
	var local T
	return depth(&local, n-1)
}

func own() int { return **twice(1) + *depth(new(int), 2) }
