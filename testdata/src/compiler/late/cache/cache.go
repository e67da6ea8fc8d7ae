// Package cache calls a generic method from bodies that importers inline.
package cache

type Cache[K comparable] struct{ last K }

//go:noinline
func (c *Cache[K]) Do(key K, p *int) int { return *p }

var shared Cache[string]

// Shared's importers first meet Cache[string] while they inline it.
func Shared(p *int) int { return shared.Do("", p) }

type Owner struct{ own Cache[int] }

// Own's importers have met Cache[int] as a field of Owner.
func (o *Owner) Own(p *int) int { return o.own.Do(0, p) }

func nothing[T any](T) {}

// InClosure's importers price the closure after they have met nothing[int].
func InClosure() { func() { nothing(0) }() }
