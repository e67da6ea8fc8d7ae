// Package devirtualize exercises interface calls whose receiver's type is known.
package devirtualize

type user interface{ use(*int) }

type (
	quiet    struct{ n int }
	other    struct{ n int }
	byValue  struct{ a, b int }
	promoted struct{ *quiet }
	forwards struct{ user }
)

func (q *quiet) use(p *int)  { q.n = *p }
func (o *other) use(p *int)  { o.n = *p }
func (v byValue) use(p *int) { *p = v.a }

func single() {
	a, b, c, d := 1, 2, 3, 4
	var u user = &quiet{}
	u.use(&a)
	user(byValue{}).use(&b)
	user(promoted{&quiet{}}).use(&c)
	user(forwards{&quiet{}}).use(&d)
}

func branches(v bool) {
	a, b := 1, 2
	var same, mixed user
	if v {
		same, mixed = &quiet{}, &quiet{}
	} else {
		same = nil
		same, mixed = new(quiet), &other{}
	}
	same.use(&a)
	mixed.use(&b)
}

func excluded(parameter user) {
	a, b := 1, 2
	parameter = &quiet{}
	parameter.use(&a)
	var taken user = &quiet{}
	_ = &taken
	taken.use(&b)
}

func call(u user, p *int) { u.use(p) }

func build() user { return &quiet{} }

func buildEither(v bool) (user, error) {
	if v {
		return nil, nil
	}
	return &quiet{}, nil
}

//go:noinline
func concrete() (*quiet, bool) { return nil, false }

func afterInlining() {
	a, b, c, d := 1, 2, 3, 4
	call(&quiet{}, &a)
	build().use(&b)
	u, _ := buildEither(false)
	u.use(&c)
	var v user
	v, _ = concrete()
	v.use(&d)
}

func throughOtherInterfaces(all []*quiet) {
	a, b, c := 1, 2, 3
	var boxed any = &quiet{}
	boxed.(user).use(&a)
	switch u := boxed.(type) {
	case user:
		u.use(&b)
	}
	var each user
	for _, each = range all {
		each.use(&c)
	}
}

func assignedInClosure() {
	a := 1
	var u user = &quiet{}
	func() { defer println(); u = &other{} }()
	u.use(&a)
}
