// Package replicalatch proceeds once a replica has opened its latch.
package replicalatch

import (
	"time"

	"loops/replica_latch/latch"
)

func proceed(l *latch.Latch) {
	for !l.IsOpen() {
		l.Pause()
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var l latch.Latch
	time.AfterFunc(hold, l.Open)
	proceed(&l)
}
