// Package loops exercises loop depth and per-iteration variables.
package loops

var (
	sink  *int
	later func() int
)

func leftAtOnce() (n int) {
	var p *int
	for {
		x := 1
		p = &x
		break
	}
	return *p
}

func backwardGoto(n int) int {
	var p *int
	before := 1
	p = &before
again:
	after := 2
	p = &after
	if n--; n > 0 {
		goto again
	}
	rest := 3
	p = &rest
	return *p
}

func forwardGoto(n int) int {
	var p *int
	if n > 0 {
		goto out
	}
	n++
out:
	x := 1
	p = &x
	return *p
}

func labelInBlock(n int) int {
	var p *int
	{
	again:
		if n--; n > 0 {
			goto again
		}
	}
	x := 1
	p = &x
	return *p
}

//go:noinline
func same(p *int) *int { return p }

func clauses() int {
	var p *int
	for p = same(new(int)); *p < 3; {
		*p++
	}
	for i := 0; i < 3; p = same(new(int)) {
		i++
	}
	return *p
}

func rangeOperand() int {
	var p *int
	for _, p = range []*int{new(int)} {
	}
	return *p
}

func nested(n int) int {
	for range n {
		var p *int
		outer := 1
		for range n {
			inner := 2
			p = &inner
			p = &outer
		}
		n += *p
	}
	return n
}

func addressWithinIteration(n int) (sum int) {
	for i := 0; i < n; i++ {
		sum += *same(&i)
	}
	return
}

func addressKept(n int) {
	for i, j := 0, 0; i < n; i++ {
		sink = &i
		j++
	}
}

func captured(s []int) {
	for i := 0; i < 3; i++ {
		later = func() int { return i }
	}
	for i, v := range s {
		later = func() int { return i + v }
	}
	for _, v := range s {
		later = func() int { v++; return v }
	}
}

func underReturn(s []int) *int {
	for i := 0; i < len(s); i++ {
		if s[i] == 0 {
			return &i
		}
	}
	for _, v := range s {
		if v == 1 {
			return &v
		}
	}
	return nil
}

func labelled(rows [][]int) {
rows:
	for i := 0; i < len(rows); i++ {
		for j := range rows[i] {
			if j > i {
				sink = &i
				continue rows
			}
		}
	}
}

func inlinedLoopVariables() { addressKept(2); _ = underReturn(nil); shared(nil) }
