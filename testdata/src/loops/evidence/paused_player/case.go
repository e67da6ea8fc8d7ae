package pausedplayer

import "sync"

type player struct {
	mu     sync.Mutex
	paused bool
	stop   chan struct{}
}

func (p *player) isPaused() bool { p.mu.Lock(); defer p.mu.Unlock(); return p.paused }

func (p *player) Pause() { p.mu.Lock(); p.paused = true; p.mu.Unlock() }

func (p *player) Loop(frame func()) {
	for { // want "^select-default"
		select {
		case <-p.stop:
			return
		default:
			if p.isPaused() {
				continue
			}
			frame()
		}
	}
}
