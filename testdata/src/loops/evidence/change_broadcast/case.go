package changebroadcast

import "sync"

type v struct {
	mu      sync.Mutex
	n       int
	changed chan struct{}
}

func (x *v) Set(n int) {
	x.mu.Lock()
	x.n = n
	close(x.changed)
	x.changed = make(chan struct{})
	x.mu.Unlock()
}

func (x *v) Wait(n int) {
	for {
		x.mu.Lock()
		cur, c := x.n, x.changed
		x.mu.Unlock()
		if cur >= n {
			return
		}
		<-c
	}
}
