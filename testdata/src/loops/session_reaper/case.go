// Package sessionreaper expires sessions on a schedule.
package sessionreaper

import (
	"context"
	"maps"
	"time"
)

func reap(ctx context.Context, sessions map[string]time.Time) {
	tick := time.NewTicker(time.Minute)
	defer tick.Stop()
	for { // want "^done-ignored"
		select {
		case now := <-tick.C:
			maps.DeleteFunc(sessions, func(_ string, end time.Time) bool { return end.Before(now) })
		case <-ctx.Done():
			break
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	go reap(ctx, map[string]time.Time{})
	time.Sleep(hold)
}
