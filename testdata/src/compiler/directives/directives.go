// Package directives exercises functions without bodies and compiler directives.
package directives

import "unsafe"

func assembly(p *int, n int, s []byte)

//go:noescape
func promised(p *int, s []*int) *int

//go:noescape

// A blank line and a comment do not detach a directive.
func separated(p *int)

//go:linkname linked compiler/calls.read
func linked(p *int)

//go:uintptrescapes
func escaping(p uintptr, rest ...uintptr) {}

func address(p uintptr)

//go:nosplit
func nosplit(p *int) int { return *p }

//go:norace
func norace(p *int) int { return *p }

//go:nocheckptr
func nocheckptr(p *int) int { return *p }

// go:noinline is no directive when a space precedes it.
func spaced(p *int) int { return *p }

func hide(p unsafe.Pointer) unsafe.Pointer {
	x := uintptr(p)
	return unsafe.Pointer(x ^ 0)
}

var sink unsafe.Pointer

func use() int {
	a, b, c, d, e, f, g, h := 1, 2, 3, 4, 5, 6, 7, 8
	assembly(&a, 0, nil)
	promised(&b, []*int{&b})
	separated(&c)
	linked(&d)
	escaping(uintptr(unsafe.Pointer(&e)), uintptr(unsafe.Pointer(&f)))
	address(uintptr(unsafe.Pointer(&g)))
	sink = hide(unsafe.Pointer(&h))
	return nosplit(&h) + norace(&h) + nocheckptr(&h) + spaced(&h)
}
