package cycle

import (
	"cmp"
	"go/token"
	"slices"

	"example.com/govet-escape/internal/busy/flow"
)

// A run follows one path. Its first trip makes choices, and later trips must
// take the same route.
type run struct {
	*search
	constraints
	Cycle

	choices []choice
	made    int   // choices used so far
	route   []int // the outcome of every fork
	forks   int   // forks passed on this trip
	trip    int
	ended   bool

	start     []*term         // the loop's variables before the first trip
	memory    map[*term]*term // by the address of a whole variable or element
	written   []*term         // shared addresses
	locks     []lock
	relocks   bool  // the trip releases a lock that it began with
	released  *term // that lock, until it is taken again
	failed    *Step // the latest read to fail
	reads     map[*term]*Step
	decisions int       // branches that a poll has decided
	guesses   int       // forks in callees
	bypassed  string    // a callee whose work the path avoids by a guard, not for want of input
	unmatched bool      // an unsynchronised read matches no case of a switch
	gathered  [][]*Step // by inner loop that tests none of them, the atomics that it loads
	pending   []*Step   // those not yet attributed to a branch of the loop itself
	trace     []*term   // this trip's conditions

	stack   []*frame
	pos     token.Pos
	current *flow.Instr // in the loop's own function
}

// A frame is a routine being executed.
type frame struct {
	*scope
	call     *flow.Instr
	values   map[int]*term
	visits   map[int]int
	entered  map[int]mark // by inner loop, how far the run was when it began
	deferred []target
}

// A mark counts the decisions and steps of a run.
type mark struct{ decisions, steps int }

func (f *frame) value(index int) *term {
	if t := f.values[index]; t != nil {
		return t
	}
	return f.before(index)
}

func newFrame(s *scope, call *flow.Instr) *frame {
	return &frame{scope: s, call: call, values: map[int]*term{}, visits: map[int]int{}}
}

func (s *search) newRun(choices []choice) *run {
	return &run{
		search: s, Cycle: Cycle{Outcomes: map[token.Pos]bool{}}, constraints: constraints{}, choices: choices, memory: map[*term]*term{},
		reads: map[*term]*Step{}, stack: []*frame{newFrame(s.top, nil)},
	}
}

// stop ends a path that yields or makes progress.
func (r *run) stop(reason string) {
	if !r.ended {
		r.diverse = true
		r.note(r.pos, reason)
	}
	r.ended = true
}

// require ends the path unless it is consistent.
func (r *run) require(consistent bool) {
	if !consistent && !r.ended && r.trip > 0 {
		r.stop("this goes the other way on the next trip, with no help from another goroutine")
	}
	r.ended = r.ended || !consistent
}

// fork picks one of the options, or on later trips the same again.
func (r *run) fork(options ...int) int {
	if r.trip > 0 {
		r.forks++
		if r.forks > len(r.route) || !slices.Contains(options, r.route[r.forks-1]) {
			r.require(false)
			return 0
		}
		return r.route[r.forks-1]
	}
	if r.require(len(options) > 0); r.ended {
		return 0
	}
	picked := options[0]
	if len(options) > 1 {
		if r.made == len(r.choices) {
			r.choices = append(r.choices, choice{of: len(options)})
		}
		picked = options[r.choices[r.made].taken]
		r.made++
	}
	r.route = append(r.route, picked)
	return picked
}

// decide forks on a condition.
func (r *run) decide(cond *term) bool {
	var options []int
	for outcome := range 2 {
		if r.possible(cond, outcome == 1) {
			options = append(options, outcome)
		}
	}
	truth := r.fork(options...) == 1
	r.suppose(cond, truth)
	return truth
}

// suppose takes a branch.
func (r *run) suppose(cond *term, truth bool) {
	if r.ended || cond.op == opConst {
		return
	}
	r.trace = append(r.trace, cond)
	r.require(r.plausibleError(cond, truth) && r.assume(cond, truth))
	decided, timed := false, cond.contains(isClock)
	cond.contains(func(part *term) bool {
		if part.op == opFailure {
			r.failed.Tested = true
		}
		if step := r.reads[part]; step != nil {
			step.Decides, step.Deadline = true, timed && step.Kind != Clock
			r.pending = append(r.pending, step)
			decided = decided || step.Kind != Plain && cond.holds(part)
		}
		return false
	})
	if decided {
		r.decisions++
	}
}

// polled reports whether another goroutine can change t without a race.
func (r *run) polled(t *term) bool {
	return t.contains(func(part *term) bool { return r.reads[part] != nil && r.reads[part].Kind != Plain })
}

// walk executes a routine from a block, and returns its results. For the loop's
// own frame it returns on reaching the header, with the block it came from.
func (r *run) walk(f *frame, b int) (from int, result *term) {
	code := f.code
	own := f == r.stack[0]
	for !r.ended {
		block := &code.Blocks[b]
		f.visits[b]++
		if own && block.Low.IsValid() {
			r.Low, r.High = min(cmp.Or(r.Low, block.Low), block.Low), max(r.High, block.High)
		}
		for i := block.First; i < block.End-1 && !r.ended; i++ {
			if in := &code.Instrs[i]; in.Op != flow.Phi {
				r.budget--
				r.pos = cmp.Or(in.Pos, r.pos)
				if own {
					r.current = in
				}
				t := r.execute(f, in)
				if t != nil && t.size >= maxSize {
					r.stop("the computation is progress")
				}
				f.values[i] = t
			}
		}
		r.budget--
		last := &code.Instrs[block.End-1]
		switch {
		case r.ended:
		case last.Op == flow.Return:
			if results := operands(last, f.value); len(results) == 1 {
				return b, results[0]
			} else if len(results) > 1 {
				return b, r.list(results)
			}
			return b, r.number(0)
		case last.Op == flow.Panic:
			r.require(false)
		default:
			next := r.branch(f, b, last)
			if r.ended {
				break
			}
			r.cross(f, b, next)
			if own && next == code.Loops[r.loop].Header {
				return b, nil
			}
			f.enter(b, next)
			b = next
		}
	}
	return b, nil
}

// enter sets the phis of a block, all at once.
func (f *frame) enter(from, to int) {
	block := &f.code.Blocks[to]
	edge := slices.Index(block.Preds, from)
	var incoming []*term
	for i := block.First; f.code.Instrs[i].Op == flow.Phi; i++ {
		incoming = append(incoming, f.value(f.code.Instrs[i].Args[edge]))
	}
	for i, t := range incoming {
		f.values[block.First+i] = t
	}
}

// open reports whether a cycle may go on to a block. An inner loop gets one turn.
func (r *run) open(f *frame, b int) bool {
	if f == r.stack[0] {
		if distance, ok := r.distance[b]; !ok || distance == 0 {
			return ok
		}
	}
	loop := f.code.Blocks[b].Loop
	return f.visits[b] == 0 || f.visits[b] == 1 && f.code.Loops[loop].Header == b
}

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
	if !own && len(options) == 2 {
		r.guesses++
	}
	side := r.fork(options...)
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
		if r.trip == 0 && f.entered[loop].decisions == r.decisions && !code.Loops[loop].Delay && !r.unblocked() {
			gathered := slices.DeleteFunc(slices.Clone(r.Steps[f.entered[loop].steps:]), func(s *Step) bool { return s.Kind != Atomic })
			if r.gathered = append(r.gathered, gathered); len(gathered) == 0 {
				r.stop(innerWork)
			}
		}
		if code.Loops[loop].Waits && len(r.stack) > 1 {
			r.bypassed = r.stack[1].code.Name // it has just found what it waits for
		}
	}
	if loop := code.Blocks[to].Loop; loop >= 0 && !code.Inside(from, loop) {
		if f.entered == nil {
			f.entered = map[int]mark{}
		}
		f.entered[loop] = mark{r.decisions, len(r.Steps)}
	}
}

// execute returns the value of an instruction, if it has one and the path goes on.
func (r *run) execute(f *frame, in *flow.Instr) *term {
	arg := func(i int) *term { return f.value(in.Args[i]) }
	switch in.Op {
	case flow.Alloc, flow.Make:
		return r.symbol(opFresh, in.Text, in.Var)
	case flow.Load:
		value := r.load(arg(0))
		r.readMemory(arg(0), value)
		return value
	case flow.Lookup:
		value := r.apply("lookup", arg(0), arg(1))
		r.readMemory(value, value)
		return value
	case flow.Store:
		r.store(arg(0), arg(1))
	case flow.ChanLen:
		length := r.of(opLen, arg(0))
		r.observe(ChanLen, length, length).Var = arg(0).variable
		return length
	case flow.Receive:
		return r.receive(in, arg(0))
	case flow.Select:
		return r.choose(in, operands(in, f.value))
	case flow.Call:
		return r.invoke(in, r.resolve(in, operands(in, f.value)))
	case flow.Defer:
		f.deferred = append(f.deferred, r.resolve(in, operands(in, f.value)))
	case flow.RunDefers:
		for _, deferred := range slices.Backward(f.deferred) {
			r.invoke(in, deferred)
		}
	case flow.Work:
		r.stop(in.Text)
	case flow.Less:
		r.bound(arg(0), arg(1), in.Is(flow.Unsigned))
		r.bound(arg(1), arg(0), in.Is(flow.Unsigned))
		return f.pure(in, f.value)
	case flow.Apply:
		if in.Text == "append" {
			if !arg(1).isZero() {
				r.stop("append is progress")
			}
			return arg(0)
		}
		if len(in.Args) > 0 && arg(0).op == opFailure {
			r.stop("the loop tells one error from another")
		}
		return f.pure(in, f.value)
	default:
		return f.pure(in, f.value)
	}
	return nil
}

// bound assumes what being compared with other says about t: a limit on a
// channel's length is positive, and any other limit is not negative.
func (r *run) bound(t, other *term, unsigned bool) {
	switch {
	case t.op == opConst || t.op == opOffset || t.op == opDiff:
	case other.op == opLen && t.op != opLen && !r.polled(t):
		r.restrict(t, between(1, infinity))
	case unsigned, t.op == opSymbol && other.op != opConst:
		r.restrict(t, between(0, infinity))
	}
}

// step records a step, once.
func (r *run) step(kind Kind, subject string) *Step {
	step := &Step{Kind: kind, Subject: subject, Pos: r.pos, Site: r.current.Pos}
	step.reused = r.current.Is(flow.Reused)
	if len(r.stack) > 1 {
		step.Via, step.Fallible = r.stack[1].code.Name, r.stack[1].call.Is(flow.Fallible)
	}
	if r.trip == 0 {
		r.Steps = append(r.Steps, step)
	}
	return step
}

// observe records a read whose outcome is value.
func (r *run) observe(kind Kind, address, value *term) *Step {
	r.useLocks()
	step := r.reads[value]
	if step == nil {
		step = r.step(kind, address.String())
		step.Var, step.address, step.value = address.variable, address, value
		if r.trip > 0 {
			r.Steps = append(r.Steps, step)
		}
		if value.op != opConst {
			r.reads[value] = step
		}
	}
	if kind == Atomic && step.Via != "" && len(r.stack) > 1 && r.stack[1].call.N == 0 && r.stack[1].code.Name != step.Via {
		r.bypassed = r.stack[1].code.Name // the loop's test and its work share a guard
	}
	step.Kind = max(step.Kind, kind)
	return step
}
