// Package boxing exercises conversions to interfaces, explicit and implicit.
package boxing

import "unsafe"

var sink any

type (
	oneField struct{ p *int }
	padded   struct {
		_ [0]func()
		p *int
	}
	twoWords struct{ p, q *int }
	failure  struct{ code int }
)

func (failure) Error() string { return "" }

func pointerShaped(p *int, m map[int]int, c chan int, f func(), u unsafe.Pointer) {
	sink = p
	sink = m
	sink = c
	sink = f
	sink = u
	sink = oneField{p}
	sink = [1]*int{p}
	sink = padded{p: p}
	sink = nil
}

func boxed(p *int, b byte, s string, v []int) {
	sink = twoWords{p, p}
	sink = b
	sink = s
	sink = v
	sink = struct{}{}
	sink = 1
	sink = "text"
	sink = true
	sink = uintptr(0)
}

func positions(a, b int, p *twoWords, s []int, i any) {
	sink = a + b*2
	sink = -a
	sink = (a)
	sink = *p
	sink = s[0]
	sink = s[1:]
	sink = len(s)
	sink = int8(a)
	sink = a < b
	sink = i.(int)
	sink = failure{}.code
	sink = any(b)
	sink = 1 + 2
	sink = unsafe.Sizeof(a)
}

func between(e error) { sink = e; sink = e.(interface{ Unwrap() error }) }

//go:noinline
func two() (int, failure) { return 1, failure{} }

//go:noinline
func take(a any, e error) { sink = a }

func multiValue() (any, error) {
	var e error
	sink, e = two()
	_ = e
	take(two())
	return two()
}

func commaOk(m map[int]int, c chan int) {
	sink, _ = m[0]
	sink, _ = <-c
}

func byRange(s []int) {
	for _, sink = range s {
	}
}

func implicit(n int, m map[any]any, c chan any, i any) bool {
	m[n] = n
	_ = m[n]
	delete(m, n)
	c <- n
	_ = []any{n}
	_ = struct{ v any }{n}
	switch i {
	case n, 1:
	}
	return i == n
}

func panics(n int, p *int) {
	if n > 0 {
		panic(n)
	}
	if p != nil {
		panic(p)
	}
	panic("text")
}

func box(n int) { sink = n }

func folded() {
	n := 1000
	sink = n
	box(1000)
	changed := 1000
	changed++
	sink = changed
	s := twoWords{}
	sink = s
}

//go:noinline
func count(all ...any) int { return len(all) }

//go:noinline
func keep(first *int, rest ...any) { sink = rest }

func variadic(n int, all []any) {
	count()
	count(n, "a")
	count(all...)
	count(two())
	keep(nil)
	keep(&n, n, nil)
	_ = append(all, n, 2)
}

func asserted(i, j any) (twoWords, *int) { return i.(twoWords), j.(*int) }
