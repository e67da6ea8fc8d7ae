// Package stringer holds values that escape only because a cold path formats them.
package stringer

import (
	"fmt"
	"strconv"
	"strings"
)

type Point struct{ X, Y int }

func (p *Point) String() string { return "(" + strconv.Itoa(p.X) + "," + strconv.Itoa(p.Y) + ")" }

var Warning string

//go:noinline
func Clamp(p Point) int { // want `→ call String on the cold path`
	if p.X < 0 {
		Warning = fmt.Sprintf("100%% of %12v is %q", &p, "clamped")
		p.X = 0
	}
	return p.X + p.Y
}

type Path []int

func (p Path) String() string {
	var b strings.Builder
	for i := range p {
		b.WriteString(fmt.Sprintf("/%d", p[i]))
	}
	return b.String()
}

func fail(format string, args ...any) { panic(fmt.Sprintf("walk: "+format, args...)) }

//go:noinline
func Walk(steps []int) (sum int) {
	path := make(Path, 0, 6) // want `allocated on every call, but only 2 panic paths need that \(lines 43, 46\).* → call String`
	for _, step := range steps {
		path = append(path, step)
		if step < 0 {
			fail("negative step at %s", path)
		}
		if sum += step; sum > 1000 {
			fail("%d is too far at %v", sum, path)
		}
	}
	return sum + len(path)
}

//go:noinline
func Distance(x, y int) (int, error) {
	p := &Point{x, y} // want `only an error path needs that .* → call String`
	if x < 0 {
		return 0, fmt.Errorf("%q is off the map", p)
	}
	return p.X + p.Y, nil
}
