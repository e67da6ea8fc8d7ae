package queue

import (
	"iter"
	"sync"
	"sync/atomic"
	"time"
)

type Queue[T any] struct {
	mu    sync.Mutex
	items []T
	wake  chan struct{}
	open  atomic.Bool
}

func (q *Queue[T]) empty() bool { return len(q.items) == 0 }

func (q *Queue[T]) TryPop() (v T, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.empty() {
		return v, false
	}
	v, q.items = q.items[0], q.items[1:]
	return v, true
}

func (q *Queue[T]) Wait()        { <-q.wake }
func (q *Queue[T]) IsOpen() bool { return q.open.Load() }

func Nap(d time.Duration) { time.Sleep(d) }

func Forever() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; yield(i); i++ {
		}
	}
}

func Until(done func() bool) {
	for !done() {
	}
}
