// Package workertally tracks how many workers are still active.
package workertally

import "time"

type tally struct{ active int }

func (t *tally) settle() {
	for { // want "^plain-flag"
		if t.active == 0 {
			return
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	t := &tally{active: 1}
	go t.settle()
	time.Sleep(hold)
	t.active--
}
