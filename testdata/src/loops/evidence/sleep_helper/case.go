package sleephelper

import (
	"context"
	"sync/atomic"
	"time"
)

func sleep(ctx context.Context, d time.Duration) {
	t := time.NewTimer(d)
	defer t.Stop()
	select {
	case <-ctx.Done():
	case <-t.C:
	}
}

func Await(ctx context.Context, ready *atomic.Bool) {
	for !ready.Load() { // want "^done-ignored"
		sleep(ctx, time.Second)
	}
}
