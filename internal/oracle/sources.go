package oracle

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A listedPackage is an object that go list -json prints.
type listedPackage struct {
	ImportPath, Dir     string
	GoFiles, CgoFiles   []string
	Deps                []string
	DepOnly, Incomplete bool
	Error               *struct{ Err string }
}

func (p listedPackage) files() []string { return slices.Concat(p.GoFiles, p.CgoFiles) }

type fileLine struct {
	file string
	line int
}

// sources gives both sides the same file names and finds generic declarations.
type sources struct {
	dir          string // the go command's working folder
	packages     map[string]listedPackage
	dependencies map[string]bool   // the folders of the packages that are not named
	directed     map[string]bool   // files that a //line directive names
	generic      map[fileLine]bool // lines in generic declarations
	declared     map[fileLine]int  // the column by which the compiler knows a generic function
}

func newSources(dir string) *sources {
	return &sources{
		dir:          dir,
		packages:     map[string]listedPackage{},
		dependencies: map[string]bool{},
		declared:     map[fileLine]int{},
		directed:     map[string]bool{},
		generic:      map[fileLine]bool{},
	}
}

func (s *sources) add(pkg listedPackage) {
	s.packages[pkg.ImportPath] = pkg
	if s.dependencies[pkg.Dir] = pkg.DepOnly; !pkg.DepOnly {
		for _, name := range pkg.files() {
			s.scan(filepath.Join(pkg.Dir, name))
		}
	}
}

// dependsOnAny reports whether a package is in the set or imports one that is.
func (s *sources) dependsOnAny(importPath string, set map[string]bool) bool {
	return set[importPath] || slices.ContainsFunc(s.packages[importPath].Deps, func(dep string) bool { return set[dep] })
}

// inUserSource rejects the wrappers' pseudo-file and cgo's own files. To a
// loader, those are entries of the build cache, whose names end in "-d".
func inUserSource(file string) bool {
	name := filepath.Base(file)
	return file != "" && !strings.HasPrefix(name, "<") && !strings.HasPrefix(name, "_cgo_") &&
		(!strings.HasSuffix(name, "-d") || filepath.Ext(name) != "")
}

// printedFile makes a file name in the output of a package absolute.
func (s *sources) printedFile(importPath, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	// The compiler prints a directive's name as written; go/token takes it to
	// be relative to the file that holds the directive.
	if file := filepath.Join(s.packages[importPath].Dir, name); s.directed[file] {
		return file
	}
	// The go command shortens paths as text: run in /m/a, it prints /m/ab/x.go
	// as .b/x.go.
	if rest, ok := strings.CutPrefix(name, "."); ok && !strings.HasPrefix(filepath.ToSlash(rest), "./") {
		if _, err := os.Stat(s.dir + rest); err == nil {
			return filepath.Clean(s.dir + rest)
		}
	}
	return filepath.Join(s.dir, name)
}

// predictedFile makes the file name in one of our lines absolute.
func (s *sources) predictedFile(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	if pkg, ok := s.packages[path.Dir(name)]; ok {
		return filepath.Join(pkg.Dir, path.Base(name))
	}
	return name
}

func (s *sources) inDependency(l Line) bool {
	return s.dependencies[filepath.Dir(l.File)] && !s.directed[l.File]
}

// inAdapter reports whether a line is about the wrapper that supplies a generic
// function's dictionary. All of that is at the function's own position, which
// it shares with the cost of the instance that it calls.
func (s *sources) inAdapter(l Line, c claim) bool {
	name, _, _ := strings.Cut(l.Text, " with cost ")
	return s.declared[fileLine{l.File, l.Line}] == l.Column && l.Column != 0 && (c.kind != Cost || !strings.Contains(name, "go.shape"))
}

// scan notes a file's generic declarations and //line directives.
func (s *sources) scan(name string) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
	if err != nil {
		return // the compiler reports it
	}
	file := fset.File(syntax.Pos())
	for _, offset := range file.Lines() {
		if adjusted := file.Position(file.Pos(offset)).Filename; adjusted != name {
			s.directed[adjusted] = true
		}
	}
	ast.Inspect(syntax, func(n ast.Node) bool {
		if !isGeneric(n) {
			return true
		}
		if decl, ok := n.(*ast.FuncDecl); ok {
			at := file.Position(decl.Name.Pos())
			if decl.Recv != nil {
				at = file.Position(decl.Recv.Opening)
			}
			s.declared[fileLine{at.Filename, at.Line}] = at.Column
		}
		first, last := file.PositionFor(n.Pos(), false).Line, file.PositionFor(n.End(), false).Line
		for line := first; line <= last; line++ {
			adjusted := file.Position(file.LineStart(line))
			s.generic[fileLine{adjusted.Filename, adjusted.Line}] = true
		}
		return false
	})
}

func isGeneric(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.TypeSpec:
		return n.TypeParams != nil
	case *ast.FuncDecl:
		if n.Recv.NumFields() == 0 {
			return n.Type.TypeParams != nil
		}
		receiver := ast.Unparen(n.Recv.List[0].Type)
		if star, ok := receiver.(*ast.StarExpr); ok {
			receiver = ast.Unparen(star.X)
		}
		_, plain := receiver.(*ast.Ident)
		return !plain || n.Type.TypeParams != nil
	}
	return false
}
