package stack

var kept any

type point struct{ x, y int }

func newPoint() *point { return &point{} }

//go:noinline
func bigPoint() *point { return &point{} }

//go:noinline
func first(p []point) *point { return &p[0] }

//go:noinline
func size() (int, error) { kept = new(int); return 1, nil }

func Holds(points []point) int {
	//escape:stack
	var a [4]int
	b := make([]int, 8) //escape:stack
	p := newPoint()     //escape:stack
	q := first(points)  //escape:stack
	n, _ := size()      //escape:stack
	//escape:stack
	f := func() *point { return &point{} }
	kept = f()
	return a[0] + b[0] + p.x + q.x + n
}

func Broken(n int) {
	//escape:stack
	x := 1 // want `stack: the statement is marked //escape:stack, but x \(8 B\) moves to the heap: its address is stored in the global variable kept` `global: x`
	kept = &x
	//escape:stack
	var empty struct{} // want `stack: .* empty \(0 B\) moves` `global: empty`
	kept = &empty
	//escape:stack
	b := make([]byte, n) // want `but make\(\[\]byte, n\) allocates if it is over 32 B`
	//escape:stack
	p := newPoint() // want `but it calls newPoint, where &point\{\} allocates 16 B`
	kept = p
	//escape:stack
	q := bigPoint() // want `but it calls bigPoint, where &point\{\} allocates 16 B`
	//escape:stack
	for range 2 {
		kept = &point{len(b), q.x} // want `but &point\{...\} allocates 16 B`
	}
	//escape:stack
	c := make(chan int) // want `but make\(chan int\) allocates`
	close(c)
}

//go:noinline
func numbered() (int, *point) { return 1, new(point) }

func SecondResult() int {
	//escape:stack
	_, p := numbered() // want `but it calls numbered, where new\(point\) allocates`
	return p.x
}

func Generic[T any](v T) {
	//escape:stack
	p := new(T) // want `but in Generic\[int\], new\(int\) allocates 8 B`
	kept = p
}

func Misplaced(p *int) {
	//escape:stack // want `directive: .* the statement declares and creates nothing`
	*p++
}

//escape:stack // want `directive: .* never on a stack`
var global point
