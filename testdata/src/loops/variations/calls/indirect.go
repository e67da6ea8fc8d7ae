package calls

import (
	"runtime"
	"sync/atomic"
	"time"

	"loops/variations/facade"
	"loops/variations/queue"
)

func imported(q *queue.Queue[int], s *facade.Service, ready *atomic.Bool) {
	for { // want `^state-poll: loop spins until q.items changes \(in Queue.TryPop\)`
		if _, ok := q.TryPop(); ok {
			break
		}
	}
	for {
		if _, ok := q.TryPop(); !ok {
			break
		}
	}
	for {
		if _, ok := q.TryPop(); ok {
			break
		}
		q.Wait()
	}
	for !s.Ready() { // want "^atomic-poll"
	}
	for !s.Ready() {
		queue.Nap(time.Second)
	}
	for range queue.Forever() { // want "^atomic-poll"
		if ready.Load() {
			break
		}
	}
	for i := range queue.Forever() {
		if ready.Load() || i > 100 {
			break
		}
	}
	for range queue.Forever() {
		if ready.Load() {
			break
		}
		runtime.Gosched()
	}
	queue.Until(ready.Load) // want "^atomic-poll"
	queue.Until(func() bool {
		runtime.Gosched()
		return ready.Load()
	})
}

func until(done func() bool) {
	for !done() { // want "^atomic-poll"
	}
}

func unknown(done func() bool) {
	for !done() {
	}
}

func samples(v *atomic.Int64) func(func(int64) bool) {
	return func(yield func(int64) bool) {
		for yield(v.Load()) {
		}
	}
}

func pause(d time.Duration) { time.Sleep(d) }

func settle(v *atomic.Int64) bool { return v.Load() == 0 || settle(v) }

type loader interface{ Load() bool }

func generic[L loader](l L) {
	for !l.Load() {
	}
}

func closures(ready *atomic.Bool, v *atomic.Int64) {
	isReady := func() bool { return ready.Load() }
	for !isReady() { // want "^atomic-poll"
	}
	go func() {
		for !isReady() { // want "^atomic-poll"
		}
	}()
	load := ready.Load
	for !load() { // want "^atomic-poll"
	}
	for !ready.Load() { // want "^atomic-poll"
		pause(0)
	}
	for !ready.Load() {
		pause(1)
	}
	for !settle(v) {
	}
	until(isReady)
	until(func() bool { return v.Load() > 0 })
	for n := range samples(v) { // want "^atomic-poll"
		if n > 0 {
			return
		}
	}
}
