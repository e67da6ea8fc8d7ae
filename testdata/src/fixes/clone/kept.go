package clone

import (
	"errors"
	"unsafe"
)

var Seen string

func AlsoKept(field []byte) error {
	word := string(field)
	if word == "" {
		return errors.New(word)
	}
	Seen = word
	return nil
}

// A long string would be allocated twice on a path that may be common.
func Conditional(field []byte, keep bool) int {
	word := string(field)
	if keep {
		Seen = word
	}
	return len(word)
}

func MadeOnErrorPath(field []byte, err error) error {
	if err != nil {
		word := string(field)
		if word != "" {
			return errors.New(word)
		}
	}
	return nil
}

func Unsafe(field []byte) (*byte, error) {
	word := string(field)
	if len(word) > 3 {
		return nil, errors.New(word)
	}
	println(unsafe.StringData(word))
	return nil, nil
}

func NeverFits(name string) (int, error) {
	key := "a prefix that is longer than the buffer on the stack: " + name
	if name == "" {
		return 0, errors.New(key)
	}
	return len(key), nil
}

var active string

func failover(host string) error { active = host; return nil }

func clearError(key string) { active = key }

func NamedLikeFailure(field []byte) error {
	host := string(field)
	if host == "" {
		return nil
	}
	return failover(host)
}

func Succeeds(field []byte) error {
	key := string(field)
	if key == "" {
		return nil
	}
	clearError(key)
	return nil
}

func Retries(field []byte, try func() error) {
	key := string(field)
	for range 100 {
		if err := try(); err != nil {
			active = key
		}
	}
}
