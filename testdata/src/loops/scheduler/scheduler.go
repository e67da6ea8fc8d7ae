package scheduler

import (
	"sync/atomic"
	_ "unsafe"
)

//go:linkname pin runtime.procPin
func pin() int

//go:linkname unpin runtime.procUnpin
func unpin()

var ready atomic.Bool

func pinned() {
	pin()
	defer unpin()
	for !ready.Load() { // want "can hang the program, as nothing preempts a goroutine after procPin; unpin first"
	}
	callee()
}

func callee() {
	for !ready.Load() { // want "after procPin; unpin first"
	}
}

func shard() int { return pin() % 8 }

func pinnedByHelper() {
	if shard() == 0 {
		unpin()
		return
	}
	for { // want "after procPin; unpin first"
	}
}

func unpinned() {
	pin()
	unpin()
	for !ready.Load() { // want "holds a processor until the timer preempts it"
	}
}

//go:nosplit
func nosplit() {
	for !ready.Load() { // want "can hang the program, as nothing preempts a //go:nosplit function"
	}
}
