//go:build go1.21

// Package old has loop variables that all iterations share.
package old

import "fmt"

func Shared(values []int) (negative []*int) {
	for _, v := range values { // want `because .*`
		if v < 0 {
			negative = append(negative, &v)
		}
	}
	return negative
}

func SharedByOne(values []int) (last *int) {
	for i, v := range values { // want `because .*`
		if i == 0 {
			last = &v
		}
	}
	return last
}

func Printed(values []int) {
	for _, v := range values { // want `v .* moves to the heap[^→]* → [^p]`
		fmt.Println(&v)
	}
}
