package cycle

import (
	"cmp"
	"slices"
	"strings"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

// A target is a resolved call.
type target struct {
	name     string
	code     *flow.Routine // or nil, and effect applies
	effect   effect.Effect
	args     []*term
	captures []*term
}

func (s *search) resolve(in *flow.Instr, args []*term) target {
	if in.Is(flow.Dynamic) {
		fn := args[0]
		switch {
		case fn.op != opClosure:
			return target{name: "the call of " + fn.String()}
		case fn.code != nil:
			return target{name: fn.code.Name, code: fn.code, args: args[1:], captures: fn.a.elements()}
		}
		in, args = fn.call, append(fn.a.elements(), args[1:]...) // a bound method captures its receiver
	}
	t := target{name: in.Text, effect: in.Effect, args: args}
	if in.Callee != "" {
		t.code = s.env.Routine(in.Callee)
	}
	return t
}

func (r *run) invoke(in *flow.Instr, t target) *term {
	if r.ended {
		return nil
	}
	if t.code == nil {
		return r.model(in, t)
	}
	if len(r.stack) > maxCallDepth || slices.ContainsFunc(r.stack, func(f *frame) bool { return f.code == t.code }) {
		r.stop(unknownCall(t.name))
		return nil
	}
	if len(r.stack) == 1 {
		if in.Is(flow.Discarded) {
			r.stop(exercised(t.name))
			return nil
		}
		r.step(Called, t.name)
	}
	pos, failed, guesses, polls, steps := r.pos, r.failed, r.guesses, r.decisions+len(r.gathered), len(r.Steps)
	f := newFrame(&scope{search: r.search, code: t.code, args: t.args, captures: t.captures}, in)
	r.stack = append(r.stack, f)
	_, result := r.walk(f, 0)
	r.stack, r.pos = r.stack[:len(r.stack)-1], pos
	if len(r.stack) == 1 && in.N == 0 {
		r.pending = nil // with no result, what it tested steers no branch of the loop
	}
	if r.trip == 0 && len(r.stack) == 1 && r.guesses > guesses && r.failed == nil && r.decisions+len(r.gathered) == polls {
		r.bypassed = t.name
	}
	if r.ended || !in.Is(flow.Fallible) {
		return result
	}
	if succeeds := r.errorOf(result, in).isZero(); succeeds && r.failed != failed {
		r.stop(t.name + " takes the end of its input for success")
	} else if !succeeds && len(r.stack) == 1 {
		for _, step := range r.Steps[steps:] {
			step.Fails = true
		}
	}
	return result
}

func (r *run) errorOf(result *term, call *flow.Instr) *term {
	if call.N == 1 {
		return result
	}
	return r.extract(result, call.N-1)
}

func exercised(name string) string {
	return "the result of " + name + " is unused, so the call is the loop's work"
}

// model applies the effect of a library function.
func (r *run) model(in *flow.Instr, t target) *term {
	if result := r.pureCall(t.effect, t.name, t.args); result != nil {
		if in.Is(flow.Discarded) {
			r.stop(exercised(t.name))
		}
		return result
	}
	if in.Is(flow.Discarded) && (t.effect == effect.Load || t.effect.OnMap() || t.effect == effect.Swap || t.effect == effect.Now || t.effect == effect.Err) {
		r.stop(exercised(t.name))
	}
	switch t.effect {
	case effect.Load, effect.Store, effect.Add, effect.Or, effect.Swap, effect.CompareAndSwap:
		return r.atomic(t.effect, t.args)
	case effect.Lock, effect.Unlock, effect.TryLock:
		return r.mutex(t.effect, t.args[0])
	case effect.MapLoad, effect.MapTake, effect.MapClaim:
		return r.syncMap(t.effect, t.args)
	case effect.Now, effect.Since, effect.Until:
		return r.clock(t)
	case effect.Err:
		err := r.of(opErr, t.args[0])
		r.observe(ContextErr, err, err)
		return err
	case effect.NewTimer:
		return r.symbol(opFresh, "a new timer", in.Var)
	case effect.NewClock:
		timer := r.symbol(opFresh, "a new timer", in.Var)
		r.store(r.intern(shape{op: opFieldAddr, a: timer, text: "C"}), r.symbol(opFresh, "a new timer", in.Var))
		return timer
	case effect.Read, effect.Stream, effect.Listen, effect.Accept:
		return r.fail(in, t)
	case effect.Search:
		if in.Is(flow.Discarded) {
			r.stop(exercised(t.name))
		}
		found := r.apply(t.name, t.args...)
		r.readContents(t.args[0], found)
		r.searches = append(r.searches, found)
		return found
	case effect.Scanned:
		if slices.ContainsFunc(r.Steps, func(s *Step) bool { return s.Kind == FailedRead && s.address == t.args[0] }) {
			return r.number(0)
		}
	case effect.Parse:
		if t.args[0].isZero() {
			return r.failure(in, r.intern(shape{op: opNewError}))
		}
	case effect.Incidental, effect.Request:
		if in.Is(flow.Fallible) && !in.Is(flow.Discarded) {
			break // its error may end the loop
		}
		kind := Incidental
		if t.effect == effect.Request {
			kind = Request
		}
		r.diverse = true
		r.step(kind, t.name)
		return r.number(0)
	case effect.Sleep:
		if d := t.args[0]; d.op == opConst && d.n <= 0 {
			r.step(ZeroSleep, t.name)
			return r.number(0)
		}
		fallthrough
	case effect.Yield:
		r.stop(t.name + " yields")
	}
	r.stop(unknownCall(cmp.Or(t.name, "the call")))
	return nil
}

func (r *run) clock(t target) *term {
	now := r.intern(shape{op: opClock})
	r.observe(Clock, now, now).Subject = t.name
	switch t.effect {
	case effect.Since:
		return r.subtract(now, t.args[0])
	case effect.Until:
		return r.subtract(t.args[0], now)
	}
	return now
}

// fail makes a read fail for good. One that succeeds blocks or consumes input.
func (r *run) fail(in *flow.Instr, t target) *term {
	r.diverse = true
	r.note(r.pos, t.name+" blocks or consumes input unless it fails")
	kind := FailedRead
	switch t.effect {
	case effect.Accept:
		kind = FailedAccept
	case effect.Listen:
		kind = FailedListen
	default:
	}
	step := r.step(kind, t.name)
	step.Decides, step.address, r.failed = true, t.args[0], step
	step.repeatsAny = t.effect == effect.Stream
	if source := t.args[0].root(); !strings.HasPrefix(t.name, "fmt.Scan") { // which reads os.Stdin into its arguments
		r.trace = append(r.trace, source)
	}
	switch {
	case r.polled(t.args[0]):
		r.stop("the source is fetched anew for each attempt")
	case in.Is(flow.Discarded) && in.Is(flow.Fallible): // a Scanner's data is asked for separately
		r.stop(exercised(t.name))
	case t.args[0].String() == "rand.Reader":
		r.stop("rand.Reader does not fail")
	}
	r.decisions++
	r.useLocks()
	return r.failure(in, r.intern(shape{op: opFailure}))
}

// failure returns zero values for the results of a call, with err if it has one.
func (r *run) failure(in *flow.Instr, err *term) *term {
	results := slices.Repeat([]*term{r.number(0)}, max(1, int(in.N)))
	if in.Is(flow.Fallible) {
		results[len(results)-1] = err
	}
	if len(results) == 1 {
		return results[0]
	}
	return r.list(results)
}

// plausibleError reports whether a comparison of an error with another can have
// this outcome on a cycle. Code that singles out an error is taken to know which
// ones last, unless it retries one that does.
func (r *run) plausibleError(cond *term, truth bool) bool {
	subject, want := demand(cond, truth)
	equal := want.point()
	switch {
	case subject.op == opDiff:
		return subject.a.op < opFailure && subject.b.op < opFailure
	case equal && want.low == 0 || len(want.except) == 1 && want.except[0] == 0:
		return true // a test for nil
	case subject.op == opErr:
		// A context from elsewhere need not have a deadline, but can be cancelled.
		if !equal && subject.a.op == opSymbol && r.unblocked() && slices.Equal(want.except, []int64{flow.Sentinel("context.DeadlineExceeded").N}) {
			return r.assume(r.equal(subject, r.number(flow.Sentinel("context.Canceled").N)), true)
		}
		return equal || r.assume(r.not(subject), true)
	case subject.op == opFailure:
		if equal {
			return r.sentinels[want.low]
		}
		// A stream's other errors last too, so leaving on io.EOF alone is not enough.
		return r.failed.repeatsAny && len(want.except) == 1 && want.except[0] == flow.Sentinel("io.EOF").N
	case equal && subject.op == opLoad && r.trip == 0:
		// A stored failure that a callee passes on is not the one that its caller retries.
		_, sentinel := r.sentinels[want.low]
		return !sentinel || r.possible(r.not(subject), true)
	}
	return subject.op != opNewError
}
