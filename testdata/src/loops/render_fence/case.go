// Package renderfence keeps a render thread behind a fence value.
package renderfence

import (
	"runtime"
	"sync/atomic"
	"time"
)

const pause = 0 * time.Millisecond

func reach(fence *atomic.Uint64, value uint64) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for fence.Load() < value { // want "^atomic-poll"
		time.Sleep(pause)
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var fence atomic.Uint64
	time.AfterFunc(hold, func() { fence.Store(1) })
	reach(&fence, 1)
}
