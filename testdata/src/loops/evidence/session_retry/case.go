package sessionretry

import (
	"context"
	"fmt"
)

func session(ctx context.Context, in <-chan int) error {
	for {
		select {
		case <-in:
		case <-ctx.Done():
			return fmt.Errorf("session: %w", ctx.Err())
		}
	}
}

func keep(ctx context.Context, in <-chan int) (n int) {
	for session(ctx, in) != nil { // want "^sticky-error"
		n++
	}
	return
}
