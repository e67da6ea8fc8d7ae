package childcontext

import (
	"context"
	"time"
)

func Loop(parent context.Context, in <-chan int) {
	for parent.Err() == nil {
		ctx, cancel := context.WithTimeout(parent, time.Second)
		select {
		case <-ctx.Done():
		case <-in:
		}
		cancel()
	}
}
