// Package wordlock is a lock that fits in one word.
package wordlock

import (
	"sync/atomic"
	"time"
)

type lock struct{ word uint32 }

func (l *lock) acquire() {
	for !atomic.CompareAndSwapUint32(&l.word, 0, 1) { // want "^lock-spin"
	}
}

func (l *lock) release() { atomic.StoreUint32(&l.word, 0) }

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	var l lock
	l.acquire()
	time.AfterFunc(hold, l.release)
	l.acquire()
}
