// Package elementaddress returns the address of one element, which moves the whole array (returned).
package elementaddress

type Pick struct{ Value *int }

func Middle() (p Pick) {
	table := [5]int{2, 3, 5, 7, 11} // want `table \(40 B\) moves to the heap`
	p.Value = &table[2]
	return p
}
