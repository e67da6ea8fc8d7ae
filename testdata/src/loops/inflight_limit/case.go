// Package inflightlimit starts jobs with at most two running at once.
package inflightlimit

import (
	"sync/atomic"
	"time"
)

var running int32

func launch(jobs []func()) {
	for _, job := range jobs {
		for atomic.LoadInt32(&running) >= 2 { // want "^atomic-poll"
		}
		atomic.AddInt32(&running, 1)
		go func() {
			defer atomic.AddInt32(&running, -1)
			job()
		}()
		time.Sleep(time.Microsecond)
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	long := func() { time.Sleep(hold) }
	launch([]func(){long, long, func() {}})
}
