package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"example.com/govet-escape/internal/busy/effect"
)

// call lowers a call; its N is the number of results.
func (b *body) call(op Op, call *ssa.CallCommon) Instr {
	var out Instr
	builtin, _ := call.Value.(*ssa.Builtin)
	static, _ := call.Value.(*ssa.Function)
	switch {
	case builtin != nil:
		return b.builtin(op, builtin.Name(), call.Args)
	case static != nil && static.Parent() == nil:
		out = b.function(static)
		out.Op, out.Args, out.Var = op, b.op(op, "", call.Args...).Args, b.result(call, 0)
	default:
		out = b.op(op, "", append([]ssa.Value{call.Value}, call.Args...)...)
		if call.IsInvoke() {
			b.name(&out, call.Method, false)
		} else {
			out.Flags = Dynamic
			if effect.IsCancel(call.Value.Type()) {
				out.Flags, out.Effect, out.Text = 0, effect.Request, "the context's cancel function"
			}
		}
	}
	results := call.Signature().Results()
	out.N = int64(results.Len())
	out.Flags |= flagIf(out.N > 0 && effect.IsError(results.At(results.Len()-1).Type()), Fallible)
	return out
}

// result returns where a result of a call is declared, if it is a channel that
// a function of this package returns.
func (b *body) result(call *ssa.CallCommon, i int) token.Pos {
	if static := call.StaticCallee(); static != nil {
		if fn, ok := static.Object().(*types.Func); ok && fn.Pkg() == b.source.Pkg && i < fn.Signature().Results().Len() {
			result := fn.Origin().Signature().Results().At(i)
			if _, channel := result.Type().Underlying().(*types.Chan); channel {
				return result.Pos()
			}
		}
	}
	return token.NoPos
}

func (b *body) builtin(op Op, name string, args []ssa.Value) Instr {
	if op == Defer {
		return Instr{Op: Defer, Text: name}
	}
	switch name {
	case "len", "cap":
		if _, ok := args[0].Type().Underlying().(*types.Chan); !ok {
			_, isMap := args[0].Type().Underlying().(*types.Map)
			out := b.op(Apply, name, args...)
			out.Flags = flagIf(isMap, OfMap)
			return out
		}
		if name == "len" {
			return b.op(ChanLen, "", args...)
		}
		return b.op(ChanCap, "", args...)
	case "min", "max", "Add":
		return b.op(Apply, name, args...)
	case "append":
		// What is spread may be empty.
		if slice, ok := args[1].(*ssa.Slice); !ok || slice.High != nil {
			return b.op(Apply, name, args...)
		}
	case "ssa:deferstack":
		return Instr{Op: Const}
	case "print", "println":
		return Instr{Op: Call, Text: name, Effect: effect.Incidental}
	}
	return Instr{Op: Work, Text: name + " is progress"}
}

// function returns fn as a value, without its captures.
func (b *body) function(fn *ssa.Function) Instr {
	if fn.Parent() == b.fn {
		return Instr{Op: Closure, N: int64(slices.Index(b.fn.AnonFuncs, fn))}
	}
	if fn.Parent() != nil {
		return Instr{Op: Closure, N: -1, Literal: b.routine(fn, literalName)}
	}
	in := Instr{Op: Function, Text: fn.Name()}
	if object, ok := fn.Object().(*types.Func); ok {
		b.name(&in, object, true)
	}
	return in
}

// name sets the function that an instruction refers to.
func (b *body) name(in *Instr, fn *types.Func, static bool) {
	in.Text = NameOf(fn, b.source.Pkg)
	if in.Effect = effect.Of(fn); in.Effect != effect.Unknown {
		return
	}
	in.Effect = effect.ByConvention(fn)
	if static && fn.Pkg() != nil && in.Effect != effect.Incidental {
		in.Callee = KeyOf(fn)
		b.callees = append(b.callees, fn.Origin())
	}
}

// soleFunction returns the only literal that a captured variable ever holds.
func soleFunction(address ssa.Value) *ssa.Function {
	for {
		free, ok := address.(*ssa.FreeVar)
		if !ok {
			break
		}
		address = nil
		for _, user := range *free.Parent().Referrers() {
			if closure, ok := user.(*ssa.MakeClosure); ok {
				address = closure.Bindings[slices.Index(free.Parent().FreeVars, free)]
			}
		}
	}
	if _, ok := address.(*ssa.Alloc); !ok {
		return nil
	}
	stored := storedIn(address)
	if len(stored) != 1 {
		return nil
	}
	if closure, ok := stored[0].(*ssa.MakeClosure); ok {
		stored[0] = closure.Fn
	}
	if fn, ok := stored[0].(*ssa.Function); ok && fn.Parent() != nil {
		return fn
	}
	return nil
}

// storedIn lists what is stored in a variable, with nil for an unknown value.
func storedIn(address ssa.Value) []ssa.Value {
	var stored []ssa.Value
	for _, user := range *address.Referrers() {
		switch user := user.(type) {
		case *ssa.DebugRef, *ssa.UnOp:
		case *ssa.Store:
			stored = append(stored, user.Val)
		case *ssa.MakeClosure:
			stored = append(stored, storedIn(user.Fn.(*ssa.Function).FreeVars[slices.Index(user.Bindings, address)])...)
		default:
			stored = append(stored, nil)
		}
	}
	return stored
}
