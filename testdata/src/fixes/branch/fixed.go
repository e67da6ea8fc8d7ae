// Package branch holds variables that only some paths need on the heap.
package branch

import (
	"errors"
	"fmt"
	"slices"
)

type Reading struct {
	Sensor string
	Value  int
}

func (r *Reading) scale(by int) error { r.Value *= by; return nil }

var Last *Reading

type Fault struct{ At *Reading }

func (f *Fault) Error() string { return fmt.Sprint(*f.At) }

//go:noinline
func Parameter(r Reading) bool { // want `allocated on every call, but only a conditional path needs that \(line 26\) → copy r on`
	if r.Value < 0 {
		Last = &r
		r.Value++
		return false
	}
	return true
}

//go:noinline
func Local(value int) (int, error) {
	r := Reading{"local", value} // want `every call, but only 2 error paths need that \(lines 37, 40\) → copy r on`
	if err := r.scale(2); err != nil {
		return 0, errors.Join(err, &Fault{&r})
	}
	if r.Value < 0 {
		return 0, &Fault{&r}
	}
	return r.Value, nil
}

//go:noinline
func Ranged(readings []Reading) (bad []*Reading) {
	for _, r := range readings { // want `every iteration, but only a conditional path .* → copy r on`
		if r.Value < 0 {
			// Keep it for the log.
			bad = append(bad, &r)
		}
	}
	return bad
}

//go:noinline
func Skipping(readings []Reading) (bad []*Reading) {
	for _, r := range readings { // want `→ copy r on`
		if r.Value >= 0 {
			continue
		}
		bad = append(bad, &r)
	}
	return bad
}

//go:noinline
func FastPath(r Reading) int { // want `→ copy r on`
	if r.Value >= 0 {
		return r.Value
	}
	Last = &r
	r, ok := Reading{"again", 7}, true
	if ok {
		return Last.Value
	}
	return 0
}

func fail(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

//go:noinline
func Panics(r Reading) int { // want `only a panic path needs that .* → copy r on`
	if r.Value < 0 {
		fail("bad reading %v", &r)
	}
	return r.Value
}

// The copy must also serve the statement after the inner branch.
//
//go:noinline
func Nested(r Reading) int { // want `→ copy r on`
	if r.Value < 0 {
		if r.Sensor != "" {
			Last = &r
		}
		Last.Value = 9
		return r.Value
	}
	return 1
}

//go:noinline
func Closure(n int) func() int { // want `→ copy n on`
	n *= 2
	switch {
	case n < 0:
		return func() int { n++; return n }
	}
	return func() int { return 0 }
}

//go:noinline
func Counter(limit int) *int {
	for i := 0; i < 3; i++ { // want `allocated on every call, but .* → copy i on`
		if i > limit {
			return &i
		}
	}
	return nil
}

//go:noinline
func Generic[T any](v T, keep bool) *T { // want `→ copy v on`
	if keep {
		return &v
	}
	return nil
}

type Box[T any] struct{ kept *T }

//go:noinline
func (b *Box[T]) Offer(v T, keep bool) *T { // want `→ copy v on`
	if keep {
		b.kept = &v
	}
	return b.kept
}

//go:noinline
func Iterated(readings []Reading) error {
	for r := range slices.Values(readings) { // want `on every iteration, but only an error path needs that .* → copy r on`
		if r.Value < 0 {
			return &Fault{&r}
		}
	}
	return nil
}

//go:noinline
func Switched(x any) int {
	switch v := x.(type) {
	case int, nil:
		return 0
	case Reading: // want `on every call that gets this far, but only a conditional path needs that .* → copy v on`
		if v.Value < 0 {
			Last = &v
		}
	}
	return 1
}
