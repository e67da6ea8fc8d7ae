package lib

var Kept any

type Buffer struct{ b []byte }

func (b *Buffer) Inlined(c byte) {
	b.b = append(b.b, c) //escape:ignore noalloc the buffer is reused
}

//go:noinline
func (b *Buffer) Called(c byte) {
	//escape:ignore noalloc the buffer is reused
	b.b = append(b.b, c)
}

//go:noinline
func (b *Buffer) Partly(c byte) {
	b.b = append(b.b, c) //escape:ignore noalloc the buffer is reused
	Kept = make(chan int)
}

//escape:ignore noalloc only at start-up
//go:noinline
func Whole() {
	Kept = new(int)
	Kept = make(chan int)
}

func Push[T any](s *[]T, v T) {
	*s = append(*s, v) //escape:ignore noalloc the stack is reused
}

//go:noinline
func Reasonless() {
	/* want `directive: //escape:ignore noalloc needs a reason` */ //escape:ignore noalloc
	Kept = new(int)
}

func Needless(n int) int {
	return n + 1 //escape:ignore noalloc nothing // want `directive: //escape:ignore noalloc has nothing to ignore`
}

//go:noinline
func Grow(n int) { grow(n) }

//go:noinline
func grow(n int) { Kept = make([]byte, n) }
