package toldtowait

import "sync"

type client struct {
	mu      sync.Mutex
	pending int
	changed chan struct{}
}

type attempt struct{ client *client }

func (c *client) add(n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending += n
}

func (c *client) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pending > 0
}

func (c *client) settle() {
	for c.busy() {
		<-c.changed
	}
}

func (c *client) start(a *attempt) {
	for a.client.busy() {
		c.settle()
	}
}
