// Package replyfetch returns a reply or the error of its context.
package replyfetch

import (
	"context"
	"time"
)

func fetch(ctx context.Context, replies <-chan string) (string, error) {
	for { // want "^select-default"
		select {
		case r := <-replies:
			return r, nil
		case <-ctx.Done():
			return "", ctx.Err()
		default:
			continue
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	replies := make(chan string, 1)
	time.AfterFunc(hold, func() { replies <- "pong" })
	_, _ = fetch(context.Background(), replies)
}
