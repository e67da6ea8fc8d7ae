package constantargument

import (
	"runtime"
	"sync/atomic"
	"time"
)

func wait(f *atomic.Bool, yield bool) {
	for !f.Load() {
		if yield {
			runtime.Gosched()
		}
	}
}

func Run(hold time.Duration) {
	var b atomic.Bool
	time.AfterFunc(hold, func() { b.Store(true) })
	wait(&b, true)
}
