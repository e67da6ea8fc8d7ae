package cancelagain

import "context"

func Wait(ctx context.Context, cancel context.CancelFunc, results <-chan int, n int) (sum int) {
	for n > 0 { // want "^done-ignored"
		select {
		case r := <-results:
			sum += r
			n--
		case <-ctx.Done():
			cancel()
		}
	}
	return
}
