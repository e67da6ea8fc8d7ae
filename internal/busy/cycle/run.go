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
	searches  []*term         // the results of searching slices
	locks     []lock
	relocks   bool  // the trip releases a lock that it began with
	released  *term // that lock, until it is taken again
	failed    *Step // the latest read to fail
	reads     map[*term]*Step
	decisions int       // branches that a poll has decided
	guesses   int       // forks in callees
	bypassed  string    // a callee whose work the path avoids by a guard, not for want of input
	unmatched bool      // an unsynchronised read matches no case of a switch
	gathered  [][]*Step // by inner loop that tests none of them, the atomics and channel lengths that it reads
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

// A mark counts the decisions, steps and conditions of a run.
type mark struct{ decisions, steps, trace int }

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
		if step := r.readOf(part); step != nil {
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
