package prefixfilter

import (
	"strings"
	"time"
)

func watch(ev <-chan string, quit <-chan struct{}, use func(string)) {
	for { // want "^closed-chan"
		select {
		case e := <-ev:
			if !strings.HasPrefix(e, "job/") {
				continue
			}
			use(e)
		case <-quit:
			return
		}
	}
}

func Run(hold time.Duration) {
	ev, quit := make(chan string), make(chan struct{})
	close(ev)
	time.AfterFunc(hold, func() { close(quit) })
	watch(ev, quit, nil)
}
