// Package daemonmain starts a background ticker and keeps its caller alive.
package daemonmain

import (
	"sync/atomic"
	"time"
)

func serve(beats *atomic.Int64) {
	time.AfterFunc(time.Millisecond, func() { beats.Add(1) })
	for { // want "^empty-loop"
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var beats atomic.Int64
	go serve(&beats)
	time.Sleep(hold)
}
