package spreadappend

import "time"

func watch(data <-chan []byte, quit <-chan struct{}) (all []byte) {
	for { // want "^closed-chan"
		select {
		case b := <-data:
			all = append(all, b...)
		case <-quit:
			return
		}
	}
}

func Run(hold time.Duration) {
	e, q := make(chan []byte), make(chan struct{})
	close(e)
	time.AfterFunc(hold, func() { close(q) })
	watch(e, q)
}
