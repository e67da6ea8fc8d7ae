// Witness runs one waiter, and ends when another goroutine has had its turn.
package main

import (
	"context"
	"os"
	"sync/atomic"
)

var (
	ready atomic.Bool
	word  atomic.Int32
)

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	word.Store(1)
	os.Stdout.WriteString("waiting\n")
	go func() {
		ready.Store(true)
		word.Store(0)
		cancel()
		if os.Args[1] == "empty-loop" {
			os.Exit(0)
		}
	}()
	switch os.Args[1] {
	case "atomic-poll":
		for !ready.Load() { // want "atomic-poll"
		}
	case "lock-spin":
		for !word.CompareAndSwap(0, 1) { // want "lock-spin"
		}
	case "empty-loop":
		for { // want "empty-loop"
		}
	case "done-ignored":
		for { // want "done-ignored"
			select {
			case <-ctx.Done():
				break
			}
		}
	}
}
