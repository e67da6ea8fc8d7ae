//go:build go1.27

package release27

var sink any

type Plain struct{ n int }

func (p *Plain) Keep[T any](v T) { sink = &v }

func (p Plain) Same[T any](v *T) *T { return v }

type List[E any] struct{ items []E }

func (l List[E]) Map[R any](f func(E) R) (mapped List[R]) {
	for _, item := range l.items {
		mapped.items = append(mapped.items, f(item))
	}
	return mapped
}

func (l *List[E]) Pair[A, B any](a *A, b *B) *B {
	sink = a
	return b
}

type Outer struct{ *Plain }

func Calls(o Outer) int {
	var p Plain
	a, b, c, d := 1, 2, 3, 4
	p.Keep(a)
	o.Keep[*int](&b)
	l := List[int]{[]int{c}}.Map(func(n int) *int { return &n })
	return *p.Same(&a) + *l.Pair[int, int](&c, &d)
}

func Values() int {
	var p Plain
	var l List[string]
	a, b, c := 1, 2, 3
	same := p.Same[int]
	expr := Plain.Same[int]
	pair := (*List[string]).Pair[int, int]
	return *same(&a) + *expr(p, &b) + *pair(&l, nil, &c)
}

func Inside[T any](v T) *T {
	var p Plain
	var l List[T]
	same := p.Same[T]
	return l.Pair(&p, same(&v))
}

var _ = Inside("")

type Base struct {
	P    *int
	Name any
}

type Derived struct {
	Base
	Q *int
}

func PromotedKeys(n int) Derived {
	a, b := 1, 2
	return Derived{P: &a, Q: &b, Name: n}
}

var Static = Derived{P: new(int), Name: 1}

func Recursive(n int) int {
	x := 1
	var walk func(*int, int) int
	walk = func(p *int, n int) int {
		if n == 0 {
			return *p
		}
		return walk(p, n-1)
	}
	return walk(&x, n)
}

func Inferred() int {
	var p Plain
	a := 1
	var same func(*int) *int = p.Same
	var expr func(Plain, *int) *int = Plain.Same
	return *same(&a) + *expr(p, &a)
}

func Two[T ~uint64 | ~float32]() T { return T(1) + T(1) }

var _, _ = Two[uint64](), Two[float32]()
