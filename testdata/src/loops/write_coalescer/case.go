// Package writecoalescer groups the requests that are queued at one moment.
package writecoalescer

import "time"

func coalesce(requests <-chan string) (bytes int) {
	for { // want "^state-poll"
		n := min(len(requests), 16)
		for i := 0; i < n; i++ {
			r := <-requests
			if r == "" {
				return bytes
			}
			bytes += len(r)
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	requests := make(chan string, 4)
	time.AfterFunc(hold, func() { requests <- "" })
	coalesce(requests)
}
