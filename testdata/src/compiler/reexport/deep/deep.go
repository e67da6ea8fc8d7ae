// Package deep has a method that moves its variable unless it is inlined.
package deep

type T struct{}

func (T) New(n int) *int { return &n }
