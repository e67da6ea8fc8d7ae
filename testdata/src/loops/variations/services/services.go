// Package services holds loops in the settings where programs have them.
package services

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

type service struct {
	sync.Mutex
	ctx     context.Context
	done    chan bool
	events  chan event
	state   int32
	running bool
	Pending int
	hits    int
	buf     bytes.Buffer
	stats   struct{ idle, served int }
	err     error
	conn    net.Conn
}

type event struct {
	name string
	n    int
}

func newService(ctx context.Context) *service {
	s := &service{ctx: ctx}
	s.done = make(chan bool)
	s.events = make(chan event)
	return s
}

func (s *service) Stop()            { close(s.done) }
func (s *service) Finish()          { close(s.events) }
func (s *service) Done() chan bool  { return s.done }
func (s *service) status() int32    { return atomic.LoadInt32(&s.state) }
func (s *service) isUp() bool       { return s.status() == 2 }
func (s *service) fail(err error)   { s.err, s.running = err, false }
func (s *service) tryAcquire() bool { return atomic.CompareAndSwapInt32(&s.state, 0, 1) }

func (s *service) stopsTicker(work func()) {
	ticker := time.NewTicker(time.Second)
	for { // want "^done-ignored"
		select {
		case <-ticker.C:
			work()
		case <-s.ctx.Done():
			ticker.Stop()
			break
		}
	}
}

func (s *service) viaAccessor(tick <-chan time.Time) {
	for { // want "^done-ignored"
		select {
		case <-tick:
		case <-s.Done():
			continue
		}
	}
}

func (s *service) skipsEmpty(use func(event)) {
	for { // want "^closed-chan"
		select {
		case e := <-s.events:
			if e.name == "" {
				continue
			}
			use(e)
		case <-s.ctx.Done():
			return
		}
	}
}

func (s *service) countsIdle(in <-chan int) {
	for { // want "^select-default"
		select {
		case <-in:
			s.stats.served++
		case <-s.done:
			return
		default:
			s.stats.idle++
		}
	}
}

func (s *service) waits() error {
	for !s.isUp() { // want "^atomic-poll"
	}
	for !s.tryAcquire() { // want "^lock-spin"
	}
	for { // want "^state-poll"
		s.Lock()
		n := s.Pending
		s.Unlock()
		if n == 0 {
			break
		}
	}
	for { // want "^state-poll"
		s.Lock()
		n := s.buf.Len()
		s.Unlock()
		if n > 0 {
			break
		}
	}
	for { // want "^state-poll"
		if func() bool { s.Lock(); defer s.Unlock(); return s.running }() {
			break
		}
	}
	for { // want "^state-poll"
		s.Lock()
		copied := s.stats
		s.Unlock()
		if copied.served > 9 {
			break
		}
	}
	for { // want "^state-poll"
		if err := s.ctx.Err(); err != nil {
			return err
		}
	}
}

func (s *service) remembersError() {
	r := bufio.NewReader(s.conn)
	for s.status() != 3 { // want "^sticky-error"
		b, err := r.ReadByte()
		if err != nil {
			s.err = err
			fmt.Fprintln(os.Stderr, err)
			continue
		}
		s.buf.WriteByte(b)
	}
}

func shell(in io.Reader, run func(string)) {
	r := bufio.NewReader(in)
	for { // want "^sticky-error"
		line, _ := r.ReadString('\n')
		switch line = strings.TrimSpace(line); line {
		case "":
		case "quit":
			return
		default:
			run(line)
		}
	}
}

func signals() {
	c := make(chan os.Signal, 1)
	signal.Notify(c, os.Interrupt)
	for { // want "^select-default"
		select {
		case <-c:
			os.Exit(1)
		default:
		}
	}
}

func closedByLiteralParameter(quit chan struct{}) (n int) {
	results := make(chan int)
	go func(out chan<- int) { close(out) }(results)
	for { // want "^closed-chan"
		select {
		case <-results:
			n++
		case <-quit:
			return n
		}
	}
}

func bothOpen(a, b <-chan int) (sum int) {
	for aOpen, bOpen := true, true; aOpen || bOpen; { // want "^closed-chan"
		var v int
		select {
		case v, aOpen = <-a:
		case v, bOpen = <-b:
		}
		sum += v
	}
	return sum
}

func expired(deadline time.Time) bool { return !time.Now().Before(deadline) }

func pace(deadline time.Time) {
	for !expired(deadline) { // want "^clock-poll"
	}
	for time.Now().Unix() < deadline.Unix() { // want "^clock-poll"
	}
	for time.Since(deadline).Seconds() < 1.5 { // want "^clock-poll"
	}
}

func peterson(want *[2]atomic.Bool, turn *atomic.Int32, me int32) {
	want[me].Store(true)
	turn.Store(1 - me)
	for want[1-me].Load() && turn.Load() != me { // want "^atomic-poll"
	}
}

type waiter struct {
	next   atomic.Pointer[waiter]
	locked atomic.Bool
}

func queueLock(tail *atomic.Pointer[waiter], me *waiter) {
	if before := tail.Swap(me); before != nil {
		before.next.Store(me)
		for me.locked.Load() { // want "^atomic-poll"
		}
	}
}

func (s *service) stress(stop *atomic.Bool) {
	for !stop.Load() {
		s.Lock()
		s.hits++
		s.Unlock()
	}
}

func (s *service) stopsItself(r io.Reader, buf []byte) {
	for s.running {
		if _, err := r.Read(buf); err != nil {
			s.fail(err)
		}
	}
	for s.status() == 0 {
		select {
		case <-s.events:
		case <-s.ctx.Done():
			atomic.StoreInt32(&s.state, 1)
		}
	}
	var err error
	for err == nil {
		_, err = r.Read(buf)
	}
	for {
		_, err := r.Read(buf)
		switch {
		case err == nil:
		case errors.Is(err, io.EOF):
			return
		default:
			panic(err)
		}
	}
}

func exits(ctx context.Context, in <-chan int) {
	for {
		select {
		case <-in:
		case <-ctx.Done():
			os.Exit(0)
		}
	}
}

func gatedByFlag(a, b <-chan int) {
	aEnded, bEnded := false, false
	for !aEnded || !bEnded {
		var left, right <-chan int
		if !aEnded {
			left = a
		}
		if !bEnded {
			right = b
		}
		select {
		case _, ok := <-left:
			aEnded = !ok
		case _, ok := <-right:
			bEnded = !ok
		}
	}
}

func countsDown(sources []chan int) {
	for open := len(sources); open > 0; {
		for i, c := range sources {
			if c == nil {
				continue
			}
			if _, ok := <-c; !ok {
				sources[i] = nil
				open--
			}
		}
	}
}

func perItem(ctx context.Context, items []int, out chan<- int) {
	for _, item := range items {
		select {
		case out <- item:
		case <-ctx.Done():
		default:
		}
	}
	for len(items) > 0 {
		select {
		case <-ctx.Done():
		default:
		}
		items = items[1:]
	}
}

func probes(slots []atomic.Int32, i int) int {
	for !slots[i].CompareAndSwap(0, 1) {
		i = (i + 1) % len(slots)
	}
	return i
}

func claims(next *atomic.Int64, data []int) {
	for {
		i := next.Add(1) - 1
		if i >= int64(len(data)) {
			return
		}
		if data[i] == 0 {
			continue
		}
		data[i] *= 2
	}
}

func upsert(m *sync.Map, k string) any {
	for {
		if v, ok := m.Load(k); ok {
			return v
		}
		m.LoadOrStore(k, 1)
	}
}

func takeToken(tokens *atomic.Int32) bool {
	for {
		switch n := tokens.Load(); {
		case n <= 0:
			return false
		case tokens.CompareAndSwap(n, n-1):
			return true
		}
	}
}

func versioned(s *service, compute func(int) int) {
	for {
		s.Lock()
		seen := s.hits
		s.Unlock()
		s.Lock()
		if s.hits == seen {
			s.hits = compute(seen)
			s.Unlock()
			return
		}
		s.Unlock()
	}
}

func converges(ctx context.Context, x float64) float64 {
	for ctx.Err() == nil {
		x += 0.5
	}
	return x
}

func shrinks(ctx context.Context, text string, stack []int) {
	for ctx.Err() == nil && text != "" {
		text = strings.TrimPrefix(text, "a")
	}
	for ctx.Err() == nil && len(stack) > 0 {
		stack = stack[:len(stack)-1]
	}
}
