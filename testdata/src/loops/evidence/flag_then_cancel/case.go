package flagthencancel

import (
	"context"
	"sync/atomic"
	"time"
)

func wait(ctx context.Context, f *atomic.Bool) {
	for !f.Load() {
		<-ctx.Done()
	}
}

func Run(hold time.Duration) {
	ctx, cancel := context.WithCancel(context.Background())
	var f atomic.Bool
	time.AfterFunc(hold, func() { f.Store(true); cancel() })
	wait(ctx, &f)
}
