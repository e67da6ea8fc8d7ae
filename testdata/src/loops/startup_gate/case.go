// Package startupgate holds callers until start-up has finished.
package startupgate

import (
	"sync/atomic"
	"time"
)

func pass(ready *atomic.Bool) {
	for !ready.Load() { // want "^atomic-poll"
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var ready atomic.Bool
	time.AfterFunc(hold, func() { ready.Store(true) })
	pass(&ready)
}
