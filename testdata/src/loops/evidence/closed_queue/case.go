package closedqueue

import "sync"

type q struct {
	mu     sync.Mutex
	n      int
	closed bool
	wake   chan struct{}
}

func (x *q) close() { x.mu.Lock(); x.closed = true; x.mu.Unlock(); close(x.wake) }

func (x *q) pop() bool {
	for {
		x.mu.Lock()
		n, c := x.n, x.closed
		x.mu.Unlock()
		if n > 0 || c {
			return n > 0
		}
		<-x.wake
	}
}
