// Package app has findings that rest on facts of store and of the library.
package app

import (
	"fmt"
	"sync/atomic"

	"example.com/shop/store"
)

func Keep() {
	kept := 1
	store.Keep(&kept)
}

func Count() int {
	counted := 1
	store.Count(&counted)
	return counted
}

func Read(text string) bool {
	var scanned int
	_, err := fmt.Sscan(text, &scanned)
	return err == nil
}

func Accepted() *int {
	accepted := 1 //escape:ignore returned the caller keeps it
	return &accepted
}

func Wait(ready *atomic.Bool) {
	for !ready.Load() {
	}
}

func WaitForStore() {
	for !store.IsOpen() {
	}
}
