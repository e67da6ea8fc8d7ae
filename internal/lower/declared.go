package lower

import (
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// Unchanged lowers the package's functions again, without its templates. The
// stages have changed those in Funcs.
func (pkg *Package) Unchanged() []*ir.Func {
	funcs := pkg.initializers()
	for _, fn := range pkg.Funcs {
		if d, ok := pkg.decls[fn]; ok && fn.Generic == nil {
			funcs = append(funcs, pkg.Variant(fn, d))
		}
	}
	return funcs
}

// DeclaredTypes returns the types of the package-level variables, and those
// that its type declarations are written with, if they are closed.
func (pkg *Package) DeclaredTypes() []*layout.Type {
	var list []*layout.Type
	scope := pkg.source.Pkg.Scope()
	for _, name := range scope.Names() {
		obj := scope.Lookup(name)
		switch obj.(type) {
		case *types.Var, *types.TypeName:
			t := pkg.types.of(obj.Type())
			if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
				t = t.Underlying()
			}
			if !t.Open {
				list = append(list, t)
			}
		}
	}
	return list
}

// Templates returns the methods of a generic type, given any of its instances.
// It reports false unless this package declares the type.
func (pkg *Package) Templates(t *layout.Type) (methods []*ir.Func, own bool) {
	named := pkg.types.generic[t.Label]
	if named == nil || named.Obj().Pkg() != pkg.source.Pkg {
		return nil, false
	}
	for method := range named.Methods() {
		if method.Name() != "_" {
			methods = append(methods, pkg.Func(method))
		}
	}
	return methods, true
}
