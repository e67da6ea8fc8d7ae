// Package initializers exercises package-level variables, static and not.
package initializers

import "errors"

type config struct {
	name  string
	next  *config
	limit *int
	value any
}

func build(name string) *config { return &config{name: name} }

func twoStatements(name string) *config { c := &config{}; c.name = name; return c }

//go:noinline
func opaque(c *config, all ...int) *config { return &config{name: c.name} }

//go:noinline
func two() (int, *int) { return 0, nil }

var (
	count         = 3
	pointer       = &config{name: "a", next: &config{}}
	address       = &count
	slice         = []*config{{name: "b"}, pointer}
	array         = [...][]int{{1}, {2}}
	boxed     any = config{name: "c"}
	number        = any(1000)
	copied        = any(count)
	literal       = func(p *int) *int { x := *p; return &x }
	failure       = errors.New("failure")
	inlined       = build("d")
	argument      = build(joined)
	longer        = twoStatements("e")
	table         = map[string]*config{"f": {}}
	fresh         = new(int)
	made          = make([]int, 4)
	called        = opaque(&config{}, 1, 2)
	partly        = config{name: "g", limit: new(int), value: count + 1}
	joined        = pointer.name + "h"
	converted     = []byte("i")
	immediate     = func() *int { x := 1; return &x }()
	method        = failure.Error

	first, second     = two()
	_                 = &config{limit: new(int)}
	_             any = (*config)(nil)
)

func init() {
	x := 1
	address = &x
}

func init() { pointer = &config{} }
