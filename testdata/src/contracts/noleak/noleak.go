package noleak

var kept any

type node struct{ next *node }

//escape:noleak n, count
func (n *node) Holds(count int) *node { return n.next }

//escape:noleak a b c
func Broken(
	a *node, // want `noleak: a of Broken is marked //escape:noleak, but it leaks to the heap: it is stored in the global variable kept`
	b *node, // want `b of Broken is marked //escape:noleak, but a pointer that is read through it leaks to the heap: it is passed to keep`
	c *node, // want `c of Broken .* as c itself moves there` `global: c`
	d *node,
) {
	kept = a
	keep(b.next)
	kept = &c
	kept = d
}

//go:noinline
func keep(n *node) { kept = n }

//escape:noleak v
func Generic[T any](v T) { kept = v } // want `v of Generic\[\*\w+\] is marked`

func Literal(count int) {
	//escape:noleak n
	f := func(n *node) { count++; keep(n) } // want `n of the func literal is marked`
	f(nil)
	//escape:noleak n
	g := func(n *node) { count++; n.next = nil }
	g(&node{})
}

//escape:noleak nod // want `directive: //escape:noleak names nod, which is not a parameter; the function has n`
func Misnamed(n *node) {}

//escape:noleak r // want `directive: .* has no named parameters`
func Result() (r *node) { return nil }
