// Package configfollow remembers the newest configuration it was sent.
package configfollow

import (
	"context"
	"time"
)

func follow(ctx context.Context, updates <-chan string) (current string) {
	for { // want "^closed-chan"
		select {
		case <-ctx.Done():
			return current
		case next, open := <-updates:
			if !open {
				continue
			}
			current = next
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), hold)
	defer cancel()
	updates := make(chan string, 1)
	updates <- "debug=off"
	close(updates)
	follow(ctx, updates)
}
