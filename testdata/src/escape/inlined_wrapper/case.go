// Package inlinedwrapper has a wrapper whose variable is reported as moved to the heap while its inlined copy stays on the stack.
package inlinedwrapper

// Digest is small enough to inline.
func Digest(text string) []byte {
	var state [24]byte // want `state \(24 B\) moves to the heap`
	return mix(&state, text)
}

//go:noinline
func mix(state *[24]byte, text string) []byte {
	for i := range len(text) {
		state[i%len(state)] ^= text[i]
	}
	return state[:]
}

// Bucket inlines Digest and does not allocate.
//
//go:noinline
func Bucket(text string) byte {
	return Digest(text)[3]
}
