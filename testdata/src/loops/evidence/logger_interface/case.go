package loggerinterface

import "net"

type Logger interface{ Errorf(string, ...any) }

type c struct {
	conn net.Conn
	log  Logger
}

func (x *c) run(out chan<- int) {
	b := make([]byte, 9)
	for { // want "^sticky-error"
		n, err := x.conn.Read(b)
		if err != nil {
			x.log.Errorf("read from %s: %v", x.conn.RemoteAddr(), err)
			continue
		}
		out <- n
	}
}
