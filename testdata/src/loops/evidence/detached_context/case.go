package detachedcontext

import "context"

func run(ctx context.Context, exit <-chan int) int {
	ctx = context.WithoutCancel(ctx)
	for {
		select {
		case c := <-exit:
			return c
		case <-ctx.Done():
		}
	}
}
