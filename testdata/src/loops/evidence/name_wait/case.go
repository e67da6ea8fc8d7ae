package namewait

import (
	"slices"
	"sync"
)

type r struct {
	mu    sync.Mutex
	names []string
}

func (x *r) add(n string) { x.mu.Lock(); x.names = append(x.names, n); x.mu.Unlock() }

func (x *r) has(n string) bool { x.mu.Lock(); defer x.mu.Unlock(); return slices.Contains(x.names, n) }

func (x *r) wait(n string) {
	for !x.has(n) { // want "^state-poll"
	}
}
