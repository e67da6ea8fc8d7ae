package driver

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// maxParsedAhead bounds the source, in bytes, that is parsed before its turn.
// Its syntax takes about ten times as much.
const maxParsedAhead = 8 << 20

// A task is a node's place in the schedule.
type task struct {
	*node
	importers []*task
	// priority is the size of the heaviest chain of importers that starts here.
	// That chain bounds the run's time, so it goes first.
	priority    int
	waitingFor  int // imports not yet published
	readers     int // importers not yet finished
	started     bool
	parsedAhead bool
}

// A scheduler hands packages to one worker per processor, which also bounds how
// many are in memory.
type scheduler struct {
	*run
	tasks map[*node]*task

	mu          sync.Mutex
	wake        *sync.Cond
	ready       []*task // by rising priority
	upcoming    []*task // candidates for parsing ahead, by falling priority
	parsedAhead int     // bytes
	started     int
	done        int
	analysed    int
}

func byPriority(a, b *task) int { return cmp.Compare(a.priority, b.priority) }

func (r *run) schedule(ctx context.Context, nodes []*node) error {
	s := &scheduler{run: r, tasks: map[*node]*task{}}
	s.wake = sync.NewCond(&s.mu)
	for _, n := range nodes {
		t := &task{node: n, waitingFor: len(n.imports)}
		s.tasks[n] = t
		for _, imported := range n.imports {
			s.tasks[imported].importers = append(s.tasks[imported].importers, t)
		}
	}
	for _, n := range slices.Backward(nodes) {
		t := s.tasks[n]
		for _, importer := range t.importers {
			t.priority = max(t.priority, importer.priority)
		}
		t.priority += n.size
		t.readers = len(t.importers)
		if t.waitingFor == 0 {
			s.enqueue(t)
		} else if len(n.errors) == 0 {
			s.upcoming = append(s.upcoming, t)
		}
	}
	slices.SortFunc(s.upcoming, func(a, b *task) int { return byPriority(b, a) })

	group, ctx := errgroup.WithContext(ctx)
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.wake.Broadcast()
	})()
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error { return s.work(ctx) })
	}
	return group.Wait()
}

func (s *scheduler) work(ctx context.Context) error {
	for {
		t, parseOnly := s.next(ctx)
		switch {
		case t == nil:
			return nil
		case parseOnly:
			t.parseOnce.Do(func() { t.parsed = s.parse(ctx, t.node) })
			continue
		}
		publish := sync.OnceFunc(func() { s.publish(t) })
		if err := s.process(ctx, t.node, publish); err != nil {
			return err
		}
		publish()
		s.finish(t)
	}
}

// next waits for something to do, and returns nil when nothing is left.
func (s *scheduler) next(ctx context.Context) (t *task, parseOnly bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ctx.Err() == nil && s.started < len(s.tasks) {
		if last := len(s.ready) - 1; last >= 0 {
			t, s.ready = s.ready[last], s.ready[:last]
			t.started = true
			if t.parsedAhead {
				s.parsedAhead -= t.size
			}
			s.started++
			s.wake.Broadcast()
			return t, false
		}
		if t := s.nextToParse(); t != nil {
			return t, true
		}
		s.wake.Wait()
	}
	return nil, false
}

// nextToParse finds work for a worker that would idle, as while all wait for
// the runtime package. That pays only if the cache has mostly been missing.
func (s *scheduler) nextToParse() *task {
	for len(s.upcoming) > 0 && 2*s.analysed > s.done && s.parsedAhead < maxParsedAhead {
		t := s.upcoming[0]
		s.upcoming = s.upcoming[1:]
		if !t.started {
			t.parsedAhead = true
			s.parsedAhead += t.size
			return t
		}
	}
	return nil
}

func (s *scheduler) enqueue(t *task) {
	at, _ := slices.BinarySearchFunc(s.ready, t, byPriority)
	s.ready = slices.Insert(s.ready, at, t)
}

func (s *scheduler) publish(t *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, importer := range t.importers {
		if importer.waitingFor--; importer.waitingFor == 0 {
			s.enqueue(importer)
		}
	}
	s.wake.Broadcast()
}

func (s *scheduler) finish(t *task) {
	t.dropSyntax()
	for _, unread := range s.count(t) {
		if unread.summary != nil {
			unread.summary.release()
		}
	}
}

// count records that t is done, and returns the packages left without readers.
func (s *scheduler) count(t *task) (unread []*task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done++
	if t.analysed.Load() {
		s.analysed++
	}
	if s.config.Progress != nil {
		s.config.Progress(s.done, len(s.tasks))
	}
	if len(t.importers) == 0 {
		unread = append(unread, t)
	}
	for _, n := range t.imports {
		imported := s.tasks[n]
		if imported.readers--; imported.readers == 0 {
			unread = append(unread, imported)
		}
	}
	return unread
}
