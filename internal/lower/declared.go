package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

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
	for _, file := range pkg.source.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && (decl.Tok == token.VAR || decl.Tok == token.TYPE) {
				for _, spec := range decl.Specs {
					list = pkg.appendTypes(list, spec)
				}
			}
		}
	}
	return slices.DeleteFunc(list, func(t *layout.Type) bool { return t.Open })
}

func (pkg *Package) appendTypes(list []*layout.Type, spec ast.Spec) []*layout.Type {
	info := pkg.source.Info
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			list = append(list, pkg.types.of(info.Defs[name].Type()))
		}
	case *ast.TypeSpec:
		if spec.Name.Name != "_" {
			list = append(list, pkg.types.of(info.TypeOf(spec.Type)))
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

// GenericTypes returns the closed instances of generic types that the compiler
// reads for the package: those that the things it names lead to, through any
// field or method.
func (pkg *Package) GenericTypes() []*layout.Type {
	var found []*layout.Type
	seen := map[types.Type]bool{}
	var walk func(types.Type)
	walk = func(t types.Type) {
		t = types.Unalias(t)
		if _, basic := t.(*types.Basic); basic || seen[t] {
			return
		}
		seen[t] = true
		eachPart(t, func(types.Object) bool { return true }, walk)
		named, ok := t.(*types.Named)
		if !ok {
			return
		}
		if named.TypeParams().Len() > 0 {
			if pkg.types.of(named).Open {
				return
			}
			found = append(found, pkg.types.of(named))
		}
		walk(named.Underlying())
		for method := range named.Methods() {
			walk(method.Type())
		}
	}
	for _, obj := range pkg.source.Info.Uses {
		walk(obj.Type())
	}
	slices.SortFunc(found, func(x, y *layout.Type) int { return cmp.Compare(x.ID, y.ID) })
	return found
}
