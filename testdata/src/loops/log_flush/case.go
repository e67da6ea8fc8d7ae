// Package logflush returns once the writer has taken all pending lines.
package logflush

import "time"

func flush(pending chan string) {
	for len(pending) > 0 { // want "^state-poll"
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	pending := make(chan string, 4)
	pending <- "last line"
	time.AfterFunc(hold, func() { <-pending })
	flush(pending)
}
