package acceptuntilcancelled

import (
	"context"
	"net"
	"time"
)

func serve(ctx context.Context, l net.Listener) {
	for ctx.Err() == nil { // want "^sticky-error"
		c, err := l.Accept()
		if err != nil {
			continue
		}
		_ = c.Close()
	}
}

func Run(hold time.Duration) {
	l, _ := net.Listen("tcp", "127.0.0.1:0")
	_ = l.Close()
	ctx, cancel := context.WithTimeout(context.Background(), hold)
	defer cancel()
	serve(ctx, l)
}
