// Package advice holds busy loops for which no edit is clearly right.
package advice

import (
	"context"
	"sync/atomic"
	"time"
)

var flag bool

func race() {
	for !flag { // want "^plain-flag: .*data race"
	}
}

func flagNeedsTheDefault(in <-chan int, closed *atomic.Bool) {
	for !closed.Load() { // want "^select-default"
		select {
		case <-in:
		default:
		}
	}
}

func countsMisses(out chan<- int) (misses int) {
	for { // want "^select-default"
		select {
		case out <- 1:
			return misses
		default:
			misses++
		}
	}
}

func timerWouldFire(in <-chan int) {
	for { // want "^select-default"
		select {
		case <-in:
		case <-time.After(time.Second):
			panic("late")
		default:
		}
	}
}

func wouldLackReturn(ctx context.Context, in <-chan int) int {
	for { // want "^done-ignored"
		select {
		case v := <-in:
			return v
		case <-ctx.Done():
			break
		}
	}
}

func otherSourceGoesOn(a, b <-chan func()) {
	for { // want "^closed-chan"
		select {
		case job, ok := <-a:
			if !ok {
				break
			}
			job()
		case <-b:
		}
	}
}
