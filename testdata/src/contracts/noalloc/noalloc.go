package noalloc

import "contracts/middle"

var kept any

//escape:noalloc
func Direct(n int, s string) *[2]int {
	s += "x"            // want `noalloc: Direct is marked //escape:noalloc, but \+= on s allocates unless`
	_ = make([]byte, n) // want `but make\(\[\]byte, n\) allocates if it is over 32 B$`
	return &[2]int{}    // want `but &\[2\]int\{\} allocates 16 B: it is returned`
}

//escape:noalloc
func Variable() *int {
	x := 1 // want `noalloc: .* but x \(8 B\) moves to the heap: its address is returned` `returned: x`
	return &x
}

//escape:noalloc
func Chains(n int) {
	middle.Grow(n)      // want `but it calls middle.Grow → lib.Grow → lib.grow, where make\(\[\]byte, n\) allocates unless it is empty`
	middle.Partly()     // want `lib.Buffer.Partly, where make\(chan int\) allocates`
	middle.Reasonless() // want `lib.Reasonless, where new\(int\) allocates 8 B`
	level1()            // want `but it calls level1 → level2 → level3 → level4 → … → level7 → level8 → level9, where`
}

//go:noinline
func level1() { level2() }

//go:noinline
func level2() { level3() }
func level3() { level4() }
func level4() { level5() }
func level5() { level6() }
func level6() { level7() }
func level7() { level8() }
func level8() { level9() }
func level9() { kept = new(int) }

//escape:noalloc
func Accepted(b []byte) []byte {
	middle.Accepted()
	middle.AcceptedBelow()
	middle.AcceptedWhole()
	middle.Grow(1)      //escape:ignore noalloc once
	return append(b, 1) //escape:ignore noalloc the caller leaves room
}

//escape:noalloc
func Unresolved(f func(), s interface{ Stop() }, t struct{ hook func() }) {
	f()      // want `but the parameter f is called, and may be any function`
	s.Stop() // want `but the interface method Stop is called, and may allocate`
	t.hook() // want `but t.hook is called, and may be any function`
	apply(f) // want `but it calls apply, where`
}

//go:noinline
func apply(g func()) { g() }

//escape:noalloc
func Closures() func() {
	apply(func() {
		kept = new(int) // want `Closures is marked //escape:noalloc, but new\(int\) allocates 8 B`
	})
	return func() { kept = new(int) }
}

//escape:noalloc
func UnknownIterator(seq func(func(int) bool)) {
	//escape:ignore noalloc the iterators are measured
	for range seq {
		kept = new(int) // want `but new\(int\) allocates`
	}
}

//escape:noalloc
var Global = func() { kept = new(int) } // want `the func literal is marked //escape:noalloc, but new\(int\)`

func Literals(n int, f func()) {
	kept = new(int)
	//escape:noalloc
	inlined := func() { kept = make([]int, n) } // want `the func literal is marked`
	inlined()
	//escape:noalloc
	apply(func() { n++ })
	//escape:noalloc
	apply(func() { f() }) // want `but the parameter f is called`
}

func InlinedAway() int {
	//escape:noalloc
	f := func() int {
		var s []int
		s = append(s, 1)
		return s[0]
	}
	return f()
}

//escape:noalloc
func Box[T any](v T) any { return v } // want `Box\[int\] is marked //escape:noalloc, but the interface's copy of v`

//escape:noalloc
func Text[T ~string | ~[]byte](v T) string { return string(v) } // want `Text\[\[\]byte\] is marked`

//escape:noalloc
func Dictionary[T interface{ Stop() }](v T) { v.Stop() } // want `but the method Stop of a type parameter is called`

//escape:noalloc
func Zero[T any](use bool) bool {
	var v T // want `Zero\[\[200000\](byte|uint8)\] is marked`
	return use && any(&v) == nil
}

var _ = Zero[[200000]byte](true) // want `too-large`

type Stack[T any] struct{ items []T }

//escape:noalloc
func (s *Stack[T]) Top() T { return s.items[len(s.items)-1] }

//escape:noalloc
func (s *Stack[T]) Push(v T) { s.items = append(s.items, v) } // want `Stack.Push\[int\] is marked //escape:noalloc, but append allocates`

//escape:noalloc
func init() { kept = new(int) } // want `init is marked`
