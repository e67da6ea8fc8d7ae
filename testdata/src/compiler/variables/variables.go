// Package variables exercises how variables, fields and stores become graph nodes.
package variables

var sink *int

type pair struct{ a, b *int }

type outer struct {
	pair
	next *outer
	all  [2]pair
}

func orderIsIgnored() {
	x, y := 1, 2
	p := &x
	p = &y
	sink = p
}

func fieldsMerge() {
	x := 1
	var s pair
	s.a = &x
	sink = s.b
}

func elementsMerge() {
	x := 1
	var o outer
	o.all[0].a = &x
	sink = o.b
}

func storeThroughLocalPointer() {
	x, y := 1, 2
	var p, q *int
	pp := &p
	*pp = &x
	*(&q) = &y
}

func parenthesisedTarget() {
	x := 1
	var s pair
	(s).a, (s.b) = &x, &x
	_ = s
}

func addressTakenButLocal() int {
	x := 1
	a := [3]int{}
	p, s := &x, a[:]
	return *p + s[0] + *new(int)
}

func levels(p ***int) (**int, *int, int) { return *p, **p, ***p }

func content(o *outer) { sink = o.next.next.a }

func interior(o *outer) **int { return &o.all[1].b }

func swap(a, b *int) (x, y *int) {
	x, y = a, b
	x, y = y, x
	return
}

func blank(_ *int, _ int, p *int) (_ *int) {
	_ = p
	return
}

func unnamed(*int, []byte) {}

func commaOk(m map[int]*int, c chan *int, i any) (a, b, d *int) {
	var ok bool
	a, ok = m[0]
	b, ok = <-c
	d, ok = i.(*int)
	_ = ok
	return
}

func typeSwitch(i any) {
	switch v := i.(type) {
	case int:
		sink = &v
	case *int:
		sink = v
	case pair:
		sink = v.a
	case nil, string, *pair:
		p := &v
		_ = p
	default:
		kept = &v
	}
}

var kept *any

func selected(c chan int, d chan *int) {
	x := 1
	select {
	case v := <-c:
		sink = &v
	case v, ok := <-d:
		if ok {
			sink = v
		}
	case d <- &x:
	case sink = <-d:
	}
}

func ranges(s []*int, a [2]*int, pa *[2]*int, m map[*int]*int, c chan *int, text string) {
	for _, sink = range s {
	}
	for _, p := range a {
		sink = p
	}
	for _, p := range pa {
		sink = p
	}
	for k := range m {
		sink = k
	}
	for p := range c {
		sink = p
	}
	for i := range text {
		sink = &i
	}
}

func zeroSized() *struct{} {
	var nothing struct{}
	return &nothing
}

func größe(ñ int) *int { /* é */ π := ñ; return &π }
