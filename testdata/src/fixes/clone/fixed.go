// Package clone holds strings that only error paths keep. It does not import
// package strings yet, and its test file takes that name.
package clone

import "fmt"

type SyntaxError struct{ Word string }

func (e *SyntaxError) Error() string { return "bad word " + e.Word }

//go:noinline
func Switch(field []byte) (bool, error) {
	word := string(field) // want `^string\(field\) is allocated on every call, but only 2 error paths need that \(lines 18, 20\); .* → clone`
	switch word {
	case "on", "off":
		return word == "on", nil
	case "":
		return false, &SyntaxError{Word: word}
	}
	return false, fmt.Errorf("%d bytes, starting with %q", len(word), word[:1])
}

//go:noinline
func Lookup(table map[string]int, group, name string) int {
	key := group + "." + name // want `only a panic path needs that .* → clone`
	n, ok := table[key]
	if !ok {
		panic(key)
	}
	return n
}

//go:noinline
func Named(field []byte) (n int, err error) {
	word := string(field) // want `only an error path needs that .* → clone`
	if word == "maybe" {
		err = &SyntaxError{Word: word}
		return
	}
	return len(word), nil
}

//go:noinline
func Discards(field []byte, release func() error) (int, error) {
	word := string(field) // want `only an error path needs that .* → clone`
	if word == "maybe" {
		_ = release()
		return 0, &SyntaxError{Word: word}
	}
	return len(word), nil
}
