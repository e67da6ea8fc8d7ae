package lower

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"example.com/govet-escape/internal/ir"
)

// Instantiated returns what the compiler instantiates for the package even if
// nothing calls it: the adapter of each generic function that it names, and all
// the methods of each generic type that its types contain, however deep. It
// leaves out those that the package has no summary for, and so cannot call.
func (pkg *Package) Instantiated() []*ir.Func {
	w := instanceWalk{pkg: pkg, seen: map[types.Type]bool{}}
	info := pkg.source.Info
	byPosition := func(x, y *ast.Ident) int { return int(x.Pos() - y.Pos()) }
	for _, name := range slices.SortedFunc(maps.Keys(info.Instances), byPosition) {
		instance := info.Instances[name]
		w.walk(instance.Type)
		if obj, ok := info.Uses[name].(*types.Func); ok && obj.Signature().Recv() == nil {
			w.add(obj, instance.TypeArgs)
		}
	}
	for _, objects := range []map[*ast.Ident]types.Object{info.Defs, info.Uses} {
		for _, name := range slices.SortedFunc(maps.Keys(objects), byPosition) {
			if obj := objects[name]; obj != nil {
				w.walk(obj.Type())
			}
		}
	}
	return w.found
}

type instanceWalk struct {
	pkg   *Package
	seen  map[types.Type]bool
	found []*ir.Func
}

func (w *instanceWalk) add(obj *types.Func, typeArgs *types.TypeList) {
	args := w.pkg.types.list(typeArgs)
	if fn, found := w.pkg.find(obj); found && obj.Name() != "_" && !anyOpen(args) && len(args) == len(typeParams(obj.Origin().Signature())) {
		w.found = append(w.found, w.pkg.instance(fn, ir.Adapter, args))
	}
}

func (w *instanceWalk) walk(t types.Type) {
	t = types.Unalias(t)
	if _, basic := t.(*types.Basic); basic || t == nil || w.seen[t] {
		return
	}
	w.seen[t] = true
	eachPart(t, func(types.Object) bool { return true }, w.walk)
	if named, ok := t.(*types.Named); ok && (named.TypeParams().Len() == 0 || named.TypeArgs().Len() > 0 && !w.pkg.types.of(named).Open) {
		w.walk(named.Underlying())
		for method := range named.Methods() {
			w.walk(method.Type())
			if named.TypeArgs().Len() > 0 {
				w.add(method, named.TypeArgs())
			}
		}
	}
}
