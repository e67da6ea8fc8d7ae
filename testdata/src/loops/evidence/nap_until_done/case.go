package napuntildone

import (
	"context"
	"time"
)

func done(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return true
	default:
		return false
	}
}

func nap(ctx context.Context) {
	t := time.NewTimer(time.Second)
	defer t.Stop()
	select {
	case <-ctx.Done():
	case <-t.C:
	}
}

func run(ctx context.Context) {
	for !done(ctx) {
		nap(ctx)
	}
}
