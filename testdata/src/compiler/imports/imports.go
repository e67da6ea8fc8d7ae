// Package imports depends on base only indirectly.
package imports

import (
	"strings"
	"sync"

	. "compiler/imports/middle"
)

var sink *int

func indirect() int {
	a, b, c, d, e, f := 1, 2, 3, 4, 5, 6
	Keep(&b)
	Use(&c)
	_ = Hold(&d)
	sink = Second(&e, &f)
	var o Outer
	return Read(&a) + Counter()() + *o.Address()
}

func library(s string) string {
	var (
		b    strings.Builder
		mu   sync.Mutex
		once sync.Once
	)
	mu.Lock()
	once.Do(func() { b.WriteString(s) })
	return b.String()
}
