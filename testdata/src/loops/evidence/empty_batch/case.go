package emptybatch

import "sync"

type hub struct {
	mu      sync.Mutex
	pending []func()
}

func (h *hub) Loop() {
	for { // want "^state-poll"
		h.mu.Lock()
		batch := h.pending
		h.pending = nil
		h.mu.Unlock()
		for _, f := range batch {
			f()
		}
	}
}
