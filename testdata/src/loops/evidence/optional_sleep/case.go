package optionalsleep

import (
	"sync/atomic"
	"time"
)

type poller struct {
	every time.Duration
	ready atomic.Bool
}

func (p *poller) wait() {
	for !p.ready.Load() { // want "^atomic-poll"
		if p.every > 0 {
			time.Sleep(p.every)
		}
	}
}

func Run(hold time.Duration) {
	p := new(poller)
	time.AfterFunc(hold, func() { p.ready.Store(true) })
	p.wait()
}
