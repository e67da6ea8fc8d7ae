package bothsignals

import "time"

func wait(a, b <-chan struct{}) {
	gotA, gotB := false, false
	for !gotA || !gotB { // want "^done-ignored"
		select {
		case <-a:
			gotA = true
		case <-b:
			gotB = true
		}
	}
}

func Run(hold time.Duration) {
	a, b := make(chan struct{}), make(chan struct{})
	close(a)
	time.AfterFunc(hold, func() { close(b) })
	wait(a, b)
}
