// Package cycle finds the paths round a loop that wait without yielding.
//
// It freezes the other goroutines and the clock, and executes the loop
// symbolically from an arbitrary state, expanding calls. A path is a cycle if
//
//   - it returns to the loop's header without a yield or an unknown call;
//   - two more trips can take exactly the same branches; and
//   - the last of them changes nothing, except tallies that steer no branch.
//
// Paths are enumerated by running afresh with different choices, shortest
// first, within a budget linear in the loop's size. Every doubt ends a path, so
// an error in the model loses a finding rather than inventing one.
package cycle

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

// An Env answers questions about the code around a loop.
type Env interface {
	// Has reports cheaply whether Routine would find a function.
	Has(flow.Key) bool
	Routine(flow.Key) *flow.Routine
	// Mutable reports whether a variable may change after its initialisation.
	Mutable(variable token.Pos) bool
	// Settings returns the constants that the package gives to a variable that
	// configures code, or nothing if some value is unknown.
	Settings(variable token.Pos) []int64
	// Aliased reports whether two variables may hold one pointer or channel.
	Aliased(a, b token.Pos) bool
	// Unqualify drops the package from the name of one of its own variables.
	Unqualify(name string) string
	// Doubt returns why a cycle is not a busy wait after all, or "".
	Doubt(*Cycle) string
}

// A Cycle is a path that can repeat for as long as the world stands still.
type Cycle struct {
	Steps     []*Step
	Outcomes  map[token.Pos]bool // of the conditions in the loop's own function, by their start
	Low, High token.Pos          // the extent of its code there
	Tallies   bool               // it counts its trips
	Writes    bool               // it writes to memory that outlives a trip
	Alone     bool               // no path round the loop yields or makes progress
}

// A Step is something on a cycle that looks outside the goroutine, or that a
// reader might take for a yield.
type Step struct {
	Kind    Kind
	Subject string    // what is read or called, as source would spell it
	Var     token.Pos // the declaration of the variable that is read
	Pos     token.Pos // the nearest position in this package
	Site    token.Pos // the position in the loop's own function
	Via     string    // the function that the loop calls to get here

	Decides   bool // a branch of the cycle depends on it
	UnderLock bool // even if it is Plain, as nothing is seen to write it
	Counts    bool // the cycle needs any number but zero
	Lags      bool // the cycle needs it to be below another value that it polls
	Deadline  bool // the cycle compares it with the clock
	IsSet     bool // the cycle needs the variable to be true
	Tested    bool // a failure: a branch depends on the error
	Exit      bool // that branch would otherwise leave the loop

	Channels []Channel // Default: all of the select's; Closed: likewise
	Chosen   int       // Closed: the index of the closed channel
	Asked    bool      // Closed: the loop learns it from the context's Err, and does not receive
	Fails    bool      // Via returns an error

	reused         bool // the loop keeps the value for further use
	late           bool // the first trip reads another place
	repeatsAny     bool // FailedRead: any error lasts
	value, address *term
	taken          *term // Contended: the constant that the swap would have stored
	lock           *term // Guarded: the innermost lock held
}

// A Channel is the operand of a communication.
type Channel struct {
	flow.Arm
	Name    string
	Var     token.Pos
	Done    bool // the result of a Done method
	Fetched bool // it is read anew from shared memory on every trip
	Ends    bool // the loop ends on receiving from it once it is closed

	value *term
}

// A Kind classifies a step.
type Kind uint8

// The kinds of step.
const (
	Called Kind = iota // a function that returns without yielding
	Locked
	ZeroSleep
	Incidental
	Request

	Plain // a read with no synchronisation
	Clock
	ContextErr
	Atomic
	Guarded // a read under a lock
	ChanLen
	Contended // a failed compare-and-swap or TryLock, a swap, an add that is undone
	Default   // a select with no channel ready
	Closed    // a receive from a closed channel
	FailedRead
	FailedAccept // it fails for good only once this program closes its source
	FailedListen // a network listener's Accept
)

// A Note tells why a path is not a busy wait.
type Note struct {
	Pos  token.Pos // may be invalid
	Text string
}

// A Result is the outcome of the search of one loop.
type Result struct {
	Cycles []*Cycle
	Notes  []Note
}

const (
	baseBudget   = 20000 // instructions executed per loop,
	budgetFactor = 12    // and per instruction in it
	maxCycles    = 16
	maxNotes     = 64
	maxCallDepth = 6
)

// A search examines one loop.
type search struct {
	terms
	env       Env
	top       *scope
	loop      int
	distance  map[int]int // from a block to the header, avoiding certain yields
	budget    int
	sentinels map[int64]bool // the constants of error variables; true if a read repeats the error
	ending    map[*term]bool // see Channel.Ends
	diverse   bool           // some path yields or makes progress
	Result
}

func newSearch(env Env, code *flow.Routine) *search {
	s := &search{terms: terms{interned: map[shape]*term{}}, env: env, sentinels: map[int64]bool{}, ending: map[*term]bool{}}
	s.top = &scope{search: s, code: code}
	return s
}

// Find searches one loop of a routine.
func Find(env Env, code *flow.Routine, loop int) Result {
	return newSearch(env, code).explore(loop)
}

// FindDriven searches the loops of the function that an instruction calls, with
// the arguments of that call. It finds the loop of an iterator or of a "repeat
// until" helper that is busy only with the function that it is given here.
func FindDriven(env Env, code *flow.Routine, call *flow.Instr) (all Result) {
	for loop := 0; ; loop++ {
		s := newSearch(env, code)
		target := s.resolve(call, operands(call, s.top.before))
		if target.code == nil || loop >= len(target.code.Loops) {
			return all
		}
		if target.code.Loops[loop].Ranges {
			continue
		}
		s.top = &scope{search: s, code: target.code, args: target.args, captures: target.captures}
		result := s.explore(loop)
		if len(result.Cycles) > 0 && len(Find(env, target.code, loop).Cycles) == 0 {
			all.Cycles = append(all.Cycles, result.Cycles...)
		}
		all.Notes = append(all.Notes, result.Notes...)
	}
}

func (s *search) explore(loop int) Result {
	s.loop = loop
	s.measure()
	var found []*Cycle
	var choices []choice
	for len(found) < maxCycles {
		r := s.newRun(choices)
		if c := r.cycle(); c != nil {
			found = append(found, c)
		}
		choices = r.choices
		for len(choices) > 0 && choices[len(choices)-1].last() {
			choices = choices[:len(choices)-1]
		}
		if len(choices) == 0 {
			break
		}
		choices[len(choices)-1].taken++
		if s.budget < 0 {
			s.diverse = true
			s.Notes = append(s.Notes, Note{Text: "the loop has too many paths to follow them all; the shortest were followed"})
			break
		}
	}
	for _, c := range found {
		c.Alone = !s.diverse
		for _, step := range c.Steps {
			for i, channel := range step.Channels {
				step.Channels[i].Ends = s.ending[channel.value]
			}
		}
		if doubt := s.env.Doubt(c); doubt != "" {
			s.note(token.NoPos, doubt)
		} else {
			s.Cycles = append(s.Cycles, c)
		}
	}
	return s.Result
}

// A choice is a fork in a path.
type choice struct{ taken, of int }

func (c choice) last() bool { return c.taken == c.of-1 }

// measure sets the budget, and the distance of each block that may be on a cycle.
func (s *search) measure() {
	code := s.top.code
	loop := &code.Loops[s.loop]
	s.budget = baseBudget
	blocked := map[int]bool{}
	for _, b := range loop.Blocks {
		block := &code.Blocks[b]
		s.budget += budgetFactor * (block.End - block.First)
		for i := block.First; i < block.End && !blocked[b]; i++ {
			if reason := s.obstacle(&code.Instrs[i]); reason != "" {
				blocked[b], s.diverse = true, true
				s.note(code.Instrs[i].Pos, reason)
			}
		}
	}
	s.distance = map[int]int{}
	if blocked[loop.Header] {
		return
	}
	s.distance[loop.Header] = 0
	for queue := []int{loop.Header}; len(queue) > 0; queue = queue[1:] {
		for _, pred := range code.Blocks[queue[0]].Preds {
			if _, seen := s.distance[pred]; !seen && !blocked[pred] && code.Inside(pred, s.loop) {
				s.distance[pred] = s.distance[queue[0]] + 1
				queue = append(queue, pred)
			}
		}
	}
}

// obstacle tells why no cycle passes an instruction of the loop, or returns "".
func (s *search) obstacle(in *flow.Instr) string {
	switch {
	case in.Op == flow.Work:
		return in.Text
	case in.Op == flow.Defer:
		return "deferring a call is progress"
	case in.Op != flow.Call || in.Is(flow.Dynamic):
	case in.Effect == effect.Yield:
		return in.Text + " yields"
	case in.Effect == effect.Unknown && (in.Callee == "" || !s.env.Has(in.Callee)):
		return unknownCall(in.Text)
	}
	return ""
}

func unknownCall(name string) string { return name + " may block or do work" }

func (s *search) note(pos token.Pos, text string) {
	if n := (Note{pos, text}); len(s.Notes) < maxNotes && !slices.Contains(s.Notes, n) {
		s.Notes = append(s.Notes, n)
	}
}
