// Package mapstore holds variables whose address is stored in a map.
package mapstore

type Slot struct{ N *int }

func Value(m map[string]*int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	m["n"] = &n
}

func Key(m map[*int]bool) {
	n := 1 // want `n \(8 B\) moves to the heap`
	m[&n] = true
}

func Counted(m map[*int]int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	m[&n]++
}

func Literal() int {
	n := 1 // want `n \(8 B\) moves to the heap`
	m := map[int]*int{0: &n}
	return len(m)
}

func InStruct(m map[int]Slot, n int) { // want `n \(8 B\) moves to the heap`
	m[0] = Slot{N: &n}
}

// Nothing below moves.

func Lookup(m map[*int]bool) bool {
	n := 1
	return m[&n]
}

func Delete(m map[*int]bool) {
	n := 1
	delete(m, &n)
}

func Copy(m map[int]int) {
	n := 1
	p := &n
	m[0] = *p
}
