package flagthenclose

import "sync/atomic"

type s struct {
	stopped atomic.Bool
	quit    chan struct{}
	in      chan int
}

func (x *s) Stop() { x.stopped.Store(true); close(x.quit) }

func (x *s) Loop() {
	for !x.stopped.Load() {
		select {
		case <-x.quit:
		case <-x.in:
		}
	}
}
