// Package phasebarrier lets two parties leave a phase together.
package phasebarrier

import (
	"sync/atomic"
	"time"
)

func arrive(arrived *atomic.Int32, parties int32) {
	arrived.Add(1)
again: // want "^atomic-poll"
	if arrived.Load() < parties {
		goto again
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var arrived atomic.Int32
	time.AfterFunc(hold, func() { arrived.Add(1) })
	arrive(&arrived, 2)
}
