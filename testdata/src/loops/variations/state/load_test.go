package state

import "sync/atomic"

func hammer(s *store, stop *atomic.Bool, quit chan struct{}, reads *atomic.Int64) {
	for !stop.Load() {
		reads.Add(1)
	}
	for {
		select {
		case <-quit:
			return
		default:
			if s.get() == "corrupt" {
				panic("corrupt")
			}
		}
	}
}

func awaitInTest(s *store) {
	for s.get() != "up" { // want "^state-poll"
	}
}
