package fix

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A fix that changes a package-level name must also suit the files that this
// build leaves out. No host lists them all, so the package's folder is read.
// That only ever withholds a fix. Test files count as unseen even where a host
// passes them, so that all hosts offer the same fixes.

// unseen returns the contents of the folder's other source files, and whether
// they could all be read.
func (f *fixer) unseen() ([][]byte, bool) {
	if f.others != nil {
		return f.others.contents, f.others.complete
	}
	f.others = &otherFiles{}
	seen := map[string]bool{}
	var dir string
	for _, file := range f.Files {
		if name := f.Fset.File(file.Package).Name(); f.Editable(file.Package) && !ast.IsGenerated(file) {
			dir, seen[name] = filepath.Dir(name), !f.InTest(file.Package)
		} else {
			seen[name] = true
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, false
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if seen[name] || entry.IsDir() || strings.IndexAny(entry.Name(), "._") == 0 || filepath.Ext(name) != ".go" && filepath.Ext(name) != ".s" {
			continue
		}
		content, err := f.read(name)
		if err != nil { // most hosts refuse test files
			if content, err = os.ReadFile(name); err != nil {
				return nil, false
			}
		}
		f.others.contents = append(f.others.contents, content)
	}
	f.others.complete = true
	return f.others.contents, true
}

type otherFiles struct {
	contents [][]byte
	complete bool
	declared map[string]bool // the answers of declaredUnseen
}

// mentionedUnseen reports whether an unseen file may hold a name.
func (f *fixer) mentionedUnseen(name string) bool {
	contents, complete := f.unseen()
	word := regexp.MustCompile(`(^|\W)` + name + `($|\W)`)
	return !complete || slices.ContainsFunc(contents, func(content []byte) bool {
		return bytes.Contains(content, []byte(name)) && word.Match(content)
	})
}

// declaredUnseen reports whether an unseen file declares a name at its top level.
func (f *fixer) declaredUnseen(name string) bool {
	contents, _ := f.unseen()
	if known, ok := f.others.declared[name]; ok {
		return known
	}
	declared := slices.ContainsFunc(contents, func(content []byte) bool {
		// Most mentions are an import and its uses.
		if bytes.Count(content, []byte(name)) == bytes.Count(content, []byte(name+"."))+bytes.Count(content, []byte(name+`"`)) {
			return false
		}
		file, _ := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
		return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool { return declares(decl, name) })
	})
	if f.others.declared == nil {
		f.others.declared = map[string]bool{}
	}
	f.others.declared[name] = declared
	return declared
}

func declares(decl ast.Decl, name string) bool {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return decl.Recv == nil && decl.Name.Name == name
	case *ast.GenDecl:
		return slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				return spec.Name.Name == name
			case *ast.ValueSpec:
				return slices.ContainsFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == name })
			}
			return false
		})
	}
	return false
}
