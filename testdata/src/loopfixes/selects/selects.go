package selects

import (
	"context"
	"log"
	"time"
)

func lastDefault(ctx context.Context, jobs <-chan func()) {
	for { // want "select-default"
		select {
		case job := <-jobs:
			job()
		case <-ctx.Done():
			return
		default:
			// nothing to do
		}
	}
}

func firstDefault(out chan<- int) {
	for sent := false; !sent; { // want "select-default"
		select {
		default:
			continue
		// The reader is slow.
		case out <- 1:
			sent = true
		}
	}
}

func breaks(ctx context.Context, jobs <-chan func()) {
	for { // want "done-ignored"
		select {
		case job := <-jobs:
			job()
		case <-ctx.Done():
			break
		case <-time.After(time.Hour):
			goto rest
		}
	}
rest:
	log.Print("resting")
	for { // want "closed-chan"
		select {
		case job, ok := <-jobs:
			if !ok {
				break
			}
			job()
		case <-ctx.Done():
			return
		}
	}
}

func labelled(ctx context.Context, jobs <-chan func()) {
serve:
	for { // want "done-ignored"
		select {
		case job := <-jobs:
			if job == nil {
				break serve
			}
		case <-ctx.Done():
			break
		}
	}
}

func drains(in <-chan int) (n int) {
	for { // want "select-default"
		select {
		case <-in:
			n++
		default:
			break
		}
	}
	return n
}
