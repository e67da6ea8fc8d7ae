// Package readercount admits readers while no writer is inside.
package readercount

import (
	"sync/atomic"
	"time"
)

const writer = 1 << 30

func enter(state *atomic.Int32) {
	for { // want "^lock-spin"
		seen := state.Load()
		if seen&writer == 0 && state.CompareAndSwap(seen, seen+1) {
			return
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var state atomic.Int32
	state.Store(writer)
	time.AfterFunc(hold, func() { state.Store(0) })
	enter(&state)
}
