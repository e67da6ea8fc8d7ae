// Package builtins exercises strings, slices, maps, size limits and unsafe.
package builtins

import (
	"reflect"
	"unsafe"
)

var (
	sink  *int
	text  string
	bytes []byte
)

func concatenation(a, b string) int {
	text = a + "/" + (b + a)
	local := a + b
	text += a
	local += b + "x"
	text = "a" + "b"
	text = a + ("b" + "c")
	return len(local)
}

type name string

func conversions(s string, b []byte, r []rune, c rune) int {
	bytes, text = []byte(s), string(b)
	text = string(r)
	text = string(c)
	text = string(name(s))
	text = string(rune(65))
	written := []byte(s)
	written[0] = 1
	for range []byte(s) {
	}
	if string(b) == s {
		return len([]rune(s))
	}
	return len([]byte("constant")) + len(string(b[0]))
}

func arrays(s []*int) (*[1]*int, [1]*int) { return (*[1]*int)(s), [1]*int(s) }

func appends(ints []int, pointers, more []*int, p *int) ([]int, int) {
	pointers = append(pointers, p)
	pointers = append(pointers, more...)
	bytes = append(bytes, text...)
	var local []int
	for i := range 4 {
		local = append(local, i)
	}
	_ = append(ints)
	return append(ints, 1), len(local) + len(append([]int(nil), make([]int, 3)...))
}

func copies(to, from []*int, a, b []byte, s string) {
	copy(to, from)
	copy(a, b)
	copy(a, s)
	clear(to)
}

func makes(n int) int {
	a, b, c := make([]int, n), make([]int, 0, 8), make([]int, n, 8)
	m, sized, ch := make(map[int]int), make(map[int]int, n), make(chan *int, n)
	bytes = make([]byte, n)
	return len(a) + len(b) + len(c) + len(m) + len(sized) + len(ch)
}

func limits(i int) int {
	var at [128 << 10]byte
	var over [128<<10 + 1]byte
	a, b := new([64 << 10]byte), new([64<<10 + 1]byte)
	c, d := make([]int64, 8192), make([]int64, 0, 8193)
	e, f := &[64 << 10]byte{}, &[64<<10 + 1]byte{}
	g, h := make([]struct{}, 4), []byte{1 << 17: 1}
	return int(at[i]+over[i]+a[i]+b[i]+e[i]+f[i]+h[i]) + len(c) + len(d) + len(g)
}

func largeParameter(p [200 << 10]byte) (r [200 << 10]byte) {
	var boxed any = p
	_ = boxed
	return p
}

func sized(n int) int { return len(make([]byte, n)) }

func foldedSizes() int {
	n := 65537
	changed := 65537
	changed++
	return len(make([]byte, n)) + len(make([]byte, changed)) + sized(65537) + sized(8)
}

type buffer struct {
	data, spare []byte
	s           string
	array       [4]byte
	rows        [2]*int
}

func (b *buffer) reslice()            { b.data = b.data[1:]; b.s = b.s[1:] }
func (b *buffer) otherField()         { b.data = b.spare }
func (b *buffer) viaTemporary()       { rest := b.data[1:]; b.data = rest }
func (b *buffer) ownArray()           { b.data = b.array[:] }
func (b *buffer) indexes(i, j int)    { b.rows[i] = b.rows[j+1] }
func (b *buffer) callsInIndex()       { b.rows[0] = b.rows[next()] }
func (b *buffer) fromOther(c *buffer) { b.data = c.data[1:] }

//go:noinline
func next() int { return 0 }

func maps(m map[*int]*int, k, v, probe *int) *int {
	m[k] = v
	delete(m, probe)
	_ = map[string][]int{"a": {1}}
	_ = []*buffer{{}, {s: "x"}}
	return m[probe]
}

func others(a, b string, p *int, c chan int) string {
	println(p)
	close(c)
	_ = recover()
	return min(a, b)
}

func roundTrip(p, q *int) {
	sink = (*int)(unsafe.Pointer(uintptr(unsafe.Pointer(p)) + 8))
	hidden := uintptr(unsafe.Pointer(q))
	sink = (*int)(unsafe.Pointer(hidden))
}

func arithmetic(p, q *int) unsafe.Pointer {
	return unsafe.Pointer(uintptr(unsafe.Pointer(p))&^7 + 1<<uintptr(unsafe.Pointer(q)))
}

func unsafeBuiltins(p *int, b *byte, s []int, t string) (unsafe.Pointer, []int, string, *int, *byte) {
	return unsafe.Add(unsafe.Pointer(p), 1), unsafe.Slice(p, 1), unsafe.String(b, 1), unsafe.SliceData(s), unsafe.StringData(t)
}

func header(p *byte, from string) (s string, data unsafe.Pointer) {
	(*reflect.StringHeader)(unsafe.Pointer(&s)).Data = uintptr(unsafe.Pointer(p))
	return s, unsafe.Pointer((*reflect.StringHeader)(unsafe.Pointer(&from)).Data)
}

func newOfValue(n int, p *int) int {
	sink = new(n + 1)
	sink = *new(p)
	return *new(n)
}

func throughReflect(n, m int) any { return reflect.TypeOf(&n).Kind() == reflect.ValueOf(&m).Kind() }

func longRunes(i int) rune { return []rune("ééééééééééééééééééééééééééééééééééééééé")[i] }
