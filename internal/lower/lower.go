// Package lower turns a type-checked package into ir. It is the only stage
// that sees go/ast and go/types.
//
// It does what the compiler's front end does before it prices or analyses
// anything: it drops statically dead code, spells out conversions, packs
// variadic arguments, wraps the calls of go and defer, and rewrites
// range-over-func into closures. Nodes carry the positions that the compiler
// prints, which are not always those of go/ast.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/generic"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
	"example.com/govet-escape/internal/rewrite"
)

// A Source is a package without errors.
type Source struct {
	Fset  *token.FileSet
	Files []*ast.File
	Pkg   *types.Package
	Info  *types.Info
	// ReadFile, if not nil, returns the text of one of the files.
	ReadFile func(name string) ([]byte, error)
}

// A Package is the lowered form of a Source.
type Package struct {
	// Funcs lists the initializers, then the declared functions and templates,
	// in the compiler's order.
	Funcs []*ir.Func
	// Missing lists the imported functions that have no summary, or a failed one.
	Missing []*ir.Func

	source    Source
	program   *ir.Program
	instances *generic.Instances
	imported  func(key uint64) *ir.Func
	types     *typeMap
	funcs     map[*types.Func]*ir.Func
	decls     map[*ir.Func]Declaration
	globals   map[*types.Var]*ir.Node
	numbers   map[*layout.Type]*ir.Node
	blank     *ir.Node

	boxed      map[*layout.Type]types.Type
	methodSets map[*layout.Type][]ir.MethodEntry
	// dispatched holds the unexported methods that are called through an
	// interface. No other can be reached by devirtualization.
	dispatched map[string]bool

	bound []*ir.Func // the methods that are used as values

	textOf *token.File // the file last read
	text   []byte

	locals  map[*types.Var]*ir.Var
	pending []*ir.Node // statements of the lists that are being built
}

// Lower lowers a package. Imported finds a function of another package by its
// key, and returns nil if there is none.
func Lower(program *ir.Program, source Source, instances *generic.Instances, imported func(key uint64) *ir.Func) *Package {
	pkg := &Package{
		source: source, program: program, instances: instances, imported: imported,
		types:      newTypeMap(program.Types),
		funcs:      map[*types.Func]*ir.Func{},
		decls:      map[*ir.Func]Declaration{},
		globals:    map[*types.Var]*ir.Node{},
		numbers:    map[*layout.Type]*ir.Node{},
		blank:      program.NewNode(ir.Blank, ir.Pos{}, nil),
		boxed:      map[*layout.Type]types.Type{},
		methodSets: map[*layout.Type][]ir.MethodEntry{},
		dispatched: map[string]bool{},
		locals:     map[*types.Var]*ir.Var{},
	}
	pkg.Funcs = pkg.initializers()
	for _, file := range source.Files {
		comments := file.Comments
		for _, decl := range file.Decls {
			var leading []*ast.CommentGroup
			for len(comments) > 0 && comments[0].Pos() < decl.End() {
				if comments[0].Pos() < decl.Pos() {
					leading = append(leading, comments[0])
				}
				comments = comments[1:]
			}
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Name != "_" {
				pkg.declaration(file, decl, leading)
			}
		}
	}
	return pkg
}

// Func returns the function or template that an object stands for.
func (pkg *Package) Func(obj *types.Func) *ir.Func {
	fn, found := pkg.find(obj)
	if fn.Foreign && fn.Failed && (!found || !slices.Contains(pkg.Missing, fn)) {
		pkg.funcs[obj.Origin()] = fn
		pkg.Missing = append(pkg.Missing, fn)
	}
	return fn
}

func (pkg *Package) find(obj *types.Func) (fn *ir.Func, found bool) {
	obj = obj.Origin()
	if fn := pkg.funcs[obj]; fn != nil {
		return fn, true
	}
	name := obj.Name()
	if recv := obj.Signature().Recv(); recv != nil {
		name = receiverBase(recv.Type()).Obj().Name() + "." + name
	}
	key := ir.FuncKey(obj.Pkg().Path(), name)
	foreign := obj.Pkg() != pkg.source.Pkg
	if foreign {
		fn = pkg.imported(key)
	}
	if fn == nil {
		fn = &ir.Func{Package: obj.Pkg().Path(), Name: name, Display: obj.Pkg().Name() + "." + name, Key: key}
		if foreign {
			fn.Foreign, fn.Failed = true, true
			return fn, false
		}
		fn.Generic = pkg.describeGeneric(obj.Signature())
	}
	pkg.funcs[obj] = fn
	return fn, true
}

func receiverBase(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func (pkg *Package) declaration(file *ast.File, decl *ast.FuncDecl, leading []*ast.CommentGroup) {
	obj := pkg.source.Info.Defs[decl.Name].(*types.Func)
	fn := pkg.Func(obj)
	fn.Pos, fn.Pragmas = ir.PosOf(decl.Name.Pos()), pragmas(leading)
	if decl.Recv != nil {
		fn.Pos = ir.PosOf(decl.Recv.Opening)
	}
	pkg.Funcs = append(pkg.Funcs, fn)
	pkg.decls[fn] = Declaration{file, decl, pkg.source.Info}
	pkg.define(fn, pkg.decls[fn])
}

// A Declaration is the source of a function.
type Declaration struct {
	File *ast.File
	Decl *ast.FuncDecl
	Info *types.Info
}

// Declaration returns the source of a function or template of this package.
func (pkg *Package) Declaration(fn *ir.Func) (Declaration, bool) {
	d, ok := pkg.decls[fn]
	return d, ok
}

// Variant lowers a declaration as a stand-in for fn, to try a change on.
// Nothing refers to the result; even a recursive call still calls fn.
func (pkg *Package) Variant(fn *ir.Func, d Declaration) *ir.Func {
	variant := &ir.Func{Package: fn.Package, Name: fn.Name, Display: fn.Display, Pos: fn.Pos, Pragmas: fn.Pragmas, Generic: fn.Generic}
	pkg.define(variant, d)
	return variant
}

func (pkg *Package) define(fn *ir.Func, d Declaration) {
	pkg.build(fn, func(b *builder) {
		sig := d.Info.Defs[d.Decl.Name].(*types.Func).Signature()
		b.info, b.perLoop = d.Info, pkg.hasPerLoopVariables(d.File)
		pkg.types.enter(typeParams(sig))
		b.declareSignature(sig)
		if fn.Generic != nil {
			b.dict = b.NewVar(fn, ir.Param, ".dict", fn.Pos, pkg.types.word())
			fn.Params = append(fn.Params, b.dict)
		}
		if d.Decl.Body != nil {
			fn.Body = b.block(d.Decl.Body)
		}
	})
}

func (pkg *Package) hasPerLoopVariables(file *ast.File) bool {
	language := pkg.source.Info.FileVersions[file]
	return language == "" || version.Compare(language, "go1.22") >= 0
}

// pragmas reads the directives between a function and the declaration before
// it. They need not touch the function.
func pragmas(groups []*ast.CommentGroup) ir.Pragmas {
	var all ir.Pragmas
	for _, group := range groups {
		for _, comment := range group.List {
			text, ok := strings.CutPrefix(comment.Text, "//go:")
			if !ok {
				continue
			}
			switch verb, _, _ := strings.Cut(text, " "); verb {
			case "noinline", "cgo_unsafe_args", "yeswritebarrierrec":
				all |= ir.NoInline
			case "noescape":
				all |= ir.NoEscape
			case "uintptrkeepalive":
				all |= ir.UintptrKeepAlive
			case "uintptrescapes":
				all |= ir.UintptrEscapes
			}
		}
	}
	return all
}

// A builder lowers one top-level function, with its closures.
type builder struct {
	*ir.Program
	pkg  *Package
	info *types.Info

	fn       *ir.Func // the innermost function, which may be a range body
	frame    *frame   // the innermost function of the source
	dict     *ir.Var
	dead     bool // the code will be dropped, and must capture nothing
	perLoop  bool
	labels   map[types.Object]int64
	captured map[capture]bool
	// discarded is nil until the function calls b.Loop; see rewrite.KeepBenchmarksAlive.
	discarded map[*ir.Node][]*layout.Type
}

type capture struct {
	fn *ir.Func
	v  *ir.Var
}

func (pkg *Package) build(fn *ir.Func, lower func(*builder)) {
	b := &builder{Program: pkg.program, pkg: pkg, info: pkg.source.Info, fn: fn, frame: &frame{fn: fn}}
	ok := pkg.program.Guard(fn, func() {
		if lower(b); b.discarded != nil {
			rewrite.KeepBenchmarksAlive(pkg.program, fn, b.discarded)
		}
	})
	if !ok {
		fn.Body, fn.Closures, pkg.pending = nil, nil, nil
	}
	pkg.types.enter(nil)
}

func (b *builder) typ(t types.Type) *layout.Type { return b.pkg.types.of(t) }

// declareSignature gives the current function its parameters and results.
func (b *builder) declareSignature(sig *types.Signature) {
	declare := func(list *[]*ir.Var, class ir.Class, prefix string, obj *types.Var) {
		v := b.declare(obj, class)
		if v.Name == "" || v.Name == "_" {
			v.Name = prefix + strconv.Itoa(len(*list))
		}
		*list = append(*list, v)
	}
	if sig.Recv() != nil {
		declare(&b.fn.Params, ir.Param, "~p", sig.Recv())
	}
	for param := range sig.Params().Variables() {
		declare(&b.fn.Params, ir.Param, "~p", param)
	}
	for result := range sig.Results().Variables() {
		declare(&b.fn.Results, ir.Result, "~r", result)
	}
}

func (b *builder) declare(obj *types.Var, class ir.Class) *ir.Var {
	v := b.NewVar(b.fn, class, obj.Name(), ir.PosOf(obj.Pos()), b.typ(obj.Type()))
	b.pkg.locals[obj] = v
	return v
}

func (b *builder) temp(pos ir.Pos, typ *layout.Type) *ir.Var {
	return b.NewVar(b.fn, ir.Auto, "", pos, typ)
}

// use returns the node of v, and captures v if it belongs to an outer function.
func (b *builder) use(v *ir.Var) *ir.Node {
	for fn := b.fn; !b.dead && fn != v.Owner && !b.captured[capture{fn, v}]; fn = fn.Parent {
		if b.captured == nil {
			b.captured = map[capture]bool{}
		}
		b.captured[capture{fn, v}] = true
		fn.Captures = append(fn.Captures, v)
	}
	return v.Node
}

// closure returns a closure whose function fill completes, as the current one.
func (b *builder) closure(kind ir.FuncKind, pos token.Pos, typ *layout.Type, fill func(*ir.Func)) *ir.Node {
	outer := b.fn
	b.fn = &ir.Func{Kind: kind, Display: "func literal", Pos: ir.PosOf(pos)}
	b.fn.Adopt(outer)
	n := b.NewNode(ir.Closure, b.fn.Pos, typ)
	n.Func = b.fn
	fill(b.fn)
	if b.dict != nil && kind != ir.Thunk {
		b.use(b.dict)
	}
	b.fn = outer
	return n
}

func (b *builder) funcLit(lit *ast.FuncLit) *ir.Node {
	sig := b.info.TypeOf(lit).(*types.Signature)
	return b.closure(ir.Literal, lit.Pos(), b.typ(sig), func(fn *ir.Func) {
		outer := b.frame
		b.frame = &frame{fn: fn}
		b.declareSignature(sig)
		fn.Body = b.block(lit.Body)
		b.frame = outer
	})
}
