package packedword

import "sync/atomic"

func pack(a, b uint32) uint64 { return uint64(a)<<32 | uint64(b) }

func inc(w *atomic.Uint64) {
	for {
		v := w.Load()
		a, b := uint32(v>>32), uint32(v)
		if w.CompareAndSwap(pack(a, b), pack(a+1, b)) {
			return
		}
	}
}
