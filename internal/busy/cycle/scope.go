package cycle

import (
	"cmp"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

// A scope evaluates a routine's values without running it: its constants and
// parameters, and what it computed before the loop began.
type scope struct {
	*search
	code     *flow.Routine
	args     []*term // nil if the caller is unknown
	captures []*term
	known    map[int]*term
	depth    int // of the definitions being followed
}

// maxDefinitions is how far back from the loop a value's definition is followed.
const maxDefinitions = 16

func (s *scope) before(index int) *term {
	t := s.known[index]
	if t != nil {
		return t
	}
	in := &s.code.Instrs[index]
	if s.depth < maxDefinitions || in.Op <= flow.Function {
		s.depth++
		t = s.define(in)
		s.depth--
	}
	if t == nil || t.size >= maxSize/4 {
		t = s.symbol(opSymbol, in.Text, in.Var)
	}
	if t.label == "" && (t.op == opSymbol || t.op == opApply || in.Op == flow.Make) {
		t.label = in.Name
	}
	if s.known == nil {
		s.known = map[int]*term{}
	}
	s.known[index] = t
	return t
}

func (s *scope) define(in *flow.Instr) *term {
	switch in.Op {
	case flow.Const:
		if in.Text != "" && in.Text[0] != '"' {
			s.sentinels[in.N] = effect.Lasts(in.Text)
		}
		return s.number(in.N)
	case flow.Symbol:
		return s.intern(shape{op: opSymbol, text: in.Text})
	case flow.Global:
		return s.declared(shape{op: opVariable, text: s.env.Unqualify(in.Text)}, in.Var)
	case flow.Param:
		if int(in.N) < len(s.args) {
			return s.args[in.N]
		}
	case flow.Free, flow.Alloc:
		if in.Op == flow.Free && int(in.N) < len(s.captures) {
			return s.captures[in.N]
		}
		// A variable is the same in the function that declares it and in any literal.
		t := s.declared(shape{op: opVariable, text: in.Text, n: int64(in.Var)}, in.Var)
		if !in.Var.IsValid() {
			t = s.symbol(opVariable, in.Text, in.Var)
		}
		t.private = in.Is(flow.Private)
		return t
	case flow.Make:
		return s.symbol(opVariable, "", in.Var)
	case flow.Load:
		address := s.before(in.Args[0])
		if in.Is(flow.Handle) {
			return s.initial(address)
		}
		return s.symbol(opSymbol, address.String(), address.variable)
	case flow.Call:
		return s.result(in)
	default:
		return s.pure(in, s.before)
	}
	return nil
}

// result follows a call made before the loop into a function with no branches,
// such as one that returns an iterator or a field.
func (s *scope) result(in *flow.Instr) *term {
	args := operands(in, s.before)
	if in.Effect == effect.Derive {
		child := s.intern(shape{op: opApply, text: derived, n: int64(in.Pos), a: s.of(opErr, args[0])})
		return s.list([]*term{child, s.symbol(opSymbol, "cancel", in.Var)})
	}
	var callee *flow.Routine
	if in.Callee != "" && in.N == 1 && s.env.Has(in.Callee) {
		callee = s.env.Routine(in.Callee)
	}
	if callee == nil || len(callee.Blocks) != 1 {
		if t := s.pureCall(in.Effect, in.Text, args); t != nil {
			return t
		}
		return s.symbol(opSymbol, cmp.Or(in.Text, "f")+"(…)", in.Var)
	}
	last := &callee.Instrs[callee.Blocks[0].End-1]
	if last.Op != flow.Return {
		return nil
	}
	inner := &scope{search: s.search, code: callee, args: args, depth: s.depth}
	return inner.before(last.Args[0])
}

func operands(in *flow.Instr, value func(int) *term) []*term {
	all := make([]*term, len(in.Args))
	for i, arg := range in.Args {
		all[i] = value(arg)
	}
	return all
}

// pure evaluates an instruction that depends on its operands alone, and returns
// nil for any other.
func (s *scope) pure(in *flow.Instr, value func(int) *term) *term {
	arg := func(i int) *term { return value(in.Args[i]) }
	switch in.Op {
	case flow.Function, flow.Closure:
		closure := shape{op: opClosure, a: s.list(operands(in, value)), code: in.Literal}
		if in.Op == flow.Closure && in.N >= 0 {
			closure.code = s.code.Closures[in.N]
		} else if in.Literal == nil {
			closure.call = in
		}
		return s.intern(closure)
	case flow.Copy:
		return arg(0)
	case flow.FieldAddr:
		return s.declared(shape{op: opFieldAddr, a: arg(0), text: in.Text}, in.Var)
	case flow.IndexAddr:
		return s.intern(shape{op: opIndexAddr, a: arg(0), b: arg(1)})
	case flow.Field:
		return s.field(arg(0), in.Text, in.Var)
	case flow.Extract:
		t := s.extract(arg(0), in.N)
		if t.op == opApply {
			t.variable = cmp.Or(t.variable, in.Var)
		}
		return t
	case flow.Box:
		return s.of(opBox, arg(0))
	case flow.Not:
		return s.not(arg(0))
	case flow.Add:
		return s.add(arg(0), arg(1))
	case flow.Sub:
		return s.subtract(arg(0), arg(1))
	case flow.Equal, flow.Less:
		compare := s.equal
		if in.Op == flow.Less {
			compare = s.less
		}
		if in.Is(flow.Negated) {
			return s.not(compare(arg(0), arg(1)))
		}
		return compare(arg(0), arg(1))
	case flow.Apply:
		return s.apply(in.Text, operands(in, value)...)
	case flow.ChanCap:
		return s.apply("cap", arg(0))
	}
	return nil
}

// pureCall is pure for a library function.
func (s *search) pureCall(e effect.Effect, name string, args []*term) *term {
	switch e {
	case effect.Nothing:
		return s.number(0)
	case effect.Identity:
		return args[0]
	case effect.Pure, effect.Tidy:
		if e == effect.Tidy && args[0].isZero() {
			return args[0]
		}
		return s.intern(shape{op: opApply, text: name, a: args[0], b: s.list(args[1:])})
	case effect.Sum:
		return s.add(args[0], args[1])
	case effect.Difference:
		return s.subtract(args[0], args[1])
	case effect.Less:
		return s.less(args[0], args[1])
	case effect.Greater:
		return s.less(args[1], args[0])
	case effect.Equal:
		return s.equal(args[0], args[1])
	case effect.NewError:
		return s.intern(shape{op: opNewError})
	case effect.Background:
		return s.intern(shape{op: opApply, text: background})
	case effect.Done:
		return s.of(opDone, args[0])
	}
	return nil
}
