package cycle

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

func (r *run) load(address *term) *term {
	if address.op == opFieldAddr {
		return r.field(r.load(address.a), address.text, address.variable)
	}
	if value := r.memory[address]; value != nil {
		return value
	}
	r.require(!address.isZero())
	if address.op == opFresh {
		return r.number(0)
	}
	return r.initial(address)
}

func (r *run) store(address, value *term) {
	if root := address.root(); root.op != opFresh && !root.private {
		if r.useLocks(); r.trip == 0 {
			r.written, r.Writes = append(r.written, address), true
		}
	}
	for ; address.op == opFieldAddr; address = address.a {
		value = r.with(r.load(address.a), address.text, value)
	}
	r.require(!address.isZero())
	if value.size >= maxSize {
		r.stop("the computation is progress")
	}
	r.memory[address] = value
}

// readMemory records an ordinary read, unless the run itself supplied the value.
func (r *run) readMemory(address, value *term) {
	root := address.root()
	if root.op == opFresh || root.private {
		return
	}
	if r.useLocks(); value != address && (value.op != opLoad || value.a != address) {
		return
	}
	kind, locked := Plain, len(r.locks) > 0 || r.relocks
	if locked && (token.IsExported(address.text) || r.env.Mutable(address.variable)) {
		kind = Guarded
	}
	step := r.observe(kind, address, value)
	if step.UnderLock = locked; kind == Guarded && len(r.locks) > 0 {
		step.lock = r.locks[len(r.locks)-1].address
	}
}

// readContents records that value sums up what a map or slice holds. One that was
// loaded from a variable has its step already.
func (r *run) readContents(container, value *term) {
	if container.op == opSymbol {
		r.observe(Plain, container, value).UnderLock = len(r.locks) > 0 || r.relocks
	}
}

// readOf returns the step that read a value, or nil. A field of a struct that was
// read whole gets a step when it is first asked about.
func (r *run) readOf(value *term) *Step {
	step := r.reads[value]
	if step != nil || value.op != opLoad || value.a.op != opFieldAddr {
		return step
	}
	if whole := r.readOf(r.initial(value.a.a)); whole != nil && whole.UnderLock && r.env.Mutable(value.variable) {
		step = new(*whole)
		step.Kind, step.Subject, step.Var, step.address, step.value = Guarded, value.String(), value.variable, value.a, value
		r.reads[value], r.Steps = step, append(r.Steps, step)
	}
	return step
}

// readAtomic records an atomic read of what another goroutine may have stored.
func (r *run) readAtomic(kind Kind, address *term) *term {
	value := r.load(address)
	if initial := r.initial(address); value.contains(func(part *term) bool { return part == initial }) {
		r.observe(kind, address, initial)
	}
	return value
}

func (r *run) atomic(e effect.Effect, args []*term) *term {
	address := args[0]
	switch e {
	case effect.Load:
		return r.readAtomic(Atomic, address)
	case effect.Store:
		r.store(address, args[1])
		return r.number(0)
	case effect.Add:
		kind := Contended
		if args[1].isZero() {
			kind = Atomic
		}
		sum := r.add(r.readAtomic(kind, address), args[1])
		r.store(address, sum)
		return sum
	case effect.Or:
		old := r.readAtomic(Contended, address)
		r.store(address, r.apply("|", old, args[1]))
		return old
	case effect.Swap:
		// A swap that changes the value is progress.
		old := r.readAtomic(Contended, address)
		r.require(r.assume(r.equal(old, args[1]), true))
		return old
	}
	// A compare-and-swap that succeeds is progress, or ends the loop.
	current, expected := r.load(address), args[1]
	same := r.equal(current, expected)
	isRead := func(t *term) bool { return t.contains(func(part *term) bool { return part == current }) }
	// A mask clears or sets a lock's bits; putting the parts of the word together again does not.
	masked := expected.op == opApply && (expected.text == "&" || expected.text == "&^" || expected.text == "|") &&
		(!isRead(expected.a) || !isRead(expected.b)) && !r.tested(r.apply("&", expected.a, expected.b))
	// A wrapper may convert the expected value by branching on it.
	passed := slices.ContainsFunc(r.stack, func(f *frame) bool { return slices.ContainsFunc(f.args, isRead) })
	if !r.possible(same, false) || !masked && (isRead(expected) || passed) {
		r.stop("the compare-and-swap expects the value just read, so it fails only when another goroutine has made progress")
		return nil
	}
	if r.carried(expected) {
		r.stop("the compare-and-swap expects a value that another path reads afresh")
	}
	r.readAtomic(Contended, address)
	if step := r.reads[current]; step != nil && args[2].op == opConst {
		step.taken = args[2]
	}
	r.suppose(same, false)
	return r.truth(false)
}

// tested reports whether a branch of this trip has depended on t.
func (r *run) tested(t *term) bool {
	return slices.ContainsFunc(r.trace, func(cond *term) bool { return cond.contains(func(part *term) bool { return part == t }) })
}

// syncMap models a call that leaves a sync.Map as it is: any other is progress.
func (r *run) syncMap(e effect.Effect, args []*term) *term {
	entry := r.apply("lookup", args[0], args[1])
	step := r.observe(Guarded, entry, entry)
	step.Var = args[0].variable
	if e == effect.MapClaim {
		step.Kind = Contended
	}
	if e != effect.MapLoad {
		r.diverse = true
		r.require(r.assume(r.extract(entry, 1), e == effect.MapClaim))
	}
	return entry
}

// carried reports whether a later trip still has the value that a variable of
// the loop began with. It may be one that the variable never holds for long.
func (r *run) carried(t *term) bool { return r.trip > 0 && slices.Contains(r.start, t) }

// A lock is a mutex that the run holds.
type lock struct {
	address *term
	used    bool // something was read or written under it
}

func (r *run) useLocks() {
	for i := range r.locks {
		r.locks[i].used = true
	}
}

func (r *run) mutex(e effect.Effect, address *term) *term {
	held := r.of(opHeld, address)
	i := slices.IndexFunc(r.locks, func(l lock) bool { return l.address == address })
	switch {
	case e == effect.TryLock:
		r.observe(Contended, address, held)
		if r.decide(held) {
			return r.truth(false)
		}
		r.locks = append(r.locks, lock{address, true})
		return r.truth(true)
	case e == effect.Lock && address == r.released:
		r.released = nil
		r.step(Locked, address.String())
	case e == effect.Lock:
		if i >= 0 || !r.assume(held, false) {
			r.stop("the lock is held, so taking it blocks")
		}
		r.locks = append(r.locks, lock{address: address})
		r.step(Locked, address.String())
	case i < 0:
		r.require(r.released == nil)
		r.released, r.relocks = address, true
	case !r.locks[i].used:
		r.stop("a lock that guards nothing is there to block")
	default:
		r.locks = slices.Delete(r.locks, i, i+1)
	}
	return r.number(0)
}

// mayAlias reports whether two different addresses may overlap.
func (r *run) mayAlias(x, y *term) bool {
	switch {
	case x.root().private || y.root().private:
		return false
	case x.op == opFieldAddr && y.op == opFieldAddr:
		return x.text == y.text && (x.a.op != opVariable || y.a.op != opVariable)
	case x.op >= opVariable && y.op >= opVariable:
		return x.op == opIndexAddr && y.op == opIndexAddr
	}
	// One is a bare pointer. Parameters that point to a flag and to a counter differ,
	// unless a caller shows otherwise.
	return x.op != opSymbol || y.op != opSymbol || r.env.Aliased(x.variable, y.variable)
}

// apart reports whether one address is a parameter that no caller is seen to point
// at the other.
func (r *run) apart(x, y *term) bool {
	if x.op != opSymbol {
		x, y = y, x
	}
	return x.op == opSymbol && x.variable.IsValid() && y.variable.IsValid() &&
		slices.ContainsFunc(r.top.code.Instrs, func(in flow.Instr) bool { return in.Op == flow.Param && in.Var == x.variable }) &&
		!r.env.Aliased(x.variable, y.variable)
}

// overwrites reports whether the cycle may write what a step reads, through
// another pointer. Atomics get the benefit of the doubt: they are for others to write.
func (r *run) overwrites(step *Step) bool {
	atomic := step.Kind == Atomic || step.Kind == Contended
	return slices.ContainsFunc(r.written, func(w *term) bool {
		return w != step.address && r.mayAlias(w, step.address) && (!atomic || !r.apart(w, step.address))
	})
}
