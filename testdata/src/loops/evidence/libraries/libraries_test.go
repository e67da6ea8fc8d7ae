package libraries

import "testing"

// The test does not close the channel, whatever its package may do.
func TestFirst(t *testing.T) {
	s := &subscription{messages: make(chan int)}
	for <-s.messages != 1 {
	}
}
