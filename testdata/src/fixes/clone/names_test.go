package clone

var strings = []string{"on", "off"}

// A test file has nothing avoidable.
func mustBeShort(field []byte) {
	word := string(field)
	if len(word) > 9 {
		panic(word)
	}
}
