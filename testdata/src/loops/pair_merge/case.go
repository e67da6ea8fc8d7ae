// Package pairmerge adds up the values of two producers.
package pairmerge

import "time"

func merge(left, right <-chan int) (sum int) {
	leftEnded, rightEnded := false, false
	for !leftEnded || !rightEnded { // want "^closed-chan"
		select {
		case v, open := <-left:
			if !open {
				leftEnded = true
				continue
			}
			sum += v
		case v, open := <-right:
			if !open {
				rightEnded = true
				continue
			}
			sum += v
		}
	}
	return sum
}

// Run exercises the package for about hold.
func Run(hold time.Duration) {
	left, right := make(chan int), make(chan int)
	close(left)
	time.AfterFunc(hold, func() { close(right) })
	merge(left, right)
}
