// Package closures exercises capture, closure results and method values.
package closures

var (
	sink  *int
	later func()
	get   func() *int
)

func assignedBefore() {
	x := 1
	x = 2
	later = func() { println(x) }
}

func assignedAfter() {
	x := 1
	later = func() { println(x) }
	x = 2
}

func assignedInLoopBefore() {
	x := 1
	for range 2 {
		x++
		later = func() { println(x) }
	}
}

func fieldAssigned() {
	var s struct{ a, b int }
	later = func() { println(s.a) }
	s.b = 1
}

func sizes() {
	var small [128]byte
	var large [129]byte
	later = func() { println(small[0], large[0]) }
}

//go:noinline
func run(f func()) { f() }

//go:noinline
func fetch(f func() *int) int { return *f() }

func byReferenceOnStack() int {
	x := 1
	run(func() { x++ })
	return x
}

func resultIsLost() int {
	x := 1
	return fetch(func() *int { return &x })
}

func calledDirectly() int {
	x := 1
	return *func() *int { defer println(); return &x }()
}

func ownLocalReturned() int {
	return *func() *int { defer println(); y := 1; return &y }()
}

func innerStoredOutside() int {
	var p *int
	run(func() { y := 1; p = &y })
	return *p
}

func parameters() {
	x, y := 1, 2
	f := func(kept, read *int) { defer println(); sink = kept; println(*read) }
	f(&x, &y)
}

func recursive(p *int) {
	var walk func(*int, int)
	walk = func(q *int, n int) {
		if n > 0 {
			walk(q, n-1)
		}
	}
	walk(p, 3)
}

func resultCaptured() (n int) {
	later = func() { println(n) }
	return 1
}

func twoLevels(a, b int) {
	run(func() {
		later = func() { a++; println(b) }
	})
}

type counter struct{ p *int }

func (c *counter) touch()   { *c.p++ }
func (c *counter) keep()    { sink = c.p }
func (c counter) get() *int { return c.p }

type wrapper struct{ *counter }

func methodValues(i interface{ touch() }) {
	a, b, c, d := 1, 2, 3, 4
	onStack, leaking, escaping, result := counter{&a}, counter{&b}, counter{&c}, counter{&d}
	run(onStack.touch)
	run(leaking.keep)
	later = escaping.touch
	fetch(result.get)
	run(i.touch)
	run(wrapper{&onStack}.touch)
	run(onStack.
		touch)
}

func methodExpressions() {
	a, b := 1, 2
	(*counter).touch(&counter{&a})
	f := (*counter).get
	f(&counter{&b})
	wrapper.touch(wrapper{new(counter)})
}

func noCaptures() { get = func() *int { return new(int) } }
