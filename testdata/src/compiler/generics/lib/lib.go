// Package lib defines generics that other packages instantiate.
package lib

var Sink any

func Box[T any](v T) { Sink = v }

func Pointer[T any](v T) *T { return &v }

//go:noinline
func Same[T any](v T) T { return v }

//go:noinline
func Scratch[T any]() { var local [1 << 14]T; _ = &local; _ = new(T) }

func NeverInstantiated[T any](v T) *T { return &v }

type Toucher interface{ Touch() }

func Call[T Toucher](t T) { t.Touch() }

func Fresh[T any, P interface {
	*T
	Toucher
}]() T {
	var v T
	P(&v).Touch()
	return v
}

func Map[S ~[]E, E, R any](s S, f func(E) R) []R {
	out := make([]R, 0, len(s))
	for _, e := range s {
		out = append(out, f(e))
	}
	return out
}

func Add[T ~int | ~string](a, b T) T { return a + b }

func Bytes[T ~string | ~[]byte](v T) []byte { return []byte(v) }

func Is[T any](i any) (T, bool) {
	switch v := i.(type) {
	case T:
		return v, true
	}
	v, ok := i.(T)
	return v, ok
}

func Getter[T any](v T) func() T { return func() T { return Same(v) } }

type List[T any] struct{ head *node[T] }

type node[T any] struct {
	value T
	next  *node[T]
}

func (l *List[T]) Push(v T) { l.head = &node[T]{v, l.head} }

func (l List[T]) First() T { return l.head.value }

func (l *List[T]) All(yield func(T) bool) {
	for n := l.head; n != nil && yield(n.value); n = n.next {
	}
}

func Local[T any](v T) any {
	type wrapped struct{ v T }
	return wrapped{v}
}

type Alias[T any] = List[*T]

// Wrapped is not generic, but brings an instance to whoever inlines it.
func Wrapped(p *int) *int { return Same(p) }
