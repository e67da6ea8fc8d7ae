// Package slicestore holds variables whose address is stored in a slice.
package slicestore

type Slot struct{ N *int }

func Element(s []*int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	s[0] = &n
}

func Field(s []Slot) {
	n := 1 // want `n \(8 B\) moves to the heap`
	s[0].N = &n
}

func Append() int {
	n := 1 // want `n \(8 B\) moves to the heap`
	var s []*int
	s = append(s, &n)
	return len(s)
}

func Copy(s []*int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	copy(s, []*int{&n})
}

// Nothing below moves.

func Array() int {
	n := 1
	var a [2]*int
	a[0] = &n
	return *a[0]
}

func Literal() int {
	n := 1
	s := []*int{&n}
	return *s[0]
}

func Bytes(s []byte) []byte {
	pair := [2]byte{1, 2}
	return append(s, pair[:]...)
}
