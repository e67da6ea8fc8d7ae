package part

import "sync"

func LaterWrite() *int {
	var table [5]int // want `because table is used again on line 8`
	p := &table[2]
	table[2] = 1
	return p
}

func SameStatement() (*int, *int) {
	var table [5]int // want `because table is used again`
	return &table[2], &table[2]
}

func Alias() *int {
	var table [5]int // want `→ copy the element to a variable of its own`
	all := table[:]
	p := &table[2]
	all[2] = 1
	return p
}

func Deferred() *int {
	var table [5]int // want `→ copy the element to a variable of its own`
	defer func() { table[2]++ }()
	return &table[2]
}

func Loop(refs []*int) {
	var table [5]int // want `because line \d+ may run more than once`
	for i := range refs {
		refs[i] = &table[0]
	}
}

func IndexFromCall(next func() int) *int {
	var table [5]int // want `→ copy the element to a variable of its own`
	return &table[next()]
}

func CallFirst(i int, log func() bool) (bool, *int) {
	var table [5]int // want `→ copy the element to a variable of its own`
	return log(), &table[i]
}

func Guarded(i int, keep func(*int) bool) bool {
	var table [5]int // want `table .* moves to the heap`
	return i < 5 && keep(&table[i])
}

func Lock() *sync.Mutex {
	var locks [4]sync.Mutex // want `because locks holds a lock`
	return &locks[1]
}

// The slice can be widened to the rest of the array.
func Sliced() []int {
	var table [5]int // want `→ return table itself`
	return table[2:3]
}

// The copy would be in the same size class.
func MostOfIt(v struct { // want `→ copy the field big to a variable of its own`
	big   [5]int
	small int
}) *[5]int {
	return &v.big
}
