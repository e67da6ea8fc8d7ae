// Package registry has callees that are never inlined, so that callers see only their tags.
package registry

var kept *int

//go:noinline
func Keep(p *int) { kept = p }

//go:noinline
func Forward(p *int) { Keep(p) }

//go:noinline
func KeepContent(p **int) { kept = *p }

//go:noinline
func KeepFirst(all ...*int) { kept = all[0] }

//go:noinline
func Read(p *int) int { return *p }
