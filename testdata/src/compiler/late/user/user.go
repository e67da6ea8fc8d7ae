// Package user passes addresses to instances that are made early and late.
package user

import "compiler/late/cache"

func Use(o *cache.Owner) int {
	cache.InClosure()
	moves, stays := 1, 2
	return cache.Shared(&moves) + o.Own(&stays)
}
