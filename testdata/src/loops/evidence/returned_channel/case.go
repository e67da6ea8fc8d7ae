package returnedchannel

import (
	"context"
	"time"
)

func produce() <-chan int {
	c := make(chan int)
	go func() { defer close(c); c <- 1 }()
	return c
}

func total(ctx context.Context) (n int) {
	c := produce()
	for { // want "^closed-chan"
		select {
		case v := <-c:
			n += v
		case <-ctx.Done():
			return
		}
	}
}

func Run(hold time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), hold)
	defer cancel()
	total(ctx)
}
