// Package toolarge holds variables that move because of their size alone.
package toolarge

func Array(i int) byte {
	var buffer [128<<10 + 1]byte // want `buffer \(131073 B\) moves to the heap`
	buffer[i] = 1
	return buffer[0]
}

type Frame struct {
	Header [8]byte
	Pixels [256 << 10]byte
}

func Struct(f *Frame) byte {
	snapshot := *f // want `snapshot \(262152 B\) moves to the heap`
	return snapshot.Header[0]
}

// Nothing below moves.

func AtLimit(i int) byte {
	var buffer [128 << 10]byte
	buffer[i] = 1
	return buffer[0]
}

func Parameter(f Frame) byte { return f.Header[0] }

func Pointer(f *Frame) byte {
	view := f
	return view.Header[0]
}
