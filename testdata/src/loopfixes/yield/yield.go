package yield

import (
	"sync"
	"sync/atomic"
	"time"
)

func empty(ready *atomic.Bool) {
	for !ready.Load() { // want "atomic-poll"
	}
}

func oneLine(mu *sync.Mutex) {
	/* want "lock-spin" */ for !mu.TryLock() {}
}

func reloads(slot *atomic.Pointer[int]) *int {
	p := slot.Load()
	for p == nil { // want "atomic-poll"
		p = slot.Load() // again
	}
	return p
}

func twoPaths(seq *atomic.Int64, open *atomic.Bool) int64 {
	for { // want "atomic-poll"
		n := seq.Load()
		if n&1 == 1 || n < 0 {
			continue
		}
		if !open.Load() {
			continue
		}
		if n == 4 {
			time.Sleep(time.Second)
			continue
		}
		return n
	}
}

func inSwitch(state *atomic.Int32) {
	for { // want "atomic-poll"
		switch state.Load() {
		case 0:
			continue
		default:
			return
		}
	}
}

func jumps(word *atomic.Int32) {
again: // want "lock-spin"
	if !word.CompareAndSwap(0, 1) {
		goto again
	}
}

func scans(flags []atomic.Bool) {
scan:
	for { // want "atomic-poll"
		for i := range flags {
			if !flags[i].Load() {
				continue scan
			}
		}
		return
	}
}

func daemon() {
	for { // want "empty-loop"
	}
}
