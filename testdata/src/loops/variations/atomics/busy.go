package atomics

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type phase int32

const (
	starting phase = iota
	paused
	finished
)

type ring struct {
	head, tail atomic.Uint64
	slots      [8]int
}

type config struct{ ready bool }

var errFailed = errors.New("failed")

func ticket(next, serving *atomic.Uint32) {
	mine := next.Add(1) - 1
	for serving.Load() != mine { // want `^atomic-poll: loop spins until serving changes`
	}
}

func (r *ring) push(v int) {
	for r.tail.Load()-r.head.Load() >= 8 { // want "^atomic-poll"
	}
	r.slots[r.tail.Load()%8] = v
}

func (r *ring) pop() int {
	for { // want "^atomic-poll"
		h, t := r.head.Load(), r.tail.Load()
		if h == t {
			continue
		}
		v := r.slots[h%8]
		r.head.Store(h + 1)
		return v
	}
}

func catchUp(sent, acked *atomic.Int64) {
	for acked.Load() < sent.Load() { // want "^atomic-poll"
	}
}

func seqlock(seq, data *atomic.Int64) int64 {
	for { // want "^atomic-poll"
		before := seq.Load()
		if before%2 == 1 {
			continue
		}
		v := data.Load()
		if seq.Load() == before {
			return v
		}
		runtime.Gosched()
	}
}

func outcome(state *atomic.Int32) error {
	for { // want "^atomic-poll"
		switch state.Load() {
		case 1:
			return nil
		case 2:
			return errFailed
		}
	}
}

func sleepsOnAnotherPath(state *atomic.Int32) {
	for { // want "^atomic-poll"
		switch phase(state.Load()) {
		case paused:
			time.Sleep(time.Millisecond)
		case finished:
			return
		}
	}
}

func snapshot(current *atomic.Pointer[config], v *atomic.Value) {
	for !current.Load().ready { // want "^atomic-poll"
	}
	for v.Load() == nil { // want "^atomic-poll"
	}
	for { // want "^atomic-poll"
		if s, _ := v.Load().(string); s == "up" {
			break
		}
	}
}

func allDone(flags []atomic.Bool) {
	for { // want "^atomic-poll"
		all := true
		for i := range flags {
			if !flags[i].Load() {
				all = false
			}
		}
		if all {
			return
		}
	}
}

func anyDone(flags *[4]atomic.Bool) int {
	for { // want "^atomic-poll"
		for i := range 4 {
			if flags[i].Load() {
				return i
			}
		}
	}
}

func countDone(flags []*atomic.Bool) {
	for { // want "^atomic-poll"
		n := 0
		for _, f := range flags {
			if f.Load() {
				n++
			}
		}
		if n == len(flags) {
			return
		}
	}
}

func labelled(flags []*atomic.Bool) {
scan:
	for { // want "^atomic-poll"
		for _, f := range flags {
			if !f.Load() {
				continue scan
			}
		}
		return
	}
}

func delayed(ready *atomic.Bool) {
	for !ready.Load() { // want "^atomic-poll"
		for i := 0; i < 30; i++ {
		}
	}
	for ready.Load() { // want "^atomic-poll"
		for range 30 {
		}
	}
}

func tallied(ready *atomic.Bool, misses *atomic.Int64) (spins int) {
	for ; !ready.Load(); spins++ { // want "^atomic-poll"
		misses.Add(1)
	}
	return spins
}

func cancellable(ctx context.Context, ready *atomic.Bool) error {
	for !ready.Load() { // want "^atomic-poll"
		select {
		case <-ctx.Done():
			return ctx.Err()
		default:
		}
	}
	return nil
}

func timedOut(ready *atomic.Bool, limit time.Duration) bool {
	deadline := time.Now().Add(limit)
	for !ready.Load() { // want "^atomic-poll"
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func changed(generation *atomic.Uint64) {
	for seen := generation.Load(); generation.Load() == seen; { // want "^atomic-poll"
	}
}

func idleWorker(pending *atomic.Int32, work func()) {
	for { // want "^atomic-poll"
		if pending.Load() > 0 {
			work()
		}
	}
}

func swap(word *atomic.Uint32) {
	for word.Swap(1) == 1 { // want "^lock-spin"
	}
}

func bit(word *atomic.Uint32) {
	for word.Or(1)&1 != 0 { // want "^lock-spin"
	}
}

func masked(word *atomic.Uint32) {
	for { // want "^lock-spin"
		free := word.Load() &^ 1
		if word.CompareAndSwap(free, free|1) {
			return
		}
	}
}

func testAndTestAndSet(word *atomic.Bool) {
	for {
		for word.Load() { // want "^lock-spin"
		}
		if word.CompareAndSwap(false, true) {
			return
		}
	}
}

func staleExpectation(n *atomic.Int64) {
	old := n.Load()
	for !n.CompareAndSwap(old, old+1) { // want "^lock-spin"
	}
}

func semaphore(users *atomic.Int32) {
	for users.Add(1) > 4 { // want "^lock-spin"
		users.Add(-1)
	}
}

func both(a, b *sync.Mutex) {
	for { // want "^lock-spin"
		a.Lock()
		if b.TryLock() {
			return
		}
		a.Unlock()
	}
}

func try(mu *sync.RWMutex) {
retry: // want "^lock-spin"
	if !mu.TryRLock() {
		goto retry
	}
}

func deadline(end time.Time) {
	for time.Now().UnixNano() < end.UnixNano() { // want "^clock-poll"
	}
	for time.Until(end).Milliseconds() > 0 { // want "^clock-poll"
	}
	for start := time.Now(); time.Since(start) < 50*time.Microsecond; { // want "^clock-poll"
	}
}

func metronome(stop *atomic.Bool, beat func()) {
	next := time.Now()
	for !stop.Load() { // want "^clock-poll"
		if now := time.Now(); now.After(next) {
			beat()
			next = now.Add(time.Second)
		}
	}
}

func forever(mode int, done bool) {
	switch mode {
	case 0:
		for true { // want "^empty-loop"
		}
	case 1:
		for { // want "^empty-loop"
			continue
		}
	case 2:
		for n := 0; ; n++ { // want "^empty-loop"
		}
	case 3:
		for !done { // want "^empty-loop: loop spins for ever once it repeats"
		}
	case 4:
		for { // want "^empty-loop"
			time.Sleep(0)
		}
	}
	go func() {
	self: // want "^empty-loop"
		goto self
	}()
}

var hang = func() {
	for { // want "^empty-loop"
	}
}

func (r *ring) tryPush() bool {
	t := r.tail.Load()
	return t-r.head.Load() < 8 && r.tail.CompareAndSwap(t, t+1)
}

func swapsAnotherWord(ready *atomic.Bool, n *atomic.Int32) {
	for { // want "^atomic-poll"
		if ready.Load() && n.Swap(0) > 0 {
			return
		}
	}
}

func full(r *ring) {
	for !r.tryPush() { // want `^atomic-poll: loop spins until r.head changes`
	}
}
