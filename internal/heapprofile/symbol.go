package heapprofile

import (
	"net/url"
	"strings"
)

// A Symbol is the linker's name for a function:
//
//	gopkg.in/yaml%2ev3.(*parser[...]).node.func1
type Symbol string

// Split returns the import path, which is "main" for a command, and the rest in
// the form F or T.M, followed by the numbers of closures.
func (s Symbol) Split() (pkg, name string) {
	text := string(s)
	// Type arguments may hold import paths too.
	if open, shut := strings.IndexByte(text, '['), strings.LastIndexByte(text, ']'); 0 <= open && open < shut && !strings.Contains(text, "[...]") {
		text = text[:open] + text[shut+1:]
	}
	last := strings.LastIndexByte(text, '/') + 1
	base, name, _ := strings.Cut(text[last:], ".")
	pkg = text[:last] + base
	if unescaped, err := url.PathUnescape(pkg); err == nil {
		pkg = unescaped
	}
	for _, noise := range []string{"[...]", "(*", ")"} {
		name = strings.ReplaceAll(name, noise, "")
	}
	return pkg, name
}

// Declared reports whether the function has a declaration of that name, unlike a
// closure, a wrapper or an initializer.
func (s Symbol) Declared() bool {
	_, name := s.Split()
	parts := strings.Split(name, ".")
	last := parts[len(parts)-1]
	if stem := strings.TrimRight(last, "0123456789"); len(parts) > 1 && stem != last {
		switch stem {
		case "", "func", "gowrap", "deferwrap":
			return false
		}
	}
	return len(parts) <= 2 && parts[0] != "init" && !strings.Contains(name, "-")
}

// Short returns the name with only the last element of the import path.
func (s Symbol) Short() string {
	pkg, name := s.Split()
	return pkg[strings.LastIndexByte(pkg, '/')+1:] + "." + name
}
