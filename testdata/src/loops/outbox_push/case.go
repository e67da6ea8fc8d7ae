// Package outboxpush puts a message in an outbox and reports how often it was full.
package outboxpush

import "time"

func push(outbox chan<- string, msg string) (full int) {
	for sent := false; !sent; { // want "^select-default"
		select {
		case outbox <- msg:
			sent = true
		default:
			full++
		}
	}
	return full
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	outbox := make(chan string, 1)
	outbox <- "first"
	time.AfterFunc(hold, func() { <-outbox })
	push(outbox, "second")
}
