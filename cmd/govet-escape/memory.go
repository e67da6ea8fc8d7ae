package main

import (
	"os"
)

// ballastSize is about half of the garbage that may gather between collections.
const ballastSize = 160 << 20

// tuneCollector makes garbage collections rare while the heap is small, where
// they would take a third of the time, and leaves the collector's usual
// proportion once it is large. It does so with an allocation that is never
// touched, so that it counts as live but takes no memory. The user's own GOGC
// or GOMEMLIMIT wins.
func tuneCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return make([]byte, ballastSize)
}
