package lower

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"example.com/govet-escape/internal/ir"
)

// Reexported returns those of the inlined foreign functions whose bodies the
// compiler passes on to importers.
//
// A package can inline a function of an indirect import only if some direct
// import has inlined it, and mentions it in its export data. That holds much
// more than our facts do: every field and method of every type that it names.
func (pkg *Package) Reexported(inlined []*ir.Func) []*ir.Func {
	w := exportWalk{
		pkg: pkg, inlined: map[*ir.Func]bool{}, seen: map[types.Type]bool{},
		funcs: map[*ir.Func]bool{}, named: map[qualifiedName]bool{},
	}
	for _, fn := range inlined {
		w.inlined[fn] = true
	}
	w.visit = w.walk
	scope := pkg.source.Pkg.Scope()
	for _, name := range scope.Names() {
		if obj := scope.Lookup(name); obj.Exported() {
			w.object(obj)
		}
	}
	var passed []*ir.Func
	for _, fn := range inlined {
		if w.funcs[fn] || fn.IsMethod() && w.named[receiverName(fn)] {
			passed = append(passed, fn)
		}
	}
	return passed
}

type qualifiedName struct{ pkg, name string }

func receiverName(method *ir.Func) qualifiedName {
	name, _, _ := strings.Cut(method.Name, ".")
	return qualifiedName{method.Package, name}
}

type exportWalk struct {
	pkg     *Package
	inlined map[*ir.Func]bool
	visit   func(types.Type)

	seen  map[types.Type]bool
	funcs map[*ir.Func]bool
	named map[qualifiedName]bool
}

func (w *exportWalk) object(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok {
		w.function(w.pkg.funcs[fn.Origin()])
	}
	w.walk(obj.Type())
}

func (w *exportWalk) walk(t types.Type) {
	t = types.Unalias(t)
	if _, basic := t.(*types.Basic); basic || t == nil {
		return
	}
	switch t.(type) {
	case *types.Interface, *types.Struct: // these can lead back to themselves, or fan out
		if w.seen[t] {
			return
		}
		w.seen[t] = true
	}
	eachPart(t, func(types.Object) bool { return true }, w.visit)
	named, ok := t.(*types.Named)
	if !ok || named.Obj().Pkg() == nil || w.seen[named.Origin()] {
		return
	}
	named = named.Origin()
	w.seen[named] = true
	w.named[qualifiedName{named.Obj().Pkg().Path(), named.Obj().Name()}] = true
	w.walk(named.Underlying())
	for method := range named.Methods() {
		w.object(method)
	}
}

// function follows the body of fn, which may be nil, if that is exported.
func (w *exportWalk) function(fn *ir.Func) {
	if fn != nil && fn.Origin != nil {
		fn = fn.Origin
	}
	if fn == nil || w.funcs[fn] {
		return
	}
	w.funcs[fn] = true
	if fn.IsMethod() {
		w.named[receiverName(fn)] = true
	}
	if d, own := w.pkg.decls[fn]; own && d.Decl.Body != nil && (fn.Generic != nil || fn.Inlining.Possible) {
		ast.Inspect(d.Decl.Body, func(n ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && d.Info.Uses[name] != nil {
				w.object(d.Info.Uses[name])
			}
			return true
		})
	} else if fn.Foreign && (fn.Generic != nil || w.inlined[fn]) {
		ir.WalkWithClosures(fn.Pristine().Body, func(n *ir.Node) {
			if n.Op != ir.Closure {
				w.function(n.Func)
			}
		})
	}
}

// Wrapped returns the methods that the compiler calls from wrappers of its own
// making: those used as values, those that the package's types promote, and
// those with value receivers, which pointers get too. Without own, it may leave
// out the package's own methods.
func (pkg *Package) Wrapped(own bool) []*ir.Func {
	wrapped := slices.Clone(pkg.bound)
	scope := pkg.source.Pkg.Scope()
	for _, name := range scope.Names() {
		named, ok := scope.Lookup(name).Type().(*types.Named)
		if !ok || named.Obj() != scope.Lookup(name) || named.TypeParams().Len() > 0 || !own && !pkg.embedsForeign(named) {
			continue
		}
		for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
			method := selection.Obj().(*types.Func)
			if types.IsInterface(method.Signature().Recv().Type()) || len(selection.Index()) == 1 && hasPointerReceiver(method) {
				continue
			}
			if fn, found := pkg.find(method); found && fn.Generic == nil {
				wrapped = append(wrapped, fn)
			}
		}
	}
	return wrapped
}

// embedsForeign reports whether t has a concrete type of another package among
// its embedded fields. What a local field embeds is found under its own name.
func (pkg *Package) embedsForeign(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if field := fields.Field(i); field.Embedded() && !types.IsInterface(field.Type()) {
			if named := receiverBase(field.Type()); named != nil && named.Obj().Pkg() != pkg.source.Pkg {
				return true
			}
		}
	}
	return false
}
