// Package libraries holds loops whose verdicts depend on what their package does elsewhere.
package libraries

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

type watcher struct {
	events chan string
	errs   chan error
}

func (w *watcher) finish() {
	close(w.errs)
	close(w.events)
}

// The case that ends the loop is ready as soon as the other is.
func (w *watcher) firstError() (last string, err error) {
	for {
		select {
		case err := <-w.errs:
			return last, err
		case last = <-w.events:
		}
	}
}

type subscription struct {
	sync.Mutex
	messages chan int
	status   chan int
	failure  error
	closed   atomic.Bool
}

var errTimeout = errors.New("timeout")

func (s *subscription) Messages() <-chan int { return s.messages }
func (s *subscription) Close()               { close(s.messages) }

func (s *subscription) fail(err error) {
	s.Lock()
	defer s.Unlock()
	s.failure = err
}

// The caller's channel is not one that Close closes.
func Reuse(s *subscription, messages chan int) {
	for drained := false; !drained; {
		select {
		case <-messages:
		default:
			drained = true
		}
	}
	s.messages = messages
}

func (s *subscription) next(wait func() (int, error)) (int, error) {
	s.Lock()
	err := s.failure
	s.Unlock()
	if err != nil {
		return 0, err
	}
	return wait()
}

func (s *subscription) first(wait func() (int, error)) (int, error) {
	for {
		if m, err := s.next(wait); err != errTimeout {
			return m, err
		}
	}
}

func (s *subscription) follow(listen func() chan int, use func(int)) {
	s.status = listen()
	for !s.closed.Load() {
		if status, ok := <-s.status; ok {
			use(status)
		}
	}
}

func (s *subscription) receive(wait func() *int) *int {
	if s.closed.Load() {
		return nil
	}
	return wait()
}

func (s *subscription) each(wait func() *int, use func(int)) {
	for { // want "^done-ignored: loop spins once s.closed is set"
		if m := s.receive(wait); m != nil {
			use(*m)
		}
	}
}

type track struct{ pages [][]byte }

func play(ctx context.Context, tracks []track, current *atomic.Int32, send func([]byte)) {
	for ctx.Err() == nil {
		t := tracks[current.Load()]
		for i := 0; i < len(t.pages); i++ {
			send(t.pages[i])
		}
	}
}

type pool struct {
	changed *sync.Cond
	Waiting int
	Front   *int
}

func (p *pool) take() *int {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	for p.Waiting == 0 {
		p.changed.Wait()
	}
	return p.Front
}

func (p *pool) serve(use func(*int)) {
	for {
		if w := p.take(); w != nil {
			use(w)
		}
	}
}

type stream interface {
	Recv() (int, error)
	RecvMsg(any) error
}

func consume(s stream, use func(int)) {
	for { // want "^sticky-error"
		m, err := s.Recv()
		if err == io.EOF {
			return
		} else if err == nil {
			use(m)
		}
	}
}

type clock struct {
	parent context.Context
	err    error
}

// The channel fetched before the loop belongs to the context that the loop asks.
func (c *clock) await(fired <-chan struct{}) {
	done := c.parent.Done()
	for c.err == nil {
		select {
		case <-fired:
			c.err = errTimeout
		case <-done:
			c.err = c.parent.Err()
		}
	}
}

type fetcher struct {
	sync.Mutex
	tasks      []int
	wake, stop chan struct{}
}

func (f *fetcher) Stop() { close(f.stop) }

func (f *fetcher) Add(task int) {
	f.Lock()
	f.tasks = append(f.tasks, task)
	f.Unlock()
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// While there are tasks, the first case is ready too.
func (f *fetcher) run(work func()) {
	for {
		select {
		case <-f.wake:
			work()
		case <-f.stop:
			f.Lock()
			idle := f.tasks == nil
			f.Unlock()
			if idle {
				return
			}
		}
	}
}
