// Package schemalatch proceeds once a migration has opened its latch.
package schemalatch

import (
	"time"

	"loops/schema_latch/latch"
)

func proceed(l *latch.Latch) {
	for !l.IsOpen() { // want "^atomic-poll"
		l.Pause()
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var l latch.Latch
	time.AfterFunc(hold, l.Open)
	proceed(&l)
}
