package input

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"sync/atomic"
	"time"
)

func accept(l net.Listener, serve func(net.Conn)) {
	for { // want "^sticky-error"
		conn, err := l.Accept()
		if err != nil {
			log.Printf("accept: %v", err)
			continue
		}
		go serve(conn)
	}
}

func decode(ctx context.Context, r io.Reader, out chan<- int) (bad int) {
	d := json.NewDecoder(r)
	for ctx.Err() == nil { // want "^sticky-error"
		var v int
		if d.Decode(&v) != nil {
			bad++
			continue
		}
		out <- v
	}
	return bad
}

func tail(r *bufio.Reader, out chan<- string) error {
	for { // want "^sticky-error"
		line, err := r.ReadString('\n')
		if errors.Is(err, io.EOF) {
			continue
		} else if err != nil {
			return err
		}
		out <- line
	}
}

func ignores(c net.Conn, buf []byte, use func([]byte)) {
	for { // want "^sticky-error"
		if n, _ := c.Read(buf); n > 0 {
			use(buf[:n])
		}
	}
}

func scans(s *bufio.Scanner, use func(string)) {
	for { // want "^sticky-error"
		if s.Scan() {
			use(s.Text())
		}
	}
}

func prompts() int {
	for { // want "^sticky-error"
		var n int
		if _, err := fmt.Fscan(os.Stdin, &n); err == nil {
			return n
		}
	}
}

func frame(r io.Reader) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	body := make([]byte, header[0])
	_, err := io.ReadFull(r, body)
	return body, err
}

func frames(r io.Reader, out chan<- []byte) {
	for { // want `^sticky-error: .*\(in frame\)`
		f, err := frame(r)
		if err != nil {
			continue
		}
		out <- f
	}
}

func next(ctx context.Context, in <-chan int) (int, error) {
	select {
	case v := <-in:
		return v, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func consumes(ctx context.Context, in <-chan int, use func(int)) {
	for { // want "^sticky-error"
		v, err := next(ctx, in)
		if err != nil {
			continue
		}
		use(v)
	}
}

func packets(c *net.UDPConn, buf []byte, use func(int)) {
	for { // want "^sticky-error"
		n, _, err := c.ReadFromUDP(buf)
		if err != nil {
			continue
		}
		use(n)
	}
}

func fine(ctx context.Context, l net.Listener, c net.Conn, rows *csv.Reader, closed *atomic.Bool, in chan int) {
	buf := make([]byte, 8)
	for {
		if _, err := rows.Read(); err == io.EOF {
			break
		}
	}
	for {
		if _, err := frame(c); errors.Is(err, io.EOF) {
			break
		}
	}
	for {
		if _, err := l.Accept(); errors.Is(err, net.ErrClosed) {
			break
		}
	}
	for {
		if _, err := l.Accept(); err != nil && closed.Load() {
			break
		}
	}
	for {
		if _, err := l.Accept(); err != nil {
			time.Sleep(time.Second)
		}
	}
	for failures := 0; failures < 3; {
		if _, err := c.Read(buf); err != nil {
			failures++
		}
	}
	for {
		_, err := c.Read(buf)
		if e, ok := err.(net.Error); !ok || !e.Timeout() {
			break
		}
	}
	for {
		if _, err := c.Read(buf); !errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
	}
	for {
		if _, err := next(ctx, in); err != nil && ctx.Err() != nil {
			break
		}
	}
	for {
		if _, err := next(ctx, in); errors.Is(err, context.Canceled) {
			break
		}
	}
	for buf[0] == 0 {
		io.ReadFull(rand.Reader, buf)
	}
	for {
		if n, _ := c.Read(buf); n == 0 {
			break
		}
	}
	for s := bufio.NewScanner(c); s.Scan(); {
	}
}

func eachSource(sources []io.Reader, buf []byte) {
	for len(sources) > 0 {
		if _, err := sources[0].Read(buf); err != nil {
			sources = sources[1:]
		}
	}
}
