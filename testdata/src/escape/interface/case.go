// Package iface holds variables that escape through an interface.
package iface

type Writer interface{ Write([]byte) }

type Merger interface{ Merge(Merger) }

type Counter struct{ N int }

func (c *Counter) Write(data []byte) { c.N += len(data) }

func (c *Counter) Merge(Merger) {}

func Argument(w Writer) {
	pair := [2]byte{1, 2} // want `pair \(2 B\) moves to the heap`
	w.Write(pair[:])
}

func Receiver(w Writer) {
	var counter Counter // want `counter \(8 B\) moves to the heap`
	if w == nil {
		w = &counter
	}
	w.Write(nil)
}

func Boxed(m Merger) {
	var counter Counter // want `counter \(8 B\) moves to the heap`
	m.Merge(&counter)
}

// Nothing below moves.

func Concrete(c *Counter) {
	pair := [2]byte{1, 2}
	c.Write(pair[:])
}

func Devirtualized() int {
	var counter Counter
	var w Writer = &counter
	pair := [2]byte{1, 2}
	w.Write(pair[:])
	return counter.N
}

func Asserted() int {
	n := 1
	var boxed any = &n
	return *boxed.(*int)
}
