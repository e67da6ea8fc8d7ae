// Package deadcode exercises what the compiler drops before it looks for escapes, and what it keeps.
package deadcode

import "os"

var sink *int

const off, mode = false, 2

func constantIf(a, b, c int) {
	if off {
		sink = &a
	} else if !off {
		sink = &b
	} else {
		sink = &c
	}
}

func partlyConstant(a, b, c, d int, f func(*int) bool) {
	if off && f(&a) {
		sink = &a
	}
	if f(nil) && off {
		sink = &b
	}
	if !off || f(&c) {
		return
	}
	sink = &d
}

func parenthesised(a, b int, v bool) {
	if (v && off) && v {
		sink = &a
	}
	if !(v || !off) {
		sink = &b
	}
}

func variableCondition(a int) {
	f := false
	if f {
		sink = &a
	}
}

func initIsKept(a int) {
	if sink = &a; off {
		println()
	}
}

func constantFor(a, b int) {
	for sink = &b; off; sink = &a {
		sink = &a
	}
}

func constantSwitch(a, b, c, d int) {
	switch mode {
	case 1:
		sink = &a
	case 2:
		sink = &b
	default:
		sink = &c
	}
	switch {
	case off:
		sink = &d
	}
}

func switchWithFallthrough(a, b, c int) {
	switch mode {
	case 1:
		sink = &a
	case 2:
		fallthrough
	case 3:
		sink = &b
	}
	switch mode {
	case c:
		sink = &c
	case 2:
	}
}

func afterReturn(a int) {
	return
	sink = &a
}

func afterPanic(a int) {
	panic("stop")
	sink = &a
}

func afterBothArms(a int, v bool) {
	if v {
		return
	} else {
		panic(0)
	}
	sink = &a
}

func pastLabel(a, b int) {
	goto end
	sink = &a
end:
	sink = &b
}

func afterEndlessLoop(a int) {
	for {
	}
	sink = &a
}

func afterExit(a int) {
	os.Exit(1)
	sink = &a
}

func afterBreak(a int) {
	for {
		break
		sink = &a
	}
}

func closureInDeadBranch(a int) {
	f := func() { sink = &a }
	if off {
		f()
	}
}

func closureFullyInlined(a int) int {
	add := func(n int) { a += n }
	add(1)
	add(2)
	return a
}

func unusedLocals(p *int) {
	a := p
	b := a
	_ = b
	c := func() { sink = p }
	_ = c
	d := []int{1}
	_ = d
}

func constantLength() int { return len([3]*int{new(int)}) + len([2]*int{}) }

func _() { sink = new(int) }
