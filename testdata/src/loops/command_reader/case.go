// Package commandreader reads commands until one says quit.
package commandreader

import (
	"bufio"
	"io"
	"time"
)

func commands(src io.Reader) (count int) {
	in := bufio.NewReader(src)
	for { // want "^sticky-error"
		line, err := in.ReadString('\n')
		if err != nil {
			continue
		}
		if line == "quit\n" {
			return count
		}
		count++
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	r, w := io.Pipe()
	_ = w.Close()
	go commands(r)
	time.Sleep(hold)
}
