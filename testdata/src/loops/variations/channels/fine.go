package channels

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

func merge(a, b <-chan int) (sum int) {
	for a != nil || b != nil {
		select {
		case v, ok := <-a:
			if !ok {
				a = nil
				break
			}
			sum += v
		case v, ok := <-b:
			if !ok {
				b = nil
				continue
			}
			sum += v
		}
	}
	return sum
}

func once(ctx context.Context, exit <-chan int) int {
	done := ctx.Done()
	for {
		select {
		case code := <-exit:
			return code
		case <-done:
			done = nil
		}
	}
}

func onceWithFlag(ctx context.Context, exit <-chan int) int {
	done, asked := ctx.Done(), false
	for {
		select {
		case code := <-exit:
			return code
		case <-done:
			if !asked {
				asked, done = true, nil
			}
		}
	}
}

func testsErr(ctx context.Context, tick <-chan time.Time) {
	for ctx.Err() == nil {
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
	for {
		select {
		case <-tick:
		case <-ctx.Done():
		}
		if context.Cause(ctx) != nil {
			break
		}
	}
	for running := true; running; {
		select {
		case <-tick:
		case <-ctx.Done():
			running = false
		}
	}
}

func testsChild(ctx context.Context, tick <-chan time.Time) {
	child, cancel := context.WithCancel(ctx)
	defer cancel()
	for child.Err() == nil {
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

func checksFirst(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		default:
		}
		sleep(ctx, time.Second)
	}
}

func attempts(ctx context.Context, reply <-chan int) {
	for {
		try, cancel := context.WithTimeout(ctx, time.Second)
		select {
		case <-reply:
			cancel()
			return
		case <-try.Done():
		}
		cancel()
	}
}

func dropOldest(out chan int, v int) {
	for {
		select {
		case out <- v:
			return
		default:
			select {
			case <-out:
			default:
			}
		}
	}
}

func fillAndDrain(c chan int, keep int) {
	for len(c) < cap(c) {
		select {
		case c <- 0:
		default:
		}
	}
	for len(c) > keep {
		select {
		case <-c:
		default:
		}
	}
	for len(c) > 0 {
		<-c
	}
	for more := true; more; {
		select {
		case <-c:
		default:
			more = false
		}
	}
}

func priorityThenBlock(high, low <-chan int) {
	for {
		select {
		case <-high:
			continue
		default:
		}
		select {
		case <-high:
		case <-low:
		}
	}
}

func boundedTries(out chan<- int) {
	for tries := 0; ; {
		select {
		case out <- 1:
			return
		default:
			if tries++; tries == 3 {
				return
			}
		}
	}
}

type broadcast struct {
	mu      sync.Mutex
	changed chan struct{}
	version int
}

func (b *broadcast) bump() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.version++
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *broadcast) await(version int) {
	for {
		b.mu.Lock()
		now, changed := b.version, b.changed
		b.mu.Unlock()
		if now >= version {
			return
		}
		<-changed
	}
}

type pool struct {
	closed   atomic.Bool
	wake     chan struct{}
	in, rest chan int
	quit     chan struct{}
	cancel   context.CancelFunc
	wg       sync.WaitGroup
}

func (p *pool) Close() {
	p.closed.Store(true)
	p.cancel()
	close(p.wake)
	close(p.quit)
	p.wg.Wait()
	close(p.in)
}

func (p *pool) loops(ctx context.Context) (sum int) {
	for !p.closed.Load() {
		<-p.wake
	}
	for !p.closed.Load() {
		select {
		case <-p.rest:
		case <-ctx.Done():
		}
	}
	for {
		select {
		case v := <-p.in:
			sum += v
		case <-p.quit:
			return sum
		}
	}
}

func closesAfter(quit <-chan struct{}) {
	own := make(chan int, 1)
	defer close(own)
	for {
		select {
		case <-own:
		case <-quit:
			return
		}
	}
}

func counted(in <-chan int, n int) (sum int) {
	for got := 0; got < n; {
		sum += <-in
		got++
	}
	return sum
}

func untilZero(in <-chan *int) {
	for {
		if <-in == nil {
			return
		}
	}
}

func closesThose() {
	a, b := make(chan int), make(chan *int)
	go counted(a, 3)
	go untilZero(b)
	close(a)
	close(b)
}

func signalledBySend(tick <-chan time.Time) {
	done := make(chan struct{})
	go func() { done <- struct{}{} }()
	for {
		select {
		case <-done:
		case <-tick:
		}
	}
}

func neverClosed() {
	in := make(chan int)
	go func() { in <- 1 }()
	for {
		if v, ok := <-in; ok && v == 1 {
			return
		}
	}
}

func searches(ctx context.Context, target uint64) uint64 {
	for nonce := uint64(0); ; nonce++ {
		select {
		case <-ctx.Done():
			return 0
		default:
			if nonce*2654435761%1000003 == target {
				return nonce
			}
		}
	}
}

func byMode(ctx context.Context, mode string, a, b func()) {
	for ctx.Err() == nil {
		switch mode {
		case "a":
			a()
		case "b":
			b()
		}
	}
}

type stage struct {
	requests, responses chan int
	input               <-chan int
}

func newStage(input <-chan int) *stage {
	s := &stage{make(chan int), make(chan int), input}
	go func() {
		for r := range s.requests {
			s.responses <- r
		}
		close(s.responses)
	}()
	return s
}

func (s *stage) shutdown() { close(s.requests) }

func (s *stage) run(use func(int)) {
	for {
		select {
		case _, ok := <-s.input:
			if !ok {
				s.shutdown()
				return
			}
		case r, ok := <-s.responses:
			if ok {
				use(r)
			}
		}
	}
}

type model struct{ cells []float64 }

func (m *model) step() {
	if m == nil || len(m.cells) < 2 {
		return
	}
	m.cells[0] += m.cells[1]
}

func simulates(ctx context.Context, m *model) {
	for ctx.Err() == nil {
		m.step()
	}
}
