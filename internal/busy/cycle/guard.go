package cycle

import "example.com/govet-escape/internal/busy/flow"

// settled reports whether a callee's guard skips a block that itself leads to the
// skipping, by setting the field that the guard compares with a constant. Such a
// state is no guess: a buffer that the block empties, a count that stops at its
// limit or, after a wait that no longer blocks, a flag that has work done once.
func (r *run) settled(code *flow.Routine, cond *term, skipped int) bool {
	subject, _ := demand(cond, true)
	if subject.op == opDiff && subject.a.isZero() {
		subject = subject.b
	}
	buffer := subject.is("len")
	if buffer {
		subject = subject.a
	}
	if subject.op != opLoad || subject.a.op != opFieldAddr {
		return false
	}
	block := &code.Blocks[skipped]
	var stored *flow.Instr
	works := len(block.Succs) != 1
	for _, in := range code.Instrs[block.First:block.End] {
		if in.Op == flow.Store && code.Instrs[in.Args[0]].Op == flow.FieldAddr && code.Instrs[in.Args[0]].Text == subject.a.text {
			stored = &code.Instrs[in.Args[1]]
		} else if flow.Store <= in.Op && in.Op < flow.If {
			works = true
		}
	}
	switch {
	case stored == nil:
		return false
	case buffer:
		if stored.Op == flow.Apply && stored.Text == flow.Prefix {
			stored = &code.Instrs[stored.Args[1]]
		}
		return stored.Op == flow.Const && stored.N == 0
	}
	return !works || r.unblocked()
}
