// Package pointerstore holds variables whose address is stored through a pointer.
package pointerstore

type Holder struct {
	N    *int
	Data []byte
}

func (h *Holder) Set(n int) { // want `n \(8 B\) moves to the heap`
	h.N = &n
}

func Indirect(out **int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	*out = &n
}

func ToLocal() int {
	n := 1 // want `n \(8 B\) moves to the heap`
	var p *int
	pp := &p
	*pp = &n
	return *p
}

func ArrayPointer(a *[2]*int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	a[1] = &n
}

func Sliced(h *Holder) {
	var data [16]byte // want `data \(16 B\) moves to the heap`
	h.Data = data[:]
}

// Nothing below moves.

func OwnField() int {
	n := 1
	var h Holder
	h.N = &n
	return *h.N
}

func InLiteral() int {
	n := 1
	h := &Holder{N: &n}
	return *h.N
}

func (h *Holder) advance() { h.Data = h.Data[1:] }

//go:noinline
func (h *Holder) Skip() { h.Data = h.Data[2:] }

func Resliced() int {
	var data [16]byte
	h := Holder{Data: data[:]}
	h.advance()
	h.Skip()
	return len(h.Data)
}
