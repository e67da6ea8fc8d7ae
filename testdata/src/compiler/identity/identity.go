// Package identity has types that are the same though written differently, and
// code that the compiler rewrites although it is dead.
package identity

type Getter interface{ Get() *int }

func Respelled(g interface{ Getter }) interface{ Get() *int } { return g }

func DeadReturn(p *int, each func(func() bool)) *int {
	for range each {
		if false {
			return p
		}
	}
	return p
}

type Counter int

// The wrapper for *Counter copies the outer closure, but inlines nothing into it.
func (Counter) Nested() func() {
	return func() { func(*int) {}(nil) }
}

type Box[T any] struct{ V T }

func (Box[T]) Nested() func() {
	return func() { func(*int) {}(nil) }
}

var _ Box[int]

type holder struct{ p **int }

func same(h *holder) *holder { return h }

var Substituted = same(&holder{new(*int)})

func LengthOnly(table *[4]int) func() int {
	return func() (n int) {
		for i := range table {
			n += i
		}
		return n
	}
}

func UsedEarly() *int { return declaredLater[int]() }

//go:noinline
func declaredLater[T any]() *T { return new(T) }

type yielder func(int) bool

func NamedYield() (sum int) {
	for n := range func(yield yielder) { yield(1) } {
		sum += n
	}
	return sum
}

func LengthOfCall(table func() *[4]int) int {
_:
	return len(table())
}

func maker[T any]() func() *T { return func() *T { return new(T) } }

func throughValue[T any]() *T {
	f := maker[T]
	return f()()
}

var _ = throughValue[int]

func Received(c chan int, keep func(func() int)) {
	select {
	case v := <-c:
		for range 2 {
			keep(func() int { return v })
		}
	}
}

var unset *int

func ignoring(*int) *int { return unset }

var NotStatic = ignoring(new(int))
