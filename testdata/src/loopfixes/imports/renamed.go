package imports

import (
	rt "runtime"
	"sync/atomic"
)

var ready atomic.Bool

func renamed() int {
	for !ready.Load() { // want "atomic-poll"
	}
	return rt.NumCPU()
}
