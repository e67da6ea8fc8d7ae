package stringer

import (
	"fmt"
	"strconv"
)

func TypeVerb(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%T", &p)
	}
	return p
}

func GoSyntax(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%#v", &p)
	}
	return p
}

func Address(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%p", &p)
	}
	return p
}

func Indexed(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%[1]v %[1]T", &p)
	}
	return p
}

func Extra(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf("none", &p)
	}
	return p
}

func VariableFormat(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf(Warning, &p)
	}
	return p
}

func Spacing(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprint(1, &p)
	}
	return p
}

func Deferred(p Point, bad bool) Point { // want `used again`
	if bad {
		defer fmt.Printf("%v", &p)
	}
	return p
}

func (p *Point) move() int { p.X++; return p.X }

func LaterOperand(p Point, bad bool) Point { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v %d", &p, p.move())
	}
	return p
}

var kept []any

func keep(format string, args ...any) { Warning, kept = fmt.Sprintf(format, args...), args }

func Stored(p Point, bad bool) Point { // want `used again`
	if bad {
		keep("%v", &p)
	}
	return p
}

type counted struct {
	n    int
	next *int
}

func (v *counted) String() string { v.n++; return "" }

func Impure(p counted, bad bool) counted { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

type linked struct {
	n    int
	next *int
}

func (v *linked) String() string { return strconv.Itoa(*v.next) }

func Dereferences(p linked, bad bool) linked { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

type named struct {
	n    int
	next *int
}

func (v *named) String() string { return []string{"a"}[v.n] }

func Indexes(p named, bad bool) named { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

type ratio struct {
	n    int
	next *int
}

func (v *ratio) String() string { return strconv.Itoa(10 / v.n) }

func Divides(p ratio, bad bool) ratio { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

type failure struct {
	n    int
	next *int
}

func (v *failure) String() string { return "string" }
func (v *failure) Error() string  { return "error" }

func IsError(p failure, bad bool) failure { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

type custom struct {
	n    int
	next *int
}

func (v *custom) String() string { return "string" }

func (v *custom) Format(fmt.State, rune) {}

func IsFormatter(p custom, bad bool) custom { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

type leaky struct {
	n    int
	next *int
}

func (v *leaky) String() string { return fmt.Sprint(&v.n) }

func StringLeaks(p leaky, bad bool) leaky { // want `used again`
	if bad {
		Warning = fmt.Sprintf("%v", &p)
	}
	return p
}

func MayBeNil(x int) (int, error) {
	p := &Point{x, 1}
	if x == -1 {
		p = nil
	}
	if x < 0 {
		return 0, fmt.Errorf("%v", p)
	}
	return p.X, nil
}
