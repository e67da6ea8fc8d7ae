package cycle

import (
	"slices"

	"example.com/govet-escape/internal/busy/flow"
)

// execute returns the value of an instruction, if it has one and the path goes on.
func (r *run) execute(f *frame, in *flow.Instr) *term {
	arg := func(i int) *term { return f.value(in.Args[i]) }
	switch in.Op {
	case flow.Alloc, flow.Make:
		made := r.symbol(opFresh, in.Text, in.Var)
		if len(in.Args) > 0 {
			made.length = arg(0)
		}
		return made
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
			if !r.apply("len", arg(1)).isZero() {
				r.stop("append is progress")
			}
			return arg(0)
		}
		if len(in.Args) > 0 && arg(0).op == opFailure {
			r.stop("the loop tells one error from another")
		}
		value := f.pure(in, f.value)
		if in.Is(flow.OfMap) {
			r.readContents(arg(0), value)
		}
		return value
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
		step.Via = r.stack[1].code.Name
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
		if step.late = r.trip > 0; step.late {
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
