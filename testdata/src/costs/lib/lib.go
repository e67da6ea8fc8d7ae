// Package lib is called by the cases in package calls.
package lib

import (
	"fmt"
	"iter"
	"slices"
	"sync/atomic"
)

var (
	Kept  *int
	Total atomic.Int64
)

func Small(n int) *int { return &n }

//go:noinline
func Large(n int) *int { return &n }

//go:noinline
func Deep(n int) { middle(n) }

//go:noinline
func middle(n int) { Kept = Large(n) }

//go:noinline
func Apply(n int, f func(int)) { forward(f, n) }

//go:noinline
func forward(f func(int), n int) {
	defer func() { f(n) }()
}

//go:noinline
func Ignore(n int, f func(int)) {}

//go:noinline
func Swap(n int, f func(int)) {
	if n > 3 {
		f = Deep
	}
	f(n)
}

//go:noinline
func Drive(seq iter.Seq[int]) {
	for x := range seq {
		Total.Add(int64(x))
	}
}

//go:noinline
func Supply(n int, f func(int, func(int))) { f(n, Deep) }

//go:noinline
func Digits(yield func(int) bool) {
	for i := 0; i < 10 && yield(i); i++ {
	}
}

//go:noinline
func Check(n int) {
	if n < 0 {
		Fail(fmt.Sprint("negative: ", n))
	}
}

//go:noinline
func Fail(message string) { panic("lib: " + message) }

func Order(s []int) { slices.Sort(s) }

func Copy(s []int) []int { return clone(s) }

//go:noinline
func clone[T any](s []T) []T { return append([]T(nil), s...) }

//go:noinline
func Box[T any](v T) any { return v }

//go:noinline
func Max[T int | string](a, b T) T { return max(a, b) }

//go:noinline
func Stringify[T fmt.Stringer](v T) string { return v.String() }

func Try(n int, f func(int)) {
	defer func() { _ = recover() }()
	f(n)
}

//go:noinline
func TryBelow(n int, f func(int)) { Try(n, f) }

//go:noinline
func TryInClosure(n int, f func(int)) {
	func() {
		defer func() { _ = recover() }()
		f(n)
	}()
}
