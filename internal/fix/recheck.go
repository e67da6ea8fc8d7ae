package fix

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/lower"
)

// recheck type-checks the new text of the function.
//
// The real package is shared with other analyzers, and checking even an
// expression in it adds to its scopes. So the text is checked in a package of
// the same path, whose scope borrows the real objects that the text names.
func (fn *function) recheck(text string, proposals []*proposal) (variant engine.Variant, ok bool) {
	const header = "package p;"
	fset := token.NewFileSet()
	if gap := int(fn.Decl.Pos()) - len(header) - fset.Base(); gap > 0 {
		fset.AddFile("", -1, gap-1)
	}
	file, err := parser.ParseFile(fset, "", header+text, parser.SkipObjectResolution)
	if err != nil {
		return variant, false
	}
	decl := file.Decls[0].(*ast.FuncDecl)
	// A blank method is not added to its receiver's type.
	file.Name.Name, decl.Name.Name = fn.Pkg.Name(), "_"

	pkg := types.NewPackage(fn.Pkg.Path(), fn.Pkg.Name())
	imports, named := importer{}, map[string]bool{}
	use := func(name string, imported *types.Package) {
		imports[imported.Path()], named[name] = imported, true
		spec := &ast.ImportSpec{Name: ast.NewIdent(name), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(imported.Path())}}
		file.Decls = append(file.Decls, &ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}})
	}
	for _, p := range proposals {
		if p.constant != nil {
			pkg.Scope().Insert(p.constant)
		}
		if p.imported != "" && !named[p.imported] {
			use(p.imported, fn.stringsPackage())
			variant.KeepsNothing = fn.stringsPackage().Scope().Lookup("Clone").(*types.Func)
		}
	}
	scope := fn.Info.Scopes[fn.declaration.File]
	for n := range ast.Preorder(decl) {
		if name, ok := n.(*ast.Ident); ok && !named[name.Name] {
			named[name.Name] = true
			switch in, object := scope.LookupParent(name.Name, token.NoPos); object := object.(type) {
			case *types.PkgName:
				use(name.Name, object.Imported())
			default:
				if object != nil && in != types.Universe {
					pkg.Scope().Insert(object)
				}
			}
		}
	}

	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	ok = true
	config := types.Config{
		GoVersion: fn.Info.FileVersions[fn.declaration.File],
		Importer:  imports,
		Sizes:     &types.StdSizes{WordSize: fn.a.WordSize, MaxAlign: fn.a.WordSize},
		// The checker objects to the borrowed receiver, and to an import whose name
		// turns out to mean something else. Only the body has changed.
		Error: func(err error) {
			problem, _ := err.(types.Error) //nolint:errorlint // the checker passes it unwrapped
			ok = ok && !checked.Holds(decl.Body, problem.Pos)
		},
	}
	_ = types.NewChecker(&config, fset, pkg, info).Files([]*ast.File{file}) // Error has seen it
	variant.Declaration = lower.Declaration{File: fn.declaration.File, Decl: decl, Info: info}
	return variant, ok
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

// stringsPackage returns package strings, or else as much of it as a fix uses.
func (f *fixer) stringsPackage() *types.Package {
	if f.strings != nil {
		return f.strings
	}
	for _, imported := range f.Pkg.Imports() {
		if imported.Path() == "strings" {
			f.strings = imported
			return imported
		}
	}
	f.strings = types.NewPackage("strings", "strings")
	text := func() *types.Tuple {
		return types.NewTuple(types.NewParam(token.NoPos, f.strings, "", types.Typ[types.String]))
	}
	f.strings.Scope().Insert(types.NewFunc(token.NoPos, f.strings, "Clone", types.NewSignatureType(nil, nil, nil, text(), text(), false)))
	f.strings.MarkComplete()
	return f.strings
}
