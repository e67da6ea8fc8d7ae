package lower

import (
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// Surfaces returns what importers can reach of the package: first its own
// surface, then that of each of its types that can be reached from there. With
// hidden, it also follows unexported fields and methods.
func (pkg *Package) Surfaces(hidden bool) []*ir.Surface {
	w := surfaceWalk{pkg: pkg, hidden: hidden, seen: map[types.Type]bool{}, queued: map[*types.Named]bool{}}
	w.start(0)
	scope := pkg.source.Pkg.Scope()
	for _, name := range scope.Names() {
		if obj := scope.Lookup(name); obj.Exported() {
			if fn, ok := obj.(*types.Func); ok {
				w.current.Funcs = append(w.current.Funcs, pkg.Func(fn))
			}
			w.walk(obj.Type())
		}
	}
	for i := 0; i < len(w.queue); i++ {
		named := w.queue[i]
		w.start(surfaceKey(named))
		if named.TypeParams().Len() > 0 {
			w.current.Generic = pkg.types.of(named)
		}
		for method := range named.Methods() {
			if pkg.visible(method) && method.Name() != "_" {
				w.current.Funcs = append(w.current.Funcs, pkg.Func(method))
			}
			if hidden || method.Exported() {
				w.walk(method.Type())
			}
		}
		w.walk(named.Underlying())
	}
	return w.all
}

func surfaceKey(t *types.Named) uint64 {
	return layout.Hash("surface", t.Obj().Pkg().Path(), t.Obj().Name())
}

type surfaceWalk struct {
	pkg     *Package
	hidden  bool
	all     []*ir.Surface
	current *ir.Surface
	seen    map[types.Type]bool // for the current surface
	queue   []*types.Named
	queued  map[*types.Named]bool
}

func (w *surfaceWalk) start(key uint64) {
	w.current = &ir.Surface{Key: key}
	w.all = append(w.all, w.current)
	clear(w.seen)
}

func (w *surfaceWalk) walk(t types.Type) {
	t = types.Unalias(t)
	if _, basic := t.(*types.Basic); basic || w.seen[t] {
		return
	}
	w.seen[t] = true
	eachPart(t, func(member types.Object) bool {
		field, ok := member.(*types.Var)
		return w.hidden || member.Exported() || ok && field.Embedded()
	}, w.walk)
	switch t := t.(type) {
	case *types.Named:
		w.named(t.Origin())
	case *types.TypeParam: // inference can turn a constraint's term into an argument
		for _, term := range terms(t.Constraint()) {
			w.walk(term)
		}
	}
}

// eachPart visits the types that t is written with, skipping the fields and
// methods that include rejects.
func eachPart(t types.Type, include func(types.Object) bool, visit func(types.Type)) {
	switch t := t.(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			visit(arg)
		}
	case *types.Map:
		visit(t.Key())
		visit(t.Elem())
	case interface{ Elem() types.Type }:
		visit(t.Elem())
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				visit(v.Type())
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if include(field) {
				visit(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			if include(method) {
				visit(method.Type())
			}
		}
	}
}

func (w *surfaceWalk) named(origin *types.Named) {
	switch obj := origin.Obj(); {
	case obj.Pkg() == nil:
	case obj.Pkg().Scope().Lookup(obj.Name()) != obj: // a local type has no methods of its own
		w.walk(origin.Underlying())
	default:
		w.current.Types = append(w.current.Types, surfaceKey(origin))
		if obj.Pkg() == w.pkg.source.Pkg && !w.queued[origin] {
			w.queued[origin] = true
			w.queue = append(w.queue, origin)
		}
	}
}
