package plainqueue

import "time"

var queue []func()

func worker() {
	for { // want "^plain-flag"
		if len(queue) == 0 {
			continue
		}
		f := queue[0]
		queue = queue[1:]
		f()
	}
}

func Run(hold time.Duration) { go worker(); time.Sleep(hold); queue = append(queue, func() {}) }
