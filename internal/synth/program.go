// Package synth writes Go programs for testing the analysis, and shrinks them.
//
// A program is one file in each of three packages, where top imports mid and
// low, and mid imports low. It is a pure function of its seed, and well typed by
// construction: the generator asks for an expression of a type, never the other
// way round. Programs are compiled but not run, so they may loop or panic.
//
// Package-level names carry the seed. Many programs can therefore share the
// three packages, which spares the cost of starting the compiler for each.
package synth

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
)

const (
	module       = "synth"
	packageCount = 3
)

// packageNames lists the packages, each before those that may import it.
func packageNames() [packageCount]string { return [...]string{"low", "mid", "top"} }

// A Program is the source of one file for each package.
type Program struct {
	Seed  uint64
	Files [packageCount]string
}

// FileName is the name that the program's file has in every package.
func (p Program) FileName() string { return fmt.Sprintf("p%d.go", p.Seed) }

// String returns the program's files as a txtar archive.
func (p Program) String() string {
	var b strings.Builder
	for i, name := range packageNames() {
		fmt.Fprintf(&b, "-- %s/%s --\n%s", name, p.FileName(), p.Files[i])
	}
	return b.String()
}

// WriteModule writes programs with distinct seeds into dir, as one module.
func WriteModule(dir string, programs ...Program) error {
	for i, name := range packageNames() {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o777); err != nil {
			return err
		}
		for _, p := range programs {
			if err := os.WriteFile(filepath.Join(dir, name, p.FileName()), []byte(p.Files[i]), 0o666); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module "+module+"\n\ngo 1.26\n"), 0o666)
}

// Check returns the program's first syntax or type error.
func (p Program) Check() error {
	fset := token.NewFileSet()
	checked := importer{"unsafe": types.Unsafe}
	for i, name := range packageNames() {
		file, err := parser.ParseFile(fset, name, p.Files[i], parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body == nil {
				return fmt.Errorf("%s has no body", f.Name) // go/types allows for assembly
			}
		}
		config := types.Config{Importer: checked, GoVersion: "go1.26"}
		path := module + "/" + name
		if checked[path], err = config.Check(path, fset, []*ast.File{file}, nil); err != nil {
			return err
		}
	}
	return nil
}

type importer map[string]*types.Package

func (known importer) Import(path string) (*types.Package, error) {
	if pkg, ok := known[path]; ok {
		return pkg, nil
	}
	return nil, fmt.Errorf("no package %s", path)
}
