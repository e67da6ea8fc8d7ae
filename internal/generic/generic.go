// Package generic instantiates templates the way the compiler does.
//
// A generic function is compiled once per shape of its type arguments, in each
// package that uses it. A shape is an underlying type, and all pointers share
// one where the constraint is only a set of methods. What the shape does not
// tell comes from a dictionary at run time, so a method called on a type
// parameter stays a dynamic call.
//
// Instances are made on request and get their bodies on first use.
package generic

import (
	"fmt"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// MaxInstances bounds the instances with bodies in one package. A few lines can
// ask for exponentially many; the largest real packages have a few thousand.
const MaxInstances = 200_000

// Instances interns the instances that one package uses.
type Instances struct {
	program *ir.Program
	known   map[key]*ir.Func
	closed  []*ir.Func
	loaded  int
}

type key struct {
	origin *ir.Func
	kind   ir.FuncKind
	args   uint64
}

// New returns an empty set of instances.
func New(program *ir.Program) *Instances {
	return &Instances{program: program, known: map[key]*ir.Func{}}
}

// Of returns the ir.Instance or ir.Adapter of a template. With open arguments
// the result is only a reference, for use in another template.
func (in *Instances) Of(origin *ir.Func, kind ir.FuncKind, args []*layout.Type) *ir.Func {
	if origin.Generic == nil {
		return origin // its summary is missing, which has been reported
	}
	open := false
	for _, arg := range args {
		open = open || arg.Open
	}
	if kind == ir.Instance && !open {
		args = in.shapes(origin.Generic, args)
	}
	k := key{origin: origin, kind: kind}
	for _, arg := range args {
		k.args = layout.Mix(k.args+1, arg.ID)
	}
	fn := in.known[k]
	if fn == nil {
		fn = &ir.Func{
			Kind: kind, Package: origin.Package, Name: origin.Name, Display: origin.Display,
			Origin: origin, TypeArgs: args,
		}
		if !open {
			fn.Loader, in.closed = in.load, append(in.closed, fn)
		}
		in.known[k] = fn
	}
	return fn
}

// Closed returns the instances and adapters asked for so far, in that order.
func (in *Instances) Closed() []*ir.Func { return in.closed }

func (in *Instances) shapes(generic *ir.Generic, args []*layout.Type) []*layout.Type {
	shapes := make([]*layout.Type, len(args))
	for i, arg := range args {
		shapes[i] = in.shape(arg, generic.MethodsOnly[i])
	}
	return shapes
}

func (in *Instances) shape(arg *layout.Type, methodsOnly bool) *layout.Type {
	types := in.program.Types
	if methodsOnly && arg.Is(layout.Pointer) && !arg.Elem().OffHeap() {
		if elem := arg.Elem(); in.program.Target.Release < 27 && elem.HasShape && elem.Form != layout.Shape {
			return arg
		}
		arg = types.PointerTo(types.Basic(layout.Uint, "uint8", 1))
	}
	return types.ShapeOf(arg)
}

func (in *Instances) load(fn *ir.Func) {
	origin := fn.Origin
	fn.Pos, fn.Pragmas = origin.Pos, origin.Pragmas // it may have been declared after it was used
	in.program.Guard(fn, func() {
		origin.Load()
		if fn.Failed = origin.Failed; fn.Failed {
			return
		}
		if in.loaded++; in.loaded > MaxInstances {
			panic(fmt.Sprintf("the package needs more than %d instances of generic functions", MaxInstances))
		}
		types := &layout.Substitution{Table: in.program.Types, Args: fn.TypeArgs}
		copier := ir.Copier{Program: in.program, From: origin, To: fn, Types: types}
		if fn.Kind == ir.Adapter {
			fn.Params, fn.Results = copier.Signature()
			in.adapt(fn)
			return
		}
		copier.Instance = func(callee *ir.Func) *ir.Func {
			return in.Of(callee.Origin, callee.Kind, types.ApplyAll(callee.TypeArgs))
		}
		copier.Whole()
	})
}

// adapt supplies the dictionary for callers that cannot.
//
//	f := slices.Sort[[]int] // func(x []int) { Sort[shape](&dictionary, x) }
func (in *Instances) adapt(fn *ir.Func) {
	p := in.program
	last := len(fn.Params) - 1
	args := p.Uses(fn.Params)
	args[last] = p.MakeInt(ir.Dict, fn.Pos, fn.Params[last].Type, ir.StaticWord)
	fn.Params = fn.Params[:last]
	p.Forward(fn, p.Ref(fn.Pos, in.Of(fn.Origin, ir.Instance, fn.TypeArgs), fn.IsMethod()), args)
}
