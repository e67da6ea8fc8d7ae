// Package positions puts sites where their columns are easy to get wrong. It is not formatted.
package positions

var sink any

type point struct{ x, y int }

func (p *point) move() {}

func spaced(p *point, s []int, a, b string) {
	sink = p . x
	sink = p /* . */ .y
	sink = (p).
		move
	sink = & point { }
	sink = s [ 0 ]
	sink = new (int)
	sink = a +
		b + a
	sink = ( (a) + (b) )
	sink = []*point{ {x: 1} }
	sink = map[point]*point{ {1, 2}: {} }
	sink = (func() {})
	sink = * p
	sink = ([]byte) (a)
}

func wide() *int { /* the compiler prints no column past 254                                                                                                                                                                                                                   */ x := 1; return &x }

func directed() {
//line grammar.y:10
	sink = new(int)
//line grammar.y:20:5
	sink = new(int)
	sink = /*line other.y:30:1*/ new(int)
}
