// Package childinterrupt asks a child task to stop and collects its exit code.
package childinterrupt

import (
	"context"
	"time"
)

func supervise(ctx context.Context, interrupt chan<- struct{}, exit <-chan int) int {
	asked := false
	for { // want "^done-ignored"
		select {
		case code := <-exit:
			return code
		case <-ctx.Done():
			if !asked {
				asked = true
				interrupt <- struct{}{}
			}
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	exit := make(chan int, 1)
	time.AfterFunc(hold, func() { exit <- 1 })
	supervise(ctx, make(chan struct{}, 1), exit)
}
