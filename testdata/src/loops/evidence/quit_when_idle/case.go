package quitwhenidle

import (
	"sync/atomic"
	"time"
)

type w struct {
	quit    chan struct{}
	in      chan int
	pending atomic.Int32
}

func (x *w) run() {
	for { // want "^done-ignored"
		select {
		case <-x.in:
			x.pending.Add(-1)
		case <-x.quit:
			if x.pending.Load() == 0 {
				return
			}
		}
	}
}

func Run(hold time.Duration) {
	x := &w{quit: make(chan struct{}), in: make(chan int)}
	x.pending.Add(1)
	close(x.quit)
	time.AfterFunc(hold, func() { x.in <- 1 })
	x.run()
}
