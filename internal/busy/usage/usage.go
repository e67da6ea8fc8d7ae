// Package usage indexes what a package does with its variables, fields and
// channels: the evidence, from outside a loop, that a cycle can really occur.
//
// A variable is named by the position of its declaration, a channel with no
// variable by the parenthesis of its make, and a function by its name or its func
// keyword. The index ignores which object a field belongs to. Variables that a
// channel flows between form one class, as do a pointer parameter and the
// variables that it is given.
//
// Looking up every identifier of a package is dear. So variables are indexed by
// spelling and resolved when asked about, and only a question about a channel or
// a class starts the walk that uses types.
package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"example.com/govet-escape/internal/checked"
)

// An Index describes one package. It is not safe for concurrent use.
type Index struct {
	source    checked.Source
	spellings []func() *spellings
	declared  map[token.Pos]*ast.Ident
	writes    map[token.Pos][]mention
	traffic   func() *traffic
}

// New returns a package's indexes without and with its tests. They share their
// work, and do none until asked.
func New(source checked.Source) (withoutTests, withTests *Index) {
	var files, testFiles []*ast.File
	for _, file := range source.Files {
		if source.InTest(file.Pos()) {
			testFiles = append(testFiles, file)
		} else {
			files = append(files, file)
		}
	}
	product := sync.OnceValue(func() *spellings { return spell(files) })
	tests := sync.OnceValue(func() *spellings { return spell(testFiles) })
	index := func(files []*ast.File, parts ...func() *spellings) *Index {
		return &Index{
			source: source, spellings: parts, declared: map[token.Pos]*ast.Ident{}, writes: map[token.Pos][]mention{},
			traffic: sync.OnceValue(func() *traffic { return trace(source, files) }),
		}
	}
	return index(files, product), index(source.Files, product, tests)
}

// A site is a place in a function. A deferred literal is part of the function
// that defers it.
type site struct {
	pos      token.Pos
	in       token.Pos
	deferred bool
}

// Context stands for any context, in a list of variables.
const Context token.Pos = -1

// NamedForQuitting reports whether a name is one that programs give to a
// channel that is closed to stop them.
func NamedForQuitting(name string) bool {
	name = strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	return slices.ContainsFunc([]string{"quit", "stop", "done", "shutdown", "cancel", "clos", "exit", "dying"},
		func(word string) bool { return strings.Contains(name, word) })
}

// nameOf returns the identifier that names what e denotes, or nil.
func nameOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

// variableOf returns the variable or field that e denotes, or nil.
func variableOf(info *types.Info, e ast.Expr) *types.Var {
	name := nameOf(e)
	if name == nil {
		return nil
	}
	object := info.Uses[name]
	if object == nil {
		object = info.Defs[name]
	}
	v, _ := object.(*types.Var)
	return v
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func isChannel(t types.Type) bool { return is[*types.Chan](t) }
