// Package loop holds variables whose address outlives their iteration.
package loop

func Body(n int) int {
	var last *int
	for i := range n {
		square := i * i // want `square \(8 B\) moves to the heap`
		last = &square
	}
	return *last
}

func RangeCopy(bids [][2]int) int {
	best := &bids[0]
	for _, bid := range bids { // want `bid \(16 B\) moves to the heap`
		if bid[0] > best[0] {
			best = &bid
		}
	}
	return best[1]
}

func Counter(n int) int {
	var last *int
	for i := 0; i < n; i++ { // want `i \(8 B\) moves to the heap`
		last = &i
	}
	return *last
}

func Goto(n int) int {
	var last *int
again:
	step := n // want `step \(8 B\) moves to the heap`
	last = &step
	if n--; n > 0 {
		goto again
	}
	return *last
}

//go:noinline
func release(p *int) { *p = 0 }

func Deferred(n int) {
	for range n {
		held := 1 // want `held \(8 B\) moves to the heap`
		defer release(&held)
	}
}

// Nothing below moves.

func WithinIteration(n int) (sum int) {
	for i := range n {
		square := i * i
		p := &square
		sum += *p
	}
	return sum
}

func DeclaredOutside(n int) int {
	var last *int
	var square int
	for i := range n {
		square = i * i
		last = &square
	}
	return *last
}

func Indexed(bids [][2]int) int {
	best := &bids[0]
	for i, bid := range bids {
		if bid[0] > best[0] {
			best = &bids[i]
		}
	}
	return best[1]
}
