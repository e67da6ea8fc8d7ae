package driver

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// maxTypeErrors is how many errors of one package are shown, as by the compiler.
const maxTypeErrors = 10

// goVersion returns the language version that the go command compiles n for.
func (r *run) goVersion(n *node) string {
	if n.Module == nil {
		return fmt.Sprintf("go1.%d", r.target.Release)
	}
	return "go" + cmp.Or(n.Module.GoVersion, "1.16") // what a go.mod without a go line means
}

func (r *run) typeCheck(n *node, s *syntax, imports importer) (*types.Package, *types.Info, []Error) {
	var errs []Error
	config := types.Config{
		Importer:  imports,
		Sizes:     r.sizes,
		GoVersion: r.goVersion(n),
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			// A message that starts with a tab continues the previous one.
			if len(errs) < maxTypeErrors && !strings.HasPrefix(e.Msg, "\t") {
				errs = append(errs, Error{n.path, plain(s.fset.Position(e.Pos)), e.Msg})
			}
		},
	}
	info := newInfo(s.files)
	pkg, _ := config.Check(n.path, s.fset, s.files, info) // errs has the errors
	return pkg, info, errs
}

// newInfo returns maps that are large enough for files. Counting the nodes
// costs much less than growing the maps.
func newInfo(files []*ast.File) *types.Info {
	var names, others, selectors, definitions, scopes int
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Ident:
				names++
			case *ast.SelectorExpr:
				selectors++
			case *ast.BasicLit, *ast.CallExpr, *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr, *ast.IndexExpr,
				*ast.CompositeLit, *ast.ParenExpr, *ast.SliceExpr, *ast.ArrayType, *ast.TypeAssertExpr:
				others++
			case *ast.Field:
				definitions += len(node.Names)
			case *ast.ValueSpec:
				definitions += len(node.Names)
			case *ast.AssignStmt:
				if node.Tok == token.DEFINE {
					definitions += len(node.Lhs)
				}
			case *ast.FuncDecl, *ast.TypeSpec:
				definitions++
			case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.CaseClause:
				scopes++
			}
			return true
		})
	}
	uses := names - definitions
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, uses+others),
		Defs:         make(map[*ast.Ident]types.Object, definitions),
		Uses:         make(map[*ast.Ident]types.Object, uses),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, selectors),
		Scopes:       make(map[ast.Node]*types.Scope, scopes),
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		FileVersions: map[*ast.File]string{},
	}
}

// An importer holds one package's imports, by the path in its source.
type importer map[string]*types.Package

func (r *run) newImporter(n *node) (importer, error) {
	imports := importer{"unsafe": types.Unsafe}
	for _, imported := range n.imports {
		api, err := r.api(imported)
		if err != nil {
			return nil, err
		}
		imports[imported.path] = api.types
	}
	for written, id := range n.ImportMap { // vendored packages
		imports[written] = imports[withoutVariant(id)]
	}
	return imports, nil
}

func (i importer) Import(path string) (*types.Package, error) {
	if pkg := i[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("the go command did not find it")
}
