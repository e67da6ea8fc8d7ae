// Package futurevalue hands over a value that is computed elsewhere.
package futurevalue

import (
	"sync/atomic"
	"time"
)

type future[T any] struct{ slot atomic.Pointer[T] }

func (f *future[T]) get() T {
	p := f.slot.Load()
	for p == nil { // want "^atomic-poll"
		p = f.slot.Load()
	}
	return *p
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var f future[int]
	time.AfterFunc(hold, func() { f.slot.Store(new(42)) })
	f.get()
}
