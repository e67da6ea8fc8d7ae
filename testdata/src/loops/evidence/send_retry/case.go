package sendretry

import (
	"sync"
	"time"
)

type c struct {
	done chan struct{}
	out  chan int
	once sync.Once
}

func (x *c) shut() { x.once.Do(func() { close(x.done) }) }

func (x *c) send(v int) bool {
	select {
	case x.out <- v:
		return true
	case <-x.done:
		return false
	}
}

func (x *c) must(v int) {
	for !x.send(v) { // want "^done-ignored"
	}
}

func Run(hold time.Duration) {
	x := &c{done: make(chan struct{}), out: make(chan int)}
	x.shut()
	time.AfterFunc(hold, func() { <-x.out })
	x.must(1)
}
