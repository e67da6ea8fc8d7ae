// Package part holds variables of which only one element or field escapes.
package part

type Holder struct{ Ref *int }

//go:noinline
func Element(n int) (h Holder) {
	var table [5]int // want `→ copy the element out of table`
	table[2] = n
	h.Ref = &table[2]
	return h
}

//go:noinline
func Chosen(i int) *int {
	table := [8]int{1, 2, 3, 4, 5, 6, 7, 8} // want `→ copy the element out of table`
	return &table[i%len(table)]
}

type Settings struct {
	URLPath string
	Limits  [12]int
}

//go:noinline
func Field(s Settings) *string { // want `→ copy the field URLPath out of s`
	return &s.URLPath
}

//go:noinline
func Either(low bool) *int {
	table := [6]int{1, 2, 3, 4, 5, 6} // want `→ copy the element out of table`
	if low {
		return &table[0]
	}
	return &table[5]
}
