package closeddrain

import "time"

func discard(c <-chan int) {
	for { // want "^closed-chan"
		select {
		case <-c:
		default:
			return
		}
	}
}

func Run(hold time.Duration) {
	c := make(chan int, 2)
	c <- 1
	close(c)
	go discard(c)
	time.Sleep(hold)
}
