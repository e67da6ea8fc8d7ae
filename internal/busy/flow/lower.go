package flow

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"hash/crc32"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/checked"
)

const literalName = "a function literal"

// MaxConst bounds the constants, so that sums of a few cannot overflow.
const MaxConst = 1 << 56

// A lowerer lowers one function and the literals in it.
type lowerer struct {
	source    checked.Source
	routines  map[*ssa.Function]*Routine
	lastCases map[token.Pos]Flags
	callees   []*types.Func
}

// A body is a routine being lowered.
type body struct {
	*lowerer
	*Routine
	fn     *ssa.Function
	values map[ssa.Value]int
	names  map[ssa.Value]string
}

func (l *lowerer) routine(fn *ssa.Function, name string) *Routine {
	if r := l.routines[fn]; r != nil {
		return r
	}
	r := &Routine{Name: name, Start: fn.Syntax().Pos(), Blocks: make([]Block, len(fn.Blocks))}
	if r.RangeBody = fn.Synthetic != ""; r.RangeBody {
		r.Name = "the body of the range loop"
	}
	l.routines[fn] = r
	b := &body{l, r, fn, map[ssa.Value]int{}, map[ssa.Value]string{}}

	count := 0
	for i, block := range fn.Blocks {
		r.Blocks[i] = Block{First: count, Preds: indices(block.Preds), Succs: indices(block.Succs), Loop: -1}
		for _, in := range block.Instrs {
			if v, ok := in.(ssa.Value); ok {
				b.values[v] = count
			}
			if _, debug := in.(*ssa.DebugRef); !debug {
				count++
			}
		}
		r.Blocks[i].End = count
	}
	r.Instrs = make([]Instr, count, count+count/2+2)
	for _, block := range fn.Blocks {
		b.block(block)
	}
	for v, name := range b.names {
		if index, ok := b.values[v]; ok {
			r.Instrs[index].Name = name
		}
	}
	findLoops(r, fn)
	for _, literal := range fn.AnonFuncs {
		r.Closures = append(r.Closures, l.routine(literal, literalName))
	}
	return r
}

func indices(blocks []*ssa.BasicBlock) []int {
	all := make([]int, len(blocks))
	for i, b := range blocks {
		all[i] = b.Index
	}
	return all
}

func (b *body) block(block *ssa.BasicBlock) {
	out := &b.Blocks[block.Index]
	at := out.First
	var last *ssa.DebugRef
	for _, in := range block.Instrs {
		if isLocated(in) {
			out.Low, out.High = min(cmp.Or(out.Low, in.Pos()), in.Pos()), max(out.High, in.Pos())
		}
		if ref, ok := in.(*ssa.DebugRef); ok {
			if _, variable := ref.Object().(*types.Var); variable && !ref.IsAddr && b.names[ref.X] == "" {
				b.names[ref.X] = ref.Object().Name()
			}
			last = ref
			continue
		}
		lowered := b.instruction(in)
		lowered.Pos = in.Pos()
		if test, ok := in.(*ssa.If); ok {
			if last != nil && last.X == test.Cond {
				lowered.Pos = last.Expr.Pos()
			} else if _, comparison := test.Cond.(*ssa.BinOp); comparison {
				lowered.Pos = test.Cond.Pos() // the case of a switch
			}
		}
		b.Instrs[at] = lowered
		at++
	}
}

// isLocated reports whether an instruction's position tells which loop it is in. A
// phi, a loop variable's new copy and the store of a variadic argument are at a
// declaration, which may precede the loop.
func isLocated(in ssa.Instruction) bool {
	switch in.(type) {
	case *ssa.Phi, *ssa.Alloc, *ssa.Store:
		return false
	}
	return in.Pos().IsValid()
}

// op returns an instruction with the given operands.
func (b *body) op(op Op, text string, operands ...ssa.Value) Instr {
	in := Instr{Op: op, Text: text, Args: make([]int, 0, len(operands))}
	for _, v := range operands {
		if v == nil {
			continue
		}
		index, ok := b.values[v]
		if !ok {
			leaf := b.leaf(v)
			index = len(b.Instrs)
			b.values[v] = index
			b.Instrs = append(b.Instrs, leaf)
		}
		in.Args = append(in.Args, index)
	}
	return in
}

func (b *body) leaf(v ssa.Value) Instr {
	switch v := v.(type) {
	case *ssa.Const:
		return Constant(v.Value)
	case *ssa.Parameter:
		return Instr{Op: Param, N: int64(slices.Index(b.fn.Params, v)), Text: v.Name(), Var: v.Pos()}
	case *ssa.FreeVar:
		// go/ssa keeps the state of a range-over-func loop in variables of its own.
		return Instr{Op: Free, N: int64(slices.Index(b.fn.FreeVars, v)), Text: v.Name(), Var: v.Pos(), Flags: flagIf(invented(v.Name()), Private)}
	case *ssa.Global:
		return Instr{Op: Global, Text: v.Pkg.Pkg.Name() + "." + v.Name(), Var: v.Pos()}
	case *ssa.Function:
		return b.function(v)
	}
	return Instr{Op: Symbol, Text: v.Name()}
}

func invented(name string) bool { return strings.Contains(name, "$") }

// Constant returns the instruction for a constant; nil is a zero value.
func Constant(value constant.Value) Instr {
	if value == nil {
		return Instr{Op: Const}
	}
	switch value.Kind() {
	case constant.Bool:
		if constant.BoolVal(value) {
			return Instr{Op: Const, N: 1}
		}
		return Instr{Op: Const}
	case constant.String:
		if constant.StringVal(value) == "" {
			return Instr{Op: Const}
		}
		return distinct(value.String(), value.ExactString())
	}
	if n, exact := constant.Int64Val(constant.ToInt(value)); exact && -MaxConst < n && n < MaxConst {
		return Instr{Op: Const, N: n}
	}
	return Instr{Op: Symbol, Text: value.ExactString()}
}

// Sentinel returns the constant that stands for an error variable, such as "io.EOF".
func Sentinel(name string) Instr { return distinct(name, name) }

// distinct returns a constant that is not zero and equals only itself.
func distinct(text, identity string) Instr {
	return Instr{Op: Const, N: 1<<40 + int64(crc32.ChecksumIEEE([]byte(identity))), Text: text}
}

func (b *body) instruction(in ssa.Instruction) Instr {
	switch in := in.(type) {
	case *ssa.Alloc:
		return Instr{Op: Alloc, Text: in.Comment, Var: in.Pos(), Flags: flagIf(!in.Heap || invented(in.Comment), Private)}
	case *ssa.MakeSlice:
		out := b.op(Make, "", in.Len)
		out.Var = in.Pos()
		return out
	case *ssa.MakeChan, *ssa.MakeMap:
		return Instr{Op: Make, Var: in.Pos()}
	case *ssa.MakeClosure:
		out := b.function(in.Fn.(*ssa.Function))
		out.Op, out.Args = Closure, b.op(Closure, "", in.Bindings...).Args
		if in.Fn.Parent() == nil {
			out.N = -1
		}
		return out
	case *ssa.Phi:
		out := b.op(Phi, in.Comment, in.Edges...)
		out.Var = in.Pos()
		return out
	case *ssa.ChangeType:
		return b.op(Copy, "", in.X)
	case *ssa.ChangeInterface:
		return b.op(Copy, "", in.X)
	case *ssa.Convert:
		if is(in.Type(), types.IsFloat) != is(in.X.Type(), types.IsFloat) {
			return b.op(Apply, "convert", in.X)
		}
		return b.op(Copy, "", in.X)
	case *ssa.MakeInterface:
		return b.op(Box, "", in.X)
	case *ssa.FieldAddr:
		return b.field(FieldAddr, in.X, in.Field)
	case *ssa.Field:
		return b.field(Field, in.X, in.Field)
	case *ssa.IndexAddr:
		return b.op(IndexAddr, "", in.X, in.Index)
	case *ssa.Index:
		return b.op(Apply, "index", in.X, in.Index)
	case *ssa.Lookup:
		return b.op(Lookup, "", in.X, in.Index)
	case *ssa.Slice:
		switch {
		case in.Low == nil && in.High != nil:
			return b.op(Apply, Prefix, in.X, in.High)
		case in.Low != nil && in.High == nil:
			return b.op(Apply, Suffix, in.X, in.Low)
		}
		return b.op(Apply, "slice", in.X, in.Low, in.High, in.Max)
	case *ssa.TypeAssert:
		return b.op(Apply, "assert "+types.TypeString(in.AssertedType, (*types.Package).Name), in.X)
	case *ssa.Range:
		return b.op(Copy, "", in.X)
	case *ssa.Next:
		return b.op(Apply, "next", in.Iter)
	case *ssa.Extract:
		if picksAtRandom(in) {
			return Instr{Op: Work, Text: "the range picks an element of the map at random"}
		}
		out := b.op(Extract, "", in.Tuple)
		out.N = int64(in.Index)
		if call, ok := in.Tuple.(*ssa.Call); ok {
			out.Var = b.result(call.Common(), in.Index)
		}
		return out
	case *ssa.BinOp:
		return b.binary(in)
	case *ssa.UnOp:
		return b.unary(in)
	case *ssa.Store:
		return b.op(Store, "", in.Addr, in.Val)
	case *ssa.Select:
		return b.choice(in)
	case *ssa.Call:
		out := b.call(Call, in.Common())
		out.Flags |= flagIf(out.N > 0 && uses(in) == 0, Discarded) | flagIf(uses(in) > 1, Reused)
		return out
	case *ssa.Defer:
		return b.call(Defer, in.Common())
	case *ssa.RunDefers:
		return Instr{Op: RunDefers}
	case *ssa.If:
		out := b.op(If, "", in.Cond)
		switch cond := in.Cond.(type) {
		case *ssa.BinOp:
			out.Flags = b.lastCases[cond.Pos()]
		case *ssa.Extract:
			out.Flags = b.lastCases[cond.Tuple.Pos()]
		}
		return out
	case *ssa.Jump:
		return Instr{Op: Jump}
	case *ssa.Return:
		return b.op(Return, "", in.Results...)
	case *ssa.Panic:
		return Instr{Op: Panic}
	case *ssa.Send:
		return Instr{Op: Work, Text: "the send blocks or hands over a value"}
	case *ssa.Go:
		return Instr{Op: Work, Text: "starting a goroutine is progress"}
	case *ssa.MapUpdate:
		return Instr{Op: Work, Text: "updating a map is progress"}
	}
	return Instr{Op: Work, Text: "the computation is progress"}
}

// picksAtRandom reports whether a key or value comes from a range over a map that
// never takes a second turn.
func picksAtRandom(part *ssa.Extract) bool {
	next, ok := part.Tuple.(*ssa.Next)
	if !ok || next.IsString || part.Index == 0 || uses(part) == 0 {
		return false
	}
	// With no edge back to it, go/ssa joins the test to the block that starts the range.
	return next.Iter.(*ssa.Range).Block() == next.Block()
}

// uses counts what refers to v or its components, other than the debugger.
func uses(v ssa.Value) (n int) {
	for _, user := range *v.Referrers() {
		switch user := user.(type) {
		case *ssa.DebugRef:
		case *ssa.Extract:
			n += uses(user)
		default:
			n++
		}
	}
	return n
}

func (b *body) field(op Op, x ssa.Value, index int) Instr {
	t := x.Type().Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	fields, ok := t.(*types.Struct)
	if !ok {
		return Instr{Op: Work, Text: "a field of a type parameter is not followed"}
	}
	out := b.op(op, fields.Field(index).Name(), x)
	out.Var = fields.Field(index).Pos()
	return out
}

func (b *body) binary(in *ssa.BinOp) Instr {
	var out Instr
	switch integer := is(in.Type(), types.IsInteger); {
	case in.Op == token.EQL, in.Op == token.NEQ:
		out = b.op(Equal, "", in.X, in.Y)
	case in.Op == token.LSS, in.Op == token.GEQ:
		out = b.op(Less, "", in.X, in.Y)
	case in.Op == token.GTR, in.Op == token.LEQ:
		out = b.op(Less, "", in.Y, in.X)
	case in.Op == token.ADD && integer:
		return b.op(Add, "", in.X, in.Y)
	case in.Op == token.SUB && integer:
		return b.op(Sub, "", in.X, in.Y)
	default:
		return b.op(Apply, in.Op.String(), in.X, in.Y)
	}
	out.Flags = flagIf(in.Op == token.NEQ || in.Op == token.GEQ || in.Op == token.LEQ, Negated) |
		flagIf(is(in.X.Type(), types.IsUnsigned), Unsigned)
	return out
}

func (b *body) unary(in *ssa.UnOp) Instr {
	switch in.Op {
	case token.NOT:
		return b.op(Not, "", in.X)
	case token.ARROW:
		out := b.op(Receive, "", in.X)
		out.Flags, out.Arms = flagIf(in.CommaOk, CommaOk), []Arm{{Signal: effect.IsSignal(in.X.Type())}}
		return out
	case token.MUL:
		if global, ok := in.X.(*ssa.Global); ok && effect.IsError(in.Type()) && isSentinel(global.Name()) {
			return Sentinel(global.Pkg.Pkg.Name() + "." + global.Name())
		}
		if _, ok := in.Type().Underlying().(*types.Signature); ok {
			if fn := soleFunction(in.X); fn != nil {
				return b.function(fn)
			}
		}
		out := b.op(Load, "", in.X)
		_, channel := in.Type().Underlying().(*types.Chan)
		out.Flags = flagIf(channel || effect.IsContext(in.Type()), Handle)
		return out
	}
	return b.op(Apply, "unary "+in.Op.String(), in.X)
}

// isSentinel tells io.EOF and errEmpty from a variable such as err or lastErr.
func isSentinel(name string) bool {
	return name != "err" && (token.IsExported(name) || strings.HasPrefix(name, "err"))
}

func (b *body) choice(in *ssa.Select) Instr {
	var channels []ssa.Value
	var arms []Arm
	used := map[int]bool{}
	for _, user := range *in.Referrers() {
		if extract, ok := user.(*ssa.Extract); ok && uses(extract) > 0 {
			used[extract.Index] = true
		}
	}
	component := 2 // after the case's index and whether a value arrived
	for _, state := range in.States {
		arm := Arm{Send: state.Dir == types.SendOnly, Signal: effect.IsSignal(state.Chan.Type())}
		if !arm.Send {
			arm.Drops = !used[component]
			component++
		}
		channels, arms = append(channels, state.Chan), append(arms, arm)
	}
	out := b.op(Select, "", channels...)
	out.Arms, out.Flags = arms, flagIf(in.Blocking, Blocking)
	return out
}

func is(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func flagIf(condition bool, flag Flags) Flags {
	if condition {
		return flag
	}
	return 0
}
