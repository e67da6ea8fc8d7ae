package batchsum

import "time"

func watch(batches <-chan []int, quit <-chan struct{}) (n int) {
	for { // want "^closed-chan"
		select {
		case b := <-batches:
			for _, v := range b {
				n += v
			}
		case <-quit:
			return
		}
	}
}

func Run(hold time.Duration) {
	e, q := make(chan []int), make(chan struct{})
	defer close(q)
	close(e)
	go watch(e, q)
	time.Sleep(hold)
}
