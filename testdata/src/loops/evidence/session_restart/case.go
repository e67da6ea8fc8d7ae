package sessionrestart

import "context"

func session(ctx context.Context, in <-chan int) {
	for {
		select {
		case <-in:
		case <-ctx.Done():
			return
		}
	}
}

func keep(ctx context.Context, in <-chan int) {
	for { // want "^done-ignored"
		session(ctx, in)
	}
}
