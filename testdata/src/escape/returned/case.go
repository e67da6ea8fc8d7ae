// Package returned holds variables whose address is part of a result.
package returned

type Point struct{ X, Y int }

type Box struct{ P *Point }

func Local() *Point {
	p := Point{1, 2} // want `p \(16 B\) moves to the heap`
	return &p
}

func Field(p Point) *int { // want `p \(16 B\) moves to the heap`
	return &p.Y
}

func (p Point) Receiver() *Point { // want `p \(16 B\) moves to the heap`
	return &p
}

func Sliced() []byte {
	var buffer [12]byte // want `buffer \(12 B\) moves to the heap`
	return buffer[:4]
}

func InLiteral() Box {
	var p Point // want `p \(16 B\) moves to the heap`
	return Box{P: &p}
}

func Named() (n int, at *int) { // want `n \(8 B\) moves to the heap`
	at = &n
	return
}

//go:noinline
func same(p *int) *int { return p }

func ThroughCallee() *int {
	n := 1 // want `n \(8 B\) moves to the heap`
	return same(&n)
}

func Chain() **int {
	n := 1  // want `n \(8 B\) moves to the heap`
	p := &n // want `p \(8 B\) moves to the heap`
	return &p
}

// Nothing below moves.

func Value() Point {
	p := Point{1, 2}
	q := &p
	return *q
}

func CallersField(p *Point) *int { return &p.X }

func Dereferenced() int {
	n := 1
	return *same(&n)
}

func Copied() string {
	buffer := [2]byte{'o', 'k'}
	return string(buffer[:])
}

func AskedFor() *Point { return &Point{} }
