// Package packetpacer leaves a gap between two packets.
package packetpacer

import "time"

func gap(previous time.Time, d time.Duration) {
	for time.Since(previous) < d { // want "^clock-poll"
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	gap(time.Now(), hold)
}
