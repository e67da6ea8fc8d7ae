// Package inlining exercises which calls are inlined, and what becomes of their sites.
package inlining

var (
	sink  *int
	later func() *int
	total int
)

//go:noinline
func opaque() {}

func atBudget(p *int) *int {
	opaque()
	total = total + total + total + total + total + total + total + total + total
	return p
}

func overBudget(p *int) *int {
	opaque()
	total = total + total + total + total + total + total + total + total + -total
	return p
}

func withDefer(p *int)   { defer opaque() }
func withGo(p *int)      { go opaque() }
func withRecover(p *int) { _ = recover() }

func budgets() {
	x := 1
	atBudget(&x)
	overBudget(&x)
	withDefer(&x)
	withGo(&x)
	withRecover(&x)
}

func closureBudgets() {
	twice := func() { opaque(); opaque() }
	twice()
	twice()
	tooMuch := func() { opaque(); opaque(); opaque() }
	tooMuch()
	tooMuch()
	single := func() { opaque(); opaque(); opaque(); opaque(); opaque() }
	single()
	func() { opaque(); opaque(); opaque(); opaque() }()
	func() {
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
		opaque()
	}()
}

func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1)
}

func ping(n int) { pong(n) }
func pong(n int) { pang(n) }
func pang(n int) { ping(n) }

func recursion() int { ping(1); return factorial(3) }

func create() *int { x := 1; return &x }
func relay() *int  { return create() }

func perCopy() int {
	sink = relay()
	var p *int
	for range 2 {
		p = create()
	}
	return *relay() + *p
}

func apply(f func(*int), p *int) { f(p) }

func argumentBecomesKnown() {
	a, b := 1, 2
	apply(func(p *int) { *p++ }, &a)
	apply(func(p *int) { sink = p }, &b)
}

func maker(n int) func() *int {
	return func() *int { x := n; return &x }
}

func cloned() int {
	later = maker(1)
	return *maker(2)()
}

func otherOwner() {
	n := 0
	add := func() { n++ }
	plain := func() { total++ }
	later = func() *int { add(); plain(); return nil }
}

func read(p *int) { total = *p }

func oneReturn() func(*int)       { return read }
func namedResult() (f func(*int)) { return read }

func twoReturns(v bool) func(*int) {
	if v {
		return read
	}
	return read
}

func lateResults() {
	a, b, c := 1, 2, 3
	oneReturn()(&a)
	namedResult()(&b)
	twoReturns(true)(&c)
}

func pin(n int) *int         { return &n }
func first(all ...*int) *int { return all[0] }
func both() (*int, *int)     { return new(int), new(int) }
func second(_, p *int) *int  { return p }

func parameters() {
	a := 1
	total = *pin(a) + *first(&a)
	sink = second(both())
	defer read(pin(2))
	go read(pin(3))
}
