package defaulttest

import (
	"context"
	"sync/atomic"
)

func Await(ctx context.Context, ready *atomic.Bool) error {
	for { // want "^select-default"
		select {
		case <-ctx.Done():
			return ctx.Err()
		default:
			if ready.Load() {
				return nil
			}
		}
	}
}
