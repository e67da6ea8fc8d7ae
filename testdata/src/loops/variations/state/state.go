package state

import (
	"container/list"
	"context"
	"errors"
	"sync"
)

var errEmpty, errClosed = errors.New("empty"), errors.New("closed")

type store struct {
	mu      sync.RWMutex
	cond    *sync.Cond
	ready   bool
	status  string
	items   []int
	cells   []float64
	byName  map[string]*task
	waiting *list.List
	shared  sync.Map
}

type task struct{ done bool }

func (s *store) set(t *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ready, s.status, t.done = true, "up", true
	s.items = append(s.items, 1)
	s.byName["t"] = t
}

func (s *store) get() string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.status
}

func (s *store) pop() (int, error) {
	s.mu.Lock()
	defer func() { s.mu.Unlock() }()
	if s.status == "down" {
		return 0, errClosed
	}
	if len(s.items) == 0 {
		return 0, errEmpty
	}
	v := s.items[0]
	s.items = s.items[1:]
	return v, nil
}

func (s *store) busy(ctx context.Context, use func(int)) {
	for s.get() != "up" { // want `^state-poll: loop spins until s.status changes \(in store.get\)`
	}
	for { // want "^state-poll"
		s.mu.Lock()
		if s.ready {
			break
		}
		s.mu.Unlock()
	}
	for !s.ready { // want "^state-poll"
		s.mu.Unlock()
		s.mu.Lock()
	}
	s.mu.Unlock()
	for { // want "^state-poll"
		s.mu.RLock()
		_, ok := s.byName["t"]
		s.mu.RUnlock()
		if ok {
			break
		}
	}
	for { // want "^state-poll"
		if _, ok := s.shared.Load("k"); ok {
			break
		}
	}
	for { // want "^state-poll"
		s.cond.L.Lock()
		n := s.waiting.Len()
		s.cond.L.Unlock()
		if n > 0 {
			break
		}
	}
	for ctx.Err() == nil { // want "^state-poll: loop spins until s.items changes"
		v, err := s.pop()
		if errors.Is(err, errEmpty) {
			continue
		} else if err != nil {
			return
		}
		use(v)
	}
	for ctx.Err() == nil { // want "^state-poll"
		s.mu.Lock()
		batch := s.items
		s.items = nil
		s.mu.Unlock()
		for _, v := range batch {
			use(v)
		}
	}
}

func (s *store) fine(ctx context.Context) {
	for {
		if _, err := s.pop(); err != nil {
			break
		}
	}
	for ctx.Err() == nil {
		s.mu.Lock()
		for i := range s.cells {
			s.cells[i] /= 2
		}
		s.mu.Unlock()
	}
	for {
		s.mu.Lock()
		if s.ready {
			s.mu.Unlock()
			break
		}
		s.cond.Wait()
		s.mu.Unlock()
	}
	for {
		s.mu.RLock()
		ready := s.ready
		s.mu.RUnlock()
		if ready {
			break
		}
		s.mu.Lock()
		s.ready = true
		s.mu.Unlock()
	}
	for s.waiting.Len() > 0 {
		s.waiting.Remove(s.waiting.Front())
	}
}

var finished bool

type worker struct {
	stop    bool
	pending int
}

func (w *worker) stopped() bool { return w.stop }

func (w *worker) run(work func()) {
	for !w.stop { // want "^plain-flag"
		if w.pending > 0 {
			work()
		}
	}
}

func plain(w *worker, p *bool, slots []int, work func()) (spins int) {
	go w.run(work)
	var result *task
	go func() { result, w.stop = new(task), true }()
	for result == nil { // want "^plain-flag: loop spins until result changes"
		spins++
	}
	for !finished { // want "^plain-flag: loop spins until finished changes"
	}
	for !*p { // want "^plain-flag"
	}
	for slots[0] == 0 { // want "^plain-flag"
	}
	for !w.stopped() { // want "^plain-flag"
	}
	for n := w.pending; n != 0; n = w.pending { // want "^plain-flag"
	}
	for { // want "^plain-flag"
		if finished {
			work()
			return spins
		}
	}
}

type parser struct {
	tokens []int
	at     int
	eof    bool
	parent *parser
}

func (p *parser) next() {
	p.at++
	p.eof = p.at == len(p.tokens)
}

func (p *parser) sequential(other *parser, n *int, grid []int) {
	for !p.eof {
		if p.tokens[p.at] > 0 {
			p.next()
		} else if p.tokens[p.at] < 0 {
			return
		}
	}
	for p.parent != nil {
		p = p.parent
	}
	for p.parent != nil {
		p.parent = p.parent.parent
	}
	for p.at < 10 {
		other.at++
	}
	for *n < 10 {
		p.at++
	}
	for grid[0] != 0 {
		grid[0], grid[grid[0]] = grid[grid[0]], grid[0]
	}
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(grid); i++ {
			if grid[i-1] > grid[i] {
				grid[i-1], grid[i], changed = grid[i], grid[i-1], true
			}
		}
	}
	count := 0
	bump := func() { count++ }
	for count < 5 {
		bump()
	}
}
