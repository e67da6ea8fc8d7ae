// Package framestream exposes arriving frames as an iterator.
package framestream

import (
	"iter"
	"sync/atomic"
	"time"
)

func frames(src <-chan []byte, closed *atomic.Bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for !closed.Load() { // want "^select-default"
			select {
			case f := <-src:
				if !yield(f) {
					return
				}
			default:
			}
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var closed atomic.Bool
	src := make(chan []byte, 1)
	time.AfterFunc(hold, func() { src <- []byte("key") })
	for f := range frames(src, &closed) {
		if len(f) > 0 {
			break
		}
	}
}
