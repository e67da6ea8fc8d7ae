// Package base is reached by its importer's importer only through inlined bodies.
package base

var kept *int

type hidden struct {
	p    *int
	room [4]int
}

func (h *hidden) Use(p *int) { h.room[0] = *p }

type User interface{ Use(*int) }

func NewUser() User { return &hidden{} }

//go:noinline
func read(p *int) int { return *p }

//go:noinline
func keep(p *int) { kept = p }

func Read(p *int) int { return read(p) }

func Keep(p *int) { keep(p) }

func Hold(p *int) any { return hidden{p: p} }

func Counter() func() int {
	n := 0
	return func() int { n++; return n }
}

//go:noinline
func Pick[T any](a, b T) T { return b }

type Embedded struct{ N int }

func (e *Embedded) Address() *int { return &e.N }
