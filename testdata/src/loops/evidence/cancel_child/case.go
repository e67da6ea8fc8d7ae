package cancelchild

import "context"

func run(parent context.Context, in <-chan int) {
	ctx, cancel := context.WithCancel(context.Background())
	for {
		select {
		case <-parent.Done():
			cancel()
		case <-ctx.Done():
			return
		case <-in:
		}
	}
}
