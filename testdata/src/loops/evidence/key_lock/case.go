package keylock

import "sync"

type c struct {
	mu   sync.Mutex
	busy map[string]chan struct{}
}

func (x *c) lock(k string) {
	for {
		x.mu.Lock()
		ch, ok := x.busy[k]
		if !ok {
			x.busy[k] = make(chan struct{})
			x.mu.Unlock()
			return
		}
		x.mu.Unlock()
		<-ch
	}
}

func (x *c) unlock(k string) { x.mu.Lock(); close(x.busy[k]); delete(x.busy, k); x.mu.Unlock() }
