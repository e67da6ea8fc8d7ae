// Package shutdownhook calls a function when its context ends.
package shutdownhook

import (
	"context"
	"time"
)

func after(ctx context.Context, hook func()) {
	for ctx.Err() == nil { // want "^state-poll"
	}
	hook()
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), hold)
	defer cancel()
	after(ctx, func() {})
}
