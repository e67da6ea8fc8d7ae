// Package checked holds what both passes do with a type-checked package's
// syntax: find their way in it, build go/ssa for one function, and write the
// edit that imports a package.
//
// Nothing here changes the syntax or its types, which other analyzers share.
package checked

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// A Source is a type-checked package.
type Source struct {
	Fset  *token.FileSet
	Files []*ast.File
	Pkg   *types.Package
	Info  *types.Info
}

// File returns the file that holds pos, or nil.
func (s Source) File(pos token.Pos) *ast.File {
	for _, file := range s.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// InTest reports whether pos is in a test file.
func (s Source) InTest(pos token.Pos) bool {
	return strings.HasSuffix(s.Fset.File(pos).Name(), "_test.go")
}

// Line returns the line of pos in its file, whatever //line directives say.
func (s Source) Line(pos token.Pos) int { return s.Fset.PositionFor(pos, false).Line }

// Editable reports whether pos is in a file that the user can edit, and not in
// a translation such as cgo's.
func (s Source) Editable(pos token.Pos) bool {
	return s.Fset.PositionFor(pos, false).Filename == s.Fset.Position(pos).Filename
}

// HasComment reports whether a comment overlaps a range.
func (s Source) HasComment(from, to token.Pos) bool {
	groups := s.File(from).Comments
	i := sort.Search(len(groups), func(i int) bool { return groups[i].End() > from })
	return i < len(groups) && groups[i].Pos() < to
}

// DeclOf returns the top-level declaration of one of the package's objects, or nil.
func (s Source) DeclOf(object types.Object) ast.Decl {
	if object.Pkg() != s.Pkg {
		return nil
	}
	file := s.File(object.Pos())
	if file == nil {
		return nil
	}
	return file.Decls[sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > object.Pos() })]
}

// Body returns the declaration of one of the package's functions, if it has the
// same body in every build. Otherwise it returns nil.
func (s Source) Body(fn *types.Func) *ast.FuncDecl {
	decl, ok := s.DeclOf(fn.Origin()).(*ast.FuncDecl)
	if !ok || decl.Name.Pos() != fn.Pos() || decl.Body == nil || s.Constrained(s.File(decl.Pos())) {
		return nil
	}
	return decl
}

// Constrained reports whether some builds leave a file out.
func (s Source) Constrained(file *ast.File) bool {
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		if slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text) }) {
			return true
		}
	}
	name := filepath.Base(s.Fset.File(file.Package).Name())
	if !strings.Contains(name, "_") {
		return false
	}
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	matches, _ := nowhere.MatchFile("", name) // it fails only if the file cannot be read
	return !matches
}
