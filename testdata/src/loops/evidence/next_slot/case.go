package nextslot

import (
	"sync"
	"time"
)

type limiter struct {
	mu   sync.Mutex
	next time.Time
}

func (l *limiter) allow() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); now.After(l.next) {
		l.next = now.Add(time.Second)
		return true
	}
	return false
}

func (l *limiter) Wait() {
	for !l.allow() { // want "^clock-poll"
	}
}
