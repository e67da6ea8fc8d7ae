package cycle

import (
	"cmp"
	"go/token"
	"slices"

	"example.com/govet-escape/internal/busy/flow"
)

// branch returns the successor that the path takes.
func (r *run) branch(f *frame, b int, in *flow.Instr) int {
	succs := f.code.Blocks[b].Succs
	own := f == r.stack[0]
	if in.Op == flow.Jump {
		r.require(r.open(f, succs[0]))
		return succs[0]
	}
	r.pos = cmp.Or(in.Pos, r.pos)
	cond := f.value(in.Args[0])
	inner := !own || f.code.Blocks[b].Loop != r.loop
	if in.Is(flow.Counted) && inner && f.visits[succs[0]] > 0 {
		r.trace = append(r.trace, cond)
		r.require(r.open(f, succs[1])) // the turn just taken stands for all
		return succs[1]
	}

	var options []int
	for side, next := range succs {
		if r.possible(cond, side == 0) && r.open(f, next) && (side == 0 || r.mayFail(in, cond)) {
			options = append(options, side)
		}
	}
	if own && len(options) == 2 && r.distance[succs[1]] < r.distance[succs[0]] {
		slices.Reverse(options)
	}
	if own && len(options) == 0 && !slices.ContainsFunc(succs, func(next int) bool {
		return r.possible(cond, next == succs[0]) && f.code.Inside(next, r.loop)
	}) {
		r.leave()
	}
	side := r.fork(options...)
	if !own && len(options) == 2 && !delays(f.code, succs[0]) && !r.settled(f.code, cond, succs[1-side]) {
		r.guesses++
	}
	if side == 1 && r.trip == 0 && in.Is(flow.LastCase) && r.possible(cond, true) && !r.polled(cond) {
		r.unmatched = true
	}
	r.suppose(cond, side == 0)
	if own {
		if strict := cond.op == opIsBelow && side == 0 || cond.op == opIsZero && cond.a.op == opIsBelow && side == 1; strict && torn(r.pending, in.Pos) {
			r.stop("the loop reads again only if its snapshot of several atomics is inconsistent")
		}
		for _, step := range r.pending {
			step.Exit = !f.code.Inside(succs[1-side], r.loop)
		}
		r.pending = nil
		r.Outcomes[in.Pos] = side == 0
	}
	return succs[side]
}

// delays reports whether a block is in a loop that only counts.
func delays(code *flow.Routine, b int) bool {
	loop := code.Blocks[b].Loop
	return loop >= 0 && code.Loops[loop].Delay
}

// torn reports whether the steps behind a strict inequality at pos are a
// snapshot: several values, loaded earlier and kept for further use. A ring's
// tail may wait at its limit, but is past it only if the snapshot is torn.
func torn(steps []*Step, pos token.Pos) bool {
	var first *Step
	several, reused := false, false
	for _, step := range steps {
		if (step.Kind == Atomic || step.Kind == Plain) && step.Pos < pos {
			first = cmp.Or(first, step)
			several, reused = several || step != first, reused || step.reused && step.Kind == Atomic
		}
	}
	return several && reused
}

// mayFail rules out two things that the types allow and programs do not: a
// value that no case of a switch expects, and work of size zero.
func (r *run) mayFail(in *flow.Instr, cond *term) bool {
	if r.trip > 0 || !in.Is(flow.LastCase|flow.Skips) || !r.possible(cond, true) {
		return true
	}
	return !in.Is(flow.Exhaustive) && (r.polled(cond) ||
		in.Is(flow.LastCase) && len(r.stack) == 1 && cond.contains(func(part *term) bool { return r.reads[part] != nil }))
}

const innerWork = "the inner loop is work"

// unblocked reports whether the path has passed a wait that no longer blocks.
func (r *run) unblocked() bool {
	return slices.ContainsFunc(r.Steps, func(s *Step) bool { return s.Kind >= Closed })
}

// cross accounts for the inner loops that an edge leaves and enters. An inner
// loop is work, however few its turns, unless it polls, only delays, or follows
// a wait that no longer blocks.
func (r *run) cross(f *frame, from, to int) {
	code := f.code
	for loop := code.Blocks[from].Loop; loop >= 0 && !code.Inside(to, loop); loop = code.Loops[loop].Parent {
		// An earlier poll may have left it nothing to go through.
		empty := r.decisions > 0 && f.entered[loop].trace == len(r.trace) && from == code.Loops[loop].Header && f.visits[from] == 1
		if r.trip == 0 && f.entered[loop].decisions == r.decisions && !empty && !code.Loops[loop].Delay && !r.unblocked() {
			gathered := slices.DeleteFunc(slices.Clone(r.Steps[f.entered[loop].steps:]), func(s *Step) bool { return s.Kind != Atomic && s.Kind != ChanLen })
			if r.gathered = append(r.gathered, gathered); len(gathered) == 0 {
				r.stop(innerWork)
			}
		}
		if len(r.stack) > 1 && (code.Loops[loop].Waits || code.Loops[loop].Parks && r.toldToWait()) {
			r.bypassed = r.stack[1].code.Name // it has just found what it waits for
		}
	}
	if loop := code.Blocks[to].Loop; loop >= 0 && !code.Inside(from, loop) {
		if f.entered == nil {
			f.entered = map[int]mark{}
		}
		f.entered[loop] = mark{r.decisions, len(r.Steps), len(r.trace)}
	}
}

// toldToWait reports whether the loop has tested guarded state and then made the
// current call only for its effect, which is then to wait for that state.
func (r *run) toldToWait() bool {
	callee := r.stack[1]
	return callee.call.N == 0 && !r.unblocked() &&
		slices.ContainsFunc(r.Steps, func(s *Step) bool { return s.Kind == Guarded && s.Decides && s.Via != callee.code.Name })
}
