package engine

import (
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// Compiled returns the top-level functions that the compiler makes code for in
// this package: its own, and the instances that they need.
//
// Those include all the methods of each generic type that is mentioned, called
// or not. Left out are the adapters that nothing refers to and, unless the
// analysis is Exhaustive, the types that an imported type hides.
func (a *Analysis) Compiled() []*ir.Func {
	if a.compiled != nil {
		return a.compiled
	}
	a.GraphsOf(a.Own()...) // first, so that what is priced below cannot change their verdicts
	w := a.mentionedByDeclarations(true)
	for _, fn := range a.Lowered.Unchanged() {
		w.body(fn, &layout.Substitution{Table: a.Program.Types})
	}
	a.compiled = a.Own()
	for i := 0; i < len(w.queue); i++ {
		fn := w.queue[i]
		a.Program.Guard(fn, func() {
			if a.inliner.Price(fn); fn.Kind == ir.Adapter {
				w.instance(fn.Origin, ir.Instance, fn.TypeArgs)
			} else if fn.Origin.Load(); !fn.Origin.Failed {
				w.body(fn.Origin, &layout.Substitution{Table: a.Program.Types, Args: fn.TypeArgs})
			}
		})
		if a.Graph(fn) != nil {
			a.compiled = append(a.compiled, fn)
		}
	}
	for _, fn := range a.compiled {
		if fn.Kind == ir.Instance && (fn.IsMethod() || w.exact[fn]) {
			a.adapted = append(a.adapted, fn)
		}
	}
	return a.compiled
}

// wrappers returns the functions that the compiler generates around others, as
// far as they matter: the closures that a wrapper inlines keep their positions,
// and are not inlined into, so they can have sites that the original lacks.
func (a *Analysis) wrappers() (wrappers []*ir.Func) {
	a.Compiled()
	for _, fn := range append(a.Lowered.Wrapped(true), a.adapted...) {
		if fn.Inlining.Possible && (fn.Foreign || len(fn.Closures) > 0) {
			a.Program.Guard(fn, func() { wrappers = append(wrappers, a.wrapperOf(fn)) })
		}
	}
	return wrappers
}

// typeIsKnown reports whether the type of which fn is a method is read before
// inlining. Only then does the compiler analyse the method.
func (a *Analysis) typeIsKnown(fn *ir.Func) bool {
	if a.early == nil {
		a.early = a.mentionedByDeclarations(false)
		for _, t := range append(a.earlyTypes, a.Lowered.GenericTypes()...) {
			a.early.typ(t)
		}
	}
	return a.early.funcs[a.instances.Of(fn.Origin, ir.Instance, fn.TypeArgs)]
}

// mentions collects the instances that code mentions before it is inlined.
type mentions struct {
	*Analysis
	types map[*layout.Type]bool
	funcs map[*ir.Func]bool
	exact map[*ir.Func]bool // the instances asked for with closed type arguments
	queue []*ir.Func
	deep  bool // whether to look inside the types of other packages
}

// mentionedByDeclarations starts with the package-level types and variables.
func (a *Analysis) mentionedByDeclarations(deep bool) *mentions {
	w := &mentions{Analysis: a, types: map[*layout.Type]bool{}, funcs: map[*ir.Func]bool{}, exact: map[*ir.Func]bool{}, deep: deep}
	for _, t := range a.Lowered.DeclaredTypes() {
		w.typ(t)
	}
	return w
}

func (w *mentions) instance(template *ir.Func, kind ir.FuncKind, args []*layout.Type) {
	if fn := w.instances.Of(template, kind, args); fn.Origin != nil && !w.funcs[fn] {
		w.funcs[fn], w.queue = true, append(w.queue, fn)
	}
}

func (w *mentions) body(fn *ir.Func, args *layout.Substitution) {
	for _, v := range append(fn.Params[:len(fn.Params):len(fn.Params)], fn.Results...) {
		w.typ(args.Apply(v.Type))
	}
	if fn.Body == nil {
		return
	}
	ir.WalkWithClosures(fn.Body, func(n *ir.Node) {
		w.typ(args.Apply(n.Type))
		if n.Func != nil && n.Func.Origin != nil {
			calleeArgs := args.ApplyAll(n.Func.TypeArgs)
			for _, arg := range calleeArgs {
				w.typ(arg)
			}
			w.instance(n.Func.Origin, n.Func.Kind, calleeArgs)
			w.exact[n.Func] = true // or it is an open reference, and never looked up
		}
	})
}

func (w *mentions) typ(t *layout.Type) {
	if t == nil || w.types[t] {
		return
	}
	w.types[t] = true
	for _, part := range t.Parts {
		w.typ(part)
	}
	if t.Form != layout.Named || len(t.Parts) == 0 && !w.deep {
		return
	}
	w.typ(t.Underlying())
	if len(t.Parts) > 0 {
		for _, method := range w.templatesOf(t) {
			if len(method.Generic.MethodsOnly) == len(t.Parts) { // not a method with type parameters of its own
				w.instance(method, ir.Instance, t.Parts)
			}
		}
	}
}

// templatesOf returns the methods of an instance of a generic type.
func (a *Analysis) templatesOf(t *layout.Type) []*ir.Func {
	if methods, own := a.Lowered.Templates(t); own {
		return methods
	}
	return a.imports.Templates(t)
}
