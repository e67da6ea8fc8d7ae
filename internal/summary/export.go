package summary

import (
	"go/token"
	"path/filepath"
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// A Package is what Export needs to know about the package that it sums up.
type Package struct {
	Fset     *token.FileSet
	Surfaces []*ir.Surface // the package's own first
	// Bodies lists the foreign functions that importers can inline thanks to it.
	Bodies []*ir.Func
	// Analyse sets the tags of one of the package's functions.
	Analyse func(*ir.Func)
	// Methods returns the methods of a type that the package puts in an interface.
	Methods func(*layout.Type) ([]ir.MethodEntry, bool)
	// Templates returns the methods of one of the package's generic types.
	Templates func(*layout.Type) ([]*ir.Func, bool)
}

// Export returns the fact of the package whose imports these are.
func (im *Imports) Export(pkg Package) *Fact {
	x := exporter{Imports: im, pkg: pkg, index: map[uint64]int32{}, surfaces: map[uint64]*ir.Surface{}}
	for _, surface := range pkg.Surfaces {
		x.surfaces[surface.Key] = surface
	}
	x.reach(pkg.Surfaces[0])
	for _, fn := range pkg.Bodies {
		x.borrow(x.find(bodyKey(fn.Key)))
	}
	for i := 0; i < len(x.queue); i++ {
		x.queue[i]()
	}
	return assemble(x.drafts)
}

type exporter struct {
	*Imports
	pkg      Package
	surfaces map[uint64]*ir.Surface
	drafts   []draft
	index    map[uint64]int32 // of the drafts, by key
	queue    []func()         // fills in the drafts that are only reserved
}

func (x *exporter) reserve(key uint64) (index int32, fresh bool) {
	index, known := x.index[key]
	if !known {
		index = int32(len(x.drafts))
		x.index[key], x.drafts = index, append(x.drafts, draft{key: key})
	}
	return index, !known
}

// add returns the index of a record, which encode writes if it is new.
func (x *exporter) add(key uint64, encode func(*encoder)) int32 {
	index, fresh := x.reserve(key)
	if fresh {
		x.queue = append(x.queue, func() {
			e := encoder{exporter: x}
			encode(&e)
			x.drafts[index].refs, x.drafts[index].payload = e.refs, e.data
		})
	}
	return index
}

// borrow copies a record of an import, with all that it refers to.
func (x *exporter) borrow(fact *Fact, i int) int32 {
	index, fresh := x.reserve(fact.key(i))
	if fresh {
		refs, payload := fact.record(i, nil)
		for j, ref := range refs {
			refs[j] = x.borrow(fact, int(ref))
		}
		x.drafts[index].refs, x.drafts[index].payload = refs, payload
	}
	return index
}

// reach adds what a surface exposes, and returns the indexes.
func (x *exporter) reach(surface *ir.Surface) (refs []int32) {
	for _, fn := range surface.Funcs {
		refs = append(refs, x.function(fn))
	}
	if surface.Generic != nil {
		refs = append(refs, x.typeRecord(surface.Generic))
	}
	for _, key := range surface.Types {
		if own := x.surfaces[key]; own != nil {
			refs = append(refs, x.add(key, func(e *encoder) { e.refs = x.reach(own) }))
		} else if fact, i := x.find(key); fact != nil {
			refs = append(refs, x.borrow(fact, i))
		}
	}
	return refs
}

func (x *exporter) function(fn *ir.Func) int32 {
	if index, known := x.index[fn.Key]; known {
		return index
	}
	if fn.Foreign {
		if fact, i := x.find(fn.Key); fact != nil {
			return x.borrow(fact, i)
		}
	}
	return x.add(fn.Key, func(e *encoder) { e.declaration(fn) })
}

// An encoder writes one record.
type encoder struct {
	*exporter
	writer
	refs []int32

	vars  map[*ir.Var]int
	funcs []*ir.Func // the function and the closures that are open
	place token.Position
}

func (e *encoder) ref(index int32) {
	i := slices.Index(e.refs, index)
	if i < 0 {
		i, e.refs = len(e.refs), append(e.refs, index)
	}
	e.length(i)
}

func (x *exporter) typeRecord(t *layout.Type) int32 {
	if index, known := x.index[t.ID]; known {
		return index
	}
	return x.add(t.ID, func(e *encoder) { e.describe(t) })
}

func (e *encoder) typ(t *layout.Type) { e.ref(e.typeRecord(t)) }

func (e *encoder) types(list []*layout.Type) {
	e.length(len(list))
	for _, t := range list {
		e.typ(t)
	}
}

func (e *encoder) describe(t *layout.Type) {
	e.byte(uint8(t.Form))
	if e.bool(isOpaque(t)) {
		m := t.Measures()
		e.bool(t.Label != 0)
		e.int(m.Size)
		e.int(m.Align)
		e.byte(uint8(m.Traits))
		return
	}
	e.uint(t.Label)
	e.string(t.Name)
	e.types(t.Parts)
	if t.Form != layout.Named {
		return
	}
	if e.bool(t.Open && t.Origin != nil) {
		e.typ(t.Origin)
	} else {
		e.typ(t.Underlying())
	}
	if len(t.Parts) > 0 {
		e.templates(t)
	}
}

// templates makes the record depend on the methods of a generic type, which the
// compiler instantiates wherever the type is mentioned. It writes nothing.
func (e *encoder) templates(t *layout.Type) {
	if fact, i := e.find(templatesKey(t)); fact != nil {
		e.refs = append(e.refs, e.borrow(fact, i))
	} else if methods, _ := e.pkg.Templates(t); len(methods) > 0 {
		e.refs = append(e.refs, e.add(templatesKey(t), func(e *encoder) { e.refs = e.reach(&ir.Surface{Funcs: methods}) }))
	}
}

func (e *encoder) declaration(fn *ir.Func) {
	if fn.Generic == nil {
		e.pkg.Analyse(fn)
	}
	e.string(fn.Package)
	e.string(fn.Display)
	e.byte(uint8(fn.Pragmas))
	if e.bool(fn.Failed) {
		return
	}
	if e.bool(fn.Generic != nil) {
		e.template(fn)
		return
	}
	e.tags(fn)
	e.effects(fn.Effects)
	// The cost of a function that cannot be inlined is left out, so that most
	// edits to it leave the fact as it was.
	if e.bool(fn.Inlining.Possible) {
		e.add(bodyKey(fn.Key), func(e *encoder) {
			e.int(int64(fn.Inlining.Cost))
			e.bool(fn.Inlining.LateResults)
			e.definition(fn)
		})
	}
}

func (e *encoder) template(fn *ir.Func) {
	e.length(len(fn.Generic.MethodsOnly))
	for _, methodsOnly := range fn.Generic.MethodsOnly {
		e.bool(methodsOnly)
	}
	e.definition(fn)
	e.length(len(fn.Generic.Probes))
	for _, probe := range fn.Generic.Probes {
		e.types(probe)
	}
}

func (e *encoder) definition(fn *ir.Func) {
	e.pos(fn.Pos)
	e.vars = map[*ir.Var]int{}
	e.body(fn.Pristine())
}

func (e *encoder) tags(fn *ir.Func) {
	e.length(len(fn.Tags))
	for _, tag := range fn.Tags {
		used := len(tag.Leaks)
		for used > 0 && tag.Leaks[used-1] == 0 {
			used--
		}
		e.string(string(tag.Leaks[:used]))
		if e.byte(uint8(tag.Blame.Cause)); tag.Blame.Cause != ir.Moved {
			e.string(tag.Blame.Detail)
			e.string(tag.Blame.In)
		}
	}
}

// pos writes a position in the package's own files, relative to the last one.
func (e *encoder) pos(pos ir.Pos) {
	if pos.At == 0 {
		e.uint(0)
		return
	}
	place := e.pkg.Fset.Position(pos.Token())
	code := 4 * uint64(place.Column+1)
	if e.program.Accepts(ir.Pos{At: pos.At}) {
		code |= 2
	}
	if place.Filename == e.place.Filename {
		e.uint(code)
	} else {
		e.uint(code | 1)
		e.string(filepath.Base(place.Filename))
	}
	e.int(int64(place.Line - e.place.Line))
	e.place = place
}

func (e *encoder) body(fn *ir.Func) {
	e.funcs = append(e.funcs, fn)
	for _, vars := range [][]*ir.Var{fn.Params, fn.Results, fn.Captures} {
		e.length(len(vars))
		for _, v := range vars {
			e.variable(v)
		}
	}
	e.node(fn.Body, nil)
	e.funcs = e.funcs[:len(e.funcs)-1]
}

// variable describes v where it first appears, and numbers it.
func (e *encoder) variable(v *ir.Var) {
	if number, known := e.vars[v]; known {
		e.length(number)
		return
	}
	e.length(len(e.vars))
	e.vars[v] = len(e.vars)
	e.length(slices.Index(e.funcs, v.Owner))
	e.byte(uint8(v.Class))
	e.string(v.Name)
	e.pos(v.Pos)
	e.typ(v.Type)
}

func (e *encoder) nodes(list []*ir.Node, parent *ir.Node) {
	e.length(len(list))
	for _, n := range list {
		e.node(n, parent)
	}
}

func (e *encoder) node(n, parent *ir.Node) {
	if n == nil {
		e.byte(absent)
		return
	}
	e.byte(uint8(n.Op))
	if n.Op == ir.Local {
		e.variable(n.Var)
		return
	}
	mask := len(e.data)
	e.byte(0)
	has := func(bit uint8, present bool) bool {
		if present {
			e.data[mask] |= bit
		}
		return present
	}
	if hasPosition(n.Op) {
		e.pos(n.Pos)
	}
	if has(hasFlags, n.Flags != 0) {
		e.byte(uint8(n.Flags))
	}
	if has(hasType, n.Type != nil) {
		e.typ(n.Type)
	}
	if has(hasInt, n.Int != 0) {
		e.int(n.Int)
	}
	if has(hasName, n.Name != "") {
		e.string(n.Name)
	}
	if has(hasInit, len(n.Init) > 0) {
		e.nodes(n.Init, n)
	}
	if has(hasX, n.X != nil) {
		e.node(n.X, n)
	}
	if has(hasY, n.Y != nil) {
		e.node(n.Y, n)
	}
	if has(hasList, len(n.List) > 0) {
		e.nodes(n.List, n)
	}
	switch n.Op {
	case ir.FuncRef, ir.MethodValue:
		e.funcRef(n.Func)
	case ir.Closure:
		e.byte(uint8(n.Func.Kind))
		e.body(n.Func)
	case ir.ToInterface, ir.Convert:
		if n.Type.Is(layout.Interface) && !hidesConcreteType(parent.Op) {
			e.methods(n.X.Type)
		}
	case ir.Range:
		for i, target := range n.Y.List {
			if ranged := n.RangedType(i); ranged != nil && target.Op == ir.Local && target.Type.Is(layout.Interface) {
				e.methods(ranged)
			}
		}
	}
}

// hidesConcreteType reports whether the devirtualizer loses track of an
// interface that is an operand of op.
func hidesConcreteType(op ir.Op) bool {
	return ir.StructLit <= op && op <= ir.KeyValue || op == ir.Panic || op == ir.Append || op == ir.Send || op == ir.Binary
}

func (e *encoder) funcRef(fn *ir.Func) {
	switch {
	case !e.bool(fn != nil):
	case e.bool(fn.Origin != nil):
		e.ref(e.function(fn.Origin))
		e.byte(uint8(fn.Kind))
		e.types(fn.TypeArgs)
	default:
		e.ref(e.function(fn))
	}
}

// methods makes the record depend on t's method set. It writes nothing.
func (e *encoder) methods(t *layout.Type) {
	entries, _ := e.pkg.Methods(t)
	if len(entries) == 0 {
		return
	}
	e.refs = append(e.refs, e.add(methodsKey(t), func(e *encoder) {
		e.length(len(entries))
		for _, entry := range entries {
			e.string(entry.Name)
			e.types(entry.Path)
			e.funcRef(entry.Func)
			e.bool(entry.Indirect)
		}
	}))
}
