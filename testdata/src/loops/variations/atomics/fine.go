package atomics

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

type node struct {
	next    *node
	link    atomic.Pointer[node]
	retired atomic.Bool
	mu      sync.Mutex
	dead    bool
}

func (n *node) kill() { n.dead = true }

func push(top *atomic.Pointer[node], n *node) {
	for {
		n.next = top.Load()
		if top.CompareAndSwap(n.next, n) {
			return
		}
	}
}

func pop(top *unsafe.Pointer) *node {
	for {
		n := (*node)(atomic.LoadPointer(top))
		if n == nil || atomic.CompareAndSwapPointer(top, unsafe.Pointer(n), unsafe.Pointer(n.next)) {
			return n
		}
	}
}

func reload(n *atomic.Int64) {
	for old := n.Load(); !n.CompareAndSwap(old, old*2); old = n.Load() {
	}
again:
	if old := n.Load(); !n.CompareAndSwap(old, old|4) {
		goto again
	}
}

func minimum(bits *atomic.Uint64, v float64) {
	for {
		old := math.Float64frombits(bits.Load())
		if old <= v || bits.CompareAndSwap(math.Float64bits(old), math.Float64bits(v)) {
			return
		}
	}
}

func initialise(p *atomic.Pointer[node]) *node {
	for {
		if n := p.Load(); n != nil {
			return n
		}
		if n := new(node); p.CompareAndSwap(nil, n) {
			return n
		}
	}
}

func copyOnWrite(v *atomic.Value) {
	for {
		old := v.Load().(*config)
		if v.CompareAndSwap(old, &config{!old.ready}) {
			return
		}
	}
}

type flag struct{ v atomic.Uint32 }

func number(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
func (f *flag) load() bool            { return f.v.Load() == 1 }
func (f *flag) cas(old, to bool) bool { return f.v.CompareAndSwap(number(old), number(to)) }

func (f *flag) toggle() {
	for {
		if old := f.load(); f.cas(old, !old) {
			return
		}
	}
}

func everyPhase(state *atomic.Int32) {
	for {
		switch phase(state.Load()) {
		case starting:
			if state.CompareAndSwap(int32(starting), int32(finished)) {
				return
			}
		case paused:
			runtime.Gosched()
		case finished:
			return
		}
	}
}

func everyPhaseByIf(state *atomic.Int32) {
	for {
		s := phase(state.Load())
		if s == finished {
			return
		}
		if s == paused {
			runtime.Gosched()
			continue
		}
		if state.CompareAndSwap(int32(starting), int32(finished)) {
			return
		}
	}
}

type bounded struct {
	cursor atomic.Uint64
	cells  []struct{ turn atomic.Uint64 }
}

func (q *bounded) offer() bool {
	pos := q.cursor.Load()
	for {
		cell := &q.cells[pos%8]
		switch lag := int64(cell.turn.Load()) - int64(pos); {
		case lag == 0:
			if q.cursor.CompareAndSwap(pos, pos+1) {
				return true
			}
		case lag < 0:
			return false
		default:
			pos = q.cursor.Load()
		}
	}
}

func (r *ring) size() uint64 {
	for {
		h := r.head.Load()
		t := r.tail.Load()
		if t-h > 8 {
			continue
		}
		return t - h
	}
}

func current(table *atomic.Pointer[node]) *node {
	for {
		n := table.Load()
		n.mu.Lock()
		if !n.dead {
			return n
		}
		n.mu.Unlock()
	}
}

func live(table *atomic.Pointer[node]) *node {
	for {
		if n := table.Load(); !n.retired.Load() {
			return n
		}
	}
}

func stable(v *atomic.Int64) int64 {
	last := int64(-1)
	for {
		now := v.Load()
		if now == last {
			return now
		}
		last = now
	}
}

func spinThenPark(word *atomic.Uint32, wake chan struct{}) {
	for i := 0; i < 100 && word.Load() != 0; i++ {
	}
	for tries := 40; tries > 0 && !word.CompareAndSwap(0, 1); tries-- {
	}
	for spins := 0; word.Load() != 0; {
		if spins++; spins > 100 {
			<-wake
		}
	}
	for start := time.Now(); word.Load() != 0; {
		if time.Since(start) > 20*time.Microsecond {
			<-wake
		}
	}
	for {
		for i := range 100 {
			if word.CompareAndSwap(0, 1) {
				return
			}
			if i > 10 {
				runtime.Gosched()
			}
		}
	}
}

func spinThenYield(word *atomic.Uint32) {
	for {
		for range 16 {
			if word.CompareAndSwap(0, 1) {
				return
			}
		}
		runtime.Gosched()
	}
}

type backoff struct{ n int }

func (b *backoff) wait() {
	if b.n++; b.n > 8 {
		runtime.Gosched()
	}
}

func backsOff(ready *atomic.Bool, pause time.Duration) {
	var b backoff
	for !ready.Load() {
		b.wait()
	}
	for d := time.Duration(0); !ready.Load(); d = min(2*d+1, time.Second) {
		time.Sleep(d)
	}
	for !ready.Load() {
		time.Sleep(pause)
	}
	for first := true; !ready.Load(); first = false {
		if !first {
			runtime.Gosched()
		}
	}
	for rounds := 1; !ready.Load(); rounds = min(rounds*2, 16) {
		for range rounds {
			runtime.Gosched()
		}
	}
	for !ready.Load() {
		fmt.Println("waiting")
	}
}

func guardedPause(ready *atomic.Bool, pause time.Duration) {
	if pause <= 0 {
		return
	}
	for !ready.Load() {
		if pause > 0 {
			time.Sleep(pause)
		}
	}
}

func defaultedPause(ready *atomic.Bool, pause time.Duration) {
	if pause <= 0 {
		pause = time.Millisecond
	}
	for !ready.Load() {
		time.Sleep(pause)
	}
}

func computes(stop *atomic.Bool, cells []float64, out *float64, n int) uint64 {
	x := uint64(1)
	for !stop.Load() {
		x ^= x << 13
	}
	for !stop.Load() {
		for i := range cells {
			cells[i] = 0
		}
	}
	for !stop.Load() {
		for range n {
			x = x*31 + 7
		}
	}
	for i := 0; !stop.Load(); i++ {
		cells[i%len(cells)]++
	}
	for !stop.Load() {
		*out = cells[0] * cells[1]
	}
	for a, b := 0, 1; !stop.Load(); a, b = b, a+b {
	}
	for i := 0; !stop.Load(); i++ {
		x += uint64(i)
	}
	return x
}

func ownProgress(left *atomic.Int32, dirty *atomic.Bool) {
	for left.Add(-1) > 0 {
	}
	for left.Load() > 0 {
		left.Add(-1)
	}
	for left.Load() < 10 {
		left.Store(left.Load() + 1)
	}
	for dirty.Load() {
		dirty.Store(false)
	}
	for dirty.Swap(false) {
	}
	for dirty.CompareAndSwap(true, false) {
	}
}

func inTurn(a, b *sync.Mutex) {
	for {
		a.Lock()
		if b.TryLock() {
			return
		}
		a.Unlock()
		b.Lock()
		if a.TryLock() {
			return
		}
		b.Unlock()
	}
}

func gate(busy *atomic.Bool, mu *sync.Mutex) {
	for busy.Load() {
		mu.Lock()
		mu.Unlock()
	}
}

func catchUpWithClock(next time.Time, period time.Duration) time.Time {
	for next.Before(time.Now()) {
		next = next.Add(period)
	}
	for time.Now().Before(next) {
		time.Sleep(time.Until(next))
	}
	return next
}

func everyType(v *atomic.Value) bool {
	for {
		switch v := v.Load().(type) {
		case bool:
			return v
		case chan struct{}:
			<-v
		}
	}
}

func published(n *node) (found *node) {
	for found == nil {
		if n.retired.Load() {
			found = n.next
		} else {
			n = n.link.Load()
		}
	}
	return found
}

type sketch struct {
	built  atomic.Bool
	counts []int
}

func (s *sketch) count() int {
	if !s.built.Load() {
		return 0
	}
	return s.counts[0]
}

func (s *sketch) add() {
	if s.built.Load() {
		s.counts[0]++
	}
}

func fill(s *sketch) {
	for s.count() < 5 {
		s.add()
	}
}
