// Package reloadwatcher counts reload requests until it is told to quit.
package reloadwatcher

import "time"

func watch(reload <-chan string, quit <-chan struct{}) (reloads int) {
	for { // want "^select-default"
		select {
		case <-reload:
			reloads++
		case <-quit:
			return reloads
		default:
		}
	}
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	quit := make(chan struct{})
	time.AfterFunc(hold, func() { close(quit) })
	watch(make(chan string), quit)
}
