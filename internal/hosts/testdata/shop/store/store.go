// Package store is the dependency.
package store

import "sync/atomic"

var (
	Last *int
	open atomic.Bool
)

func Keep(p *int) { Last = p }

func Count(p *int) { *p++ }

func Open() { open.Store(true) }

func IsOpen() bool { return open.Load() }

func Price() *int {
	price := 10
	return &price
}
