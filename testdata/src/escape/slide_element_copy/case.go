// Package elementcopy copies the element first, so that only the copy moves (returned).
package elementcopy

type Pick struct{ Value *int }

func Middle() (p Pick) {
	table := [5]int{2, 3, 5, 7, 11}
	value := table[2] // want `value \(8 B\) moves to the heap`
	p.Value = &value
	return p
}
