package peekretry

import "bufio"

func wait(r *bufio.Reader) {
	for { // want "^sticky-error"
		if _, err := r.Peek(1); err == nil {
			return
		}
	}
}
