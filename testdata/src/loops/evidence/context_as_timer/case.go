package contextastimer

import (
	"context"
	"sync/atomic"
	"time"
)

func Loop(parent context.Context, ready *atomic.Bool) {
	for !ready.Load() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		<-ctx.Done()
		cancel()
	}
}
