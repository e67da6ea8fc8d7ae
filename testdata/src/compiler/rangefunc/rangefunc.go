// Package rangefunc exercises range over functions.
package rangefunc

import (
	"iter"
	"maps"
	"slices"
)

var sink *int

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

//go:noinline
func opaque(yield func(int, *int) bool) { x := 1; yield(0, &x) }

func once(yield func() bool) { yield() }

func unknown(seq iter.Seq[int]) (sum int) {
	for v := range seq {
		sum += v
	}
	return sum
}

func unknownWithReturn(seq iter.Seq[int]) int {
	for v := range seq {
		if v > 0 {
			return v
		}
	}
	return 0
}

func inlinable() (sum int) {
	for v := range upTo(3) {
		sum += v
	}
	for range once {
		sum++
	}
	return
}

func knownButNotInlined() *int {
	for i, p := range opaque {
		if i > 0 {
			return p
		}
		sink = &i
	}
	return nil
}

func branches(seq iter.Seq[int]) {
outer:
	for a := range seq {
		for b := range upTo(a) {
			switch b {
			case 0:
				continue outer
			case 1:
				break outer
			case 2:
				goto done
			case 3:
				continue
			}
			break
		}
	}
done:
}

//go:noinline
func read(p *int) {}

func defers() {
	x := 1
	for range upTo(2) {
		defer read(&x)
	}
}

func assigns() int {
	var v int
	var boxed any
	for v = range upTo(2) {
	}
	for boxed = range upTo(2) {
	}
	_ = boxed
	return v
}

func library(s []*int, m map[string]int) []string {
	for i, p := range slices.All(s) {
		*p = i
	}
	for _, p := range slices.Backward(s) {
		sink = p
	}
	return slices.Collect(maps.Keys(m))
}
