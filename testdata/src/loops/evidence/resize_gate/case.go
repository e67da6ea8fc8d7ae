package resizegate

import (
	"sync"
	"sync/atomic"
)

type g struct {
	gate sync.RWMutex
	busy atomic.Bool
}

func (x *g) Resize(f func()) {
	x.gate.Lock()
	x.busy.Store(true)
	f()
	x.busy.Store(false)
	x.gate.Unlock()
}

func (x *g) Wait() {
	for x.busy.Load() {
		x.gate.RLock()
		x.gate.RUnlock()
	}
}
