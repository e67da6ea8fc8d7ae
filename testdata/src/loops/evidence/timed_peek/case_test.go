package timedpeek

import (
	"net"
	"time"
)

func collect(c net.Conn, want int) {
	buf := make([]byte, 64)
	for got := 0; got < want; {
		c.SetReadDeadline(time.Now().Add(time.Second))
		if n, err := c.Read(buf); err == nil {
			got += n
		}
	}
}
