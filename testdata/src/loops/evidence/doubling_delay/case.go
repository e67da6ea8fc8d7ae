package doublingdelay

import "sync/atomic"

func Lock(w *atomic.Int32) {
	n := 1
	for !w.CompareAndSwap(0, 1) { // want "^lock-spin"
		for range n {
		}
		if n < 1024 {
			n *= 2
		}
	}
}
