package derivedcontext

import "context"

func run(parent context.Context, in <-chan int) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	for ctx.Err() == nil {
		select {
		case <-parent.Done():
		case <-in:
		}
	}
}
