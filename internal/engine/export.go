package engine

import (
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/summary"
)

// Fact returns what importers need.
func (a *Analysis) Fact() *summary.Fact {
	return a.imports.Export(summary.Package{
		Fset: a.Fset, Surfaces: a.Lowered.Surfaces(a.Exhaustive), Bodies: a.Lowered.Reexported(a.inlinedImports()),
		Analyse: a.order.From, Methods: a.Lowered.Methods, Templates: a.Lowered.Templates,
	})
}

// inlinedImports returns the foreign functions that the package inlines anywhere.
func (a *Analysis) inlinedImports() []*ir.Func {
	if a.Mode.Off {
		return nil
	}
	for _, fn := range a.Own() {
		a.expand(fn)
	}
	for _, fn := range a.instances.Closed() {
		if fn.Inlining.Judged {
			a.expand(fn)
		}
	}
	for _, method := range a.Lowered.Wrapped(false) {
		if method.Foreign && method.Inlining.Possible {
			a.Program.Guard(method, func() { a.inliner.Expand(a.wrapperOf(method)) })
		}
	}
	var inlined []*ir.Func
	seen := map[*ir.Func]bool{}
	for _, call := range a.Program.Calls {
		if call.Callee.Foreign && !seen[call.Callee] {
			seen[call.Callee], inlined = true, append(inlined, call.Callee)
		}
	}
	return inlined
}

// wrapperOf returns a function that only calls method, and has no position.
func (a *Analysis) wrapperOf(method *ir.Func) *ir.Func {
	wrapper := &ir.Func{Kind: ir.Thunk}
	wrapper.Params, wrapper.Results = (&ir.Copier{Program: a.Program, From: method.Pristine(), To: wrapper}).Signature()
	a.Program.Forward(wrapper, a.Program.Ref(ir.Pos{}, method, method.IsMethod()), a.Program.Uses(wrapper.Params))
	return wrapper
}
