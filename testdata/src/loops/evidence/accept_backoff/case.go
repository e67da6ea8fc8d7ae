package acceptbackoff

import (
	"net"
	"time"
)

type s struct {
	l    net.Listener
	quit chan struct{}
}

func (x *s) Stop() { close(x.quit); x.l.Close() }

func (x *s) Serve(h func(net.Conn)) {
	for {
		c, err := x.l.Accept()
		if err != nil {
			select {
			case <-x.quit:
				return
			case <-time.After(time.Second):
				continue
			}
		}
		go h(c)
	}
}
