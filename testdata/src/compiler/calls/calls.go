// Package calls exercises tags, known callees, recursion, go and defer.
package calls

var (
	sink    *int
	unknown func(*int)
)

//go:noinline
func six(a, b *int) (r0, r1, r2, r3, r4, r5 *int) { r4, r5 = a, b; return }

//go:noinline
func several(p **int) (**int, *int) { sink = *p; return p, *p }

func useTags() {
	a, b, c := 1, 2, 3
	six(&a, &b)
	p := &c
	several(&p)
}

//go:noinline
func calls(f func() *int) { f() }

//go:noinline
func callsContent(f *func() *int) { (*f)() }

//go:noinline
func ignores(f func() *int) {}

func calleeSlot() {
	a, b, c := 1, 2, 3
	calls(func() *int { return &a })
	ignores(func() *int { return &b })
	f := func() *int { return &c }
	callsContent(&f)
}

//go:noinline
func read(p *int) { println(*p) }

type reader func(*int)

func pick() func(*int) { return read }

func knownCallees(v bool) {
	a, b, c, d, e, g := 1, 2, 3, 4, 5, 6
	f := read
	f(&a)
	reader(f)(&b)
	pick()(&c)
	changed := read
	if v {
		changed = read
	}
	changed(&d)
	unknown(&e)
	s := struct{ f func(*int) }{read}
	s.f(&g)
}

//go:noinline
func returnsParameter(p *int, n int) *int {
	if n > 0 {
		x := 1
		returnsParameter(&x, n-1)
	}
	return p
}

//go:noinline
func even(p, q *int) *int {
	if *p == 0 {
		return q
	}
	return odd(q, p)
}

//go:noinline
func odd(p, q *int) *int { return even(p, q) }

//go:noinline
func refersOnly(p *int) *int { _ = refersBack; return p }

//go:noinline
func refersBack() { x := 1; refersOnly(&x) }

type task struct{ n int }

func (t *task) run(p *int) { t.n = *p }

type runner interface{ run(*int) }

func deferred(r runner) {
	a, b, c, d := 1, 2, 3, 4
	defer read(&a)
	defer func() { b++ }()
	defer r.run(&c)
	var t task
	var known runner = &t
	defer known.run(&d)
	defer six(nil, new(int))
	defer println(&a)
	defer recover()
}

func deferredInLoop(m map[*int]int) {
	a, b, c := 1, 2, 3
	for range 2 {
		defer read(&a)
		defer func() { b++ }()
		defer delete(m, &c)
	}
}

//go:noinline
func many(all ...*int) {}

//go:noinline
func pair() (*int, *int) { return nil, nil }

func started(t *task) {
	a, b, c := 1, 2, 3
	go read(&a)
	go func(n int) { println(n) }(b)
	go t.run(nil)
	go many(&c)
	go many(pair())
	defer many(&b, new(int))
}
