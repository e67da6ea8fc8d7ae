// Package global holds variables whose address is stored in a package-level variable.
package global

var (
	Last   *int
	Total  int
	Recent [4]*int
	Window []byte
	State  struct{ Current *int }
)

func Direct(n int) { // want `n \(8 B\) moves to the heap`
	Last = &n
}

func Field() {
	n := 1 // want `n \(8 B\) moves to the heap`
	State.Current = &n
}

func Element() {
	n := 1 // want `n \(8 B\) moves to the heap`
	Recent[2] = &n
}

func Sliced() {
	var data [32]byte // want `data \(32 B\) moves to the heap`
	Window = data[8:]
}

func OtherField() {
	n := 1 // want `n \(8 B\) moves to the heap`
	var pair struct{ kept, dropped *int }
	pair.dropped = &n
	Last = pair.kept
}

// Nothing below moves.

func Value(n int) {
	p := &n
	Total = *p
}

func Itself() { Last = &Total }

const tracing = false

func DeadBranch(n int) {
	if tracing {
		Last = &n
	}
}
