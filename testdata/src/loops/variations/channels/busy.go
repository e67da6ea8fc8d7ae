package channels

import (
	"context"
	"log"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

type server struct {
	jobs chan func()
	quit chan struct{}
	sum  int
}

func (s *server) Stop() { close(s.quit) }

func (s *server) serve() {
	for { // want `^done-ignored: loop spins once s.quit is closed`
		select {
		case job := <-s.jobs:
			job()
		case <-s.quit:
		}
	}
}

func (s *server) stopping() bool {
	select {
	case <-s.quit:
		return true
	default:
		return false
	}
}

func (s *server) await() {
	for !s.stopping() { // want `^select-default: .*\(in server.stopping\)`
	}
}

func hoisted(ctx context.Context, jobs chan func()) {
	done := ctx.Done()
	for { // want "^done-ignored"
		select {
		case job := <-jobs:
			job()
		case <-done:
			log.Println("stopping")
		}
	}
}

func Exported(stop <-chan struct{}, tick <-chan time.Time, work func()) {
	for { // want "^done-ignored"
		select {
		case <-tick:
			work()
		case <-stop:
			break
		}
	}
}

func draining(ctx context.Context, results <-chan int, left int) {
	cancelled := false
	for left > 0 { // want "^done-ignored"
		select {
		case <-results:
			left--
		case <-ctx.Done():
			cancelled = true
		}
	}
	_ = cancelled
}

func waitsForZero(ctx context.Context, active *atomic.Int32, jobs chan func()) {
	for { // want "^done-ignored"
		select {
		case job := <-jobs:
			job()
		case <-ctx.Done():
			if active.Load() == 0 {
				return
			}
		}
	}
}

func withDefault(ctx context.Context, work func()) {
	for { // want "^done-ignored"
		select {
		case <-ctx.Done():
			break
		default:
			work()
		}
	}
}

func bare(ctx context.Context) {
	for { // want "^done-ignored"
		<-ctx.Done()
	}
}

func breaksSelect(in <-chan int, quit <-chan struct{}) (sum int) {
	for { // want "^closed-chan"
		select {
		case v, ok := <-in:
			if !ok {
				break
			}
			sum += v
		case <-quit:
			return sum
		}
	}
}

func plainReceive(in <-chan string, use func(string)) {
	for { // want "^closed-chan"
		if v, ok := <-in; ok {
			use(v)
		}
	}
}

func rangesAgain(in <-chan string, use func(string)) {
	for { // want "^closed-chan"
		for v := range in {
			use(v)
		}
	}
}

func neverTested(ctx context.Context) (sum int) {
	in := make(chan int)
	go func() {
		defer close(in)
		in <- 1
	}()
	for { // want `^closed-chan: loop spins once in is closed`
		select {
		case v := <-in:
			sum += v
		case <-ctx.Done():
			return sum
		}
	}
}

func skipsNil(errs <-chan error, done <-chan struct{}) error {
	for { // want "^closed-chan"
		select {
		case err := <-errs:
			if err != nil {
				return err
			}
		case <-done:
			return nil
		}
	}
}

func collect(wg *sync.WaitGroup, done chan struct{}) error {
	errs := make(chan error)
	go func() {
		wg.Wait()
		close(errs)
	}()
	return skipsNil(errs, done)
}

func lastValue(updates <-chan string, quit <-chan struct{}) (last string) {
	for { // want "^closed-chan"
		select {
		case last = <-updates:
		case <-quit:
			return last
		}
	}
}

func closesEarly(hold time.Duration) {
	updates, quit := make(chan string), make(chan struct{})
	close(updates)
	time.AfterFunc(hold, func() { close(quit) })
	lastValue(updates, quit)
}

func nilsOnlyOne(a, b <-chan int, use func(int)) {
	for a != nil || b != nil { // want "^closed-chan: loop spins once b is"
		select {
		case v, ok := <-a:
			if !ok {
				a = nil
				continue
			}
			use(v)
		case v, ok := <-b:
			if ok {
				use(v)
			}
		}
	}
}

func timerNeverFires(in <-chan int) int {
	for { // want "^select-default"
		select {
		case v := <-in:
			return v
		case <-time.After(time.Second):
			return 0
		default:
		}
	}
}

func priority(high, low <-chan func()) {
	for { // want "^select-default"
		select {
		case job := <-high:
			job()
		default:
			select {
			case job := <-low:
				job()
			default:
			}
		}
	}
}

func scan(inputs []chan int) int {
	for { // want "^select-default"
		for _, in := range inputs {
			select {
			case v := <-in:
				return v
			default:
			}
		}
	}
}

func stepsBack(out chan<- int, n int) {
	for i := 0; i < n; i++ { // want "^select-default"
		select {
		case out <- i:
		default:
			i--
		}
	}
}

func gather(in <-chan int, n int) (all []int) {
	for len(all) < n { // want "^select-default"
		select {
		case v := <-in:
			all = append(all, v)
		default:
		}
	}
	return all
}

func drainBreak(in <-chan os.Signal) {
	for { // want "^select-default"
		select {
		case <-in:
		default:
			break
		}
	}
}

func tryReceive[T any](in <-chan T) (v T, ok bool) {
	select {
	case v = <-in:
		return v, true
	default:
		return v, false
	}
}

func receive[T any](in <-chan T) T {
	for { // want "^select-default"
		if v, ok := tryReceive(in); ok {
			return v
		}
	}
}

func full(out chan int) {
	for len(out) == cap(out) { // want "^state-poll"
	}
	for { // want "^state-poll"
		for len(out) > 0 {
			<-out
		}
	}
}

func total(ctx context.Context, in, extra <-chan int) (sum int) {
	for { // want "^closed-chan"
		select {
		case v := <-in:
			sum += v
		case v := <-extra:
			sum -= v
		case <-ctx.Done():
			return sum
		}
	}
}

func closesBeforeTheLoop(hold time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), hold)
	defer cancel()
	in, extra := make(chan int), make(chan int, 1)
	extra <- 1
	close(in)
	total(ctx, in, extra)
}

type tracker struct{ active atomic.Int32 }

func (t *tracker) finish(ctx context.Context, jobs chan func()) {
	for { // want "^done-ignored"
		select {
		case job := <-jobs:
			job()
		case <-ctx.Done():
			if t.active.Load() == 0 {
				return
			}
		}
	}
}

func (t *tracker) abort(cancel context.CancelFunc) {
	t.active.Add(1)
	cancel()
}
