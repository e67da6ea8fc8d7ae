package checked

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Insert returns the edit that inserts text at pos.
func Insert(pos token.Pos, text string) analysis.TextEdit { return Replace(pos, pos, text) }

// Replace returns the edit that replaces a range by text.
func Replace(from, to token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: from, End: to, NewText: []byte(text)}
}

// Lookup returns what a name means at pos, or nil.
func (s Source) Lookup(name string, pos token.Pos) types.Object {
	_, object := s.Info.Scopes[s.File(pos)].Innermost(pos).LookupParent(name, pos)
	return object
}

// Import returns how to qualify a member of a top-level standard package at
// some positions of one file, and the edit that imports the package if need be.
// Taken, if not nil, tells the names that a new import must avoid although no
// file in sight declares them.
func (s Source) Import(path, member string, at []token.Pos, taken func(name string) bool) (qualifier string, edits []analysis.TextEdit) {
	file := s.File(at[0])
	means := func(name string, want types.Object) bool {
		return !slices.ContainsFunc(at, func(pos token.Pos) bool { return s.Lookup(name, pos) != want })
	}
	for _, spec := range file.Imports {
		if name := s.Info.PkgNameOf(spec); name != nil && name.Imported().Path() == path {
			if name.Name() == "." && means(member, name.Imported().Scope().Lookup(member)) {
				return "", nil
			}
			if means(name.Name(), name) {
				return name.Name() + ".", nil
			}
		}
	}
	quoted := strconv.Quote(path)
	name, spec := path, quoted
	for i := 1; !means(name, nil) || taken != nil && taken(name); i++ {
		if name = "go" + path; i > 1 {
			name += fmt.Sprint(i)
		}
		spec = name + " " + quoted
	}
	return name + ".", []analysis.TextEdit{s.addImport(file, quoted, spec)}
}

func (s Source) addImport(file *ast.File, quoted, spec string) analysis.TextEdit {
	first := file.Decls[0]
	var doc *ast.CommentGroup
	switch first := first.(type) {
	case *ast.FuncDecl:
		doc = first.Doc
	case *ast.GenDecl:
		doc = first.Doc
		if first.Tok == token.IMPORT && first.Lparen.IsValid() {
			return s.addToGroup(first, quoted, spec)
		}
	}
	if doc != nil {
		return Insert(doc.Pos(), "import "+spec+"\n\n")
	}
	if decl, ok := first.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
		only := decl.Specs[0].(*ast.ImportSpec)
		if only.Comment != nil || s.HasComment(decl.Pos(), decl.End()) {
			return Insert(first.Pos(), "import "+spec+"\n")
		}
		specs := []string{only.Path.Value, spec}
		if only.Name != nil {
			specs[0] = only.Name.Name + " " + specs[0]
		}
		if !isStandard(only) {
			specs[0], specs[1] = spec+"\n", specs[0]
		} else if only.Path.Value > quoted {
			slices.Reverse(specs)
		}
		return Replace(only.Pos(), only.End(), "(\n\t"+strings.Join(specs, "\n\t")+"\n)")
	}
	return Insert(first.Pos(), "import "+spec+"\n\n")
}

// addToGroup keeps the standard library's paths together and in order.
func (s Source) addToGroup(group *ast.GenDecl, quoted, spec string) analysis.TextEdit {
	var last *ast.ImportSpec
	for _, other := range group.Specs {
		other := other.(*ast.ImportSpec)
		if !isStandard(other) || last != nil && s.Line(other.Pos()) > s.Line(last.End())+1 {
			break
		}
		if other.Doc == nil && other.Path.Value > quoted {
			return Insert(other.Pos(), spec+"\n\t")
		}
		last = other
	}
	switch count := len(group.Specs); {
	case count > 0 && s.Line(group.Specs[count-1].End()) == s.Line(group.Rparen):
		return Insert(group.Specs[count-1].End(), "; "+spec)
	case last != nil && last.Comment == nil:
		return Insert(last.End(), "\n\t"+spec)
	}
	return Insert(group.Rparen, "\t"+spec+"\n")
}

func isStandard(spec *ast.ImportSpec) bool {
	root, _, _ := strings.Cut(spec.Path.Value, "/")
	return !strings.Contains(root, ".")
}
