package batchbreak

import "context"

func run(ctx context.Context, in <-chan int) (n int) {
	for { // want "^done-ignored"
	batch:
		for range 8 {
			select {
			case v := <-in:
				n += v
			case <-ctx.Done():
				break batch
			}
		}
	}
}
