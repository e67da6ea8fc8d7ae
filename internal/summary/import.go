package summary

import (
	"strings"

	"example.com/govet-escape/internal/generic"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// Imports decodes the facts of a package's direct imports into its Program.
type Imports struct {
	program   *ir.Program
	instances *generic.Instances
	facts     []*Fact
	funcs     map[uint64]*ir.Func
	methods   map[*layout.Type][]ir.MethodEntry
	decoding  map[uint64]bool // only damage can make a type one of its own parts
}

// NewImports returns a reader of the given facts.
func NewImports(program *ir.Program, instances *generic.Instances, facts []*Fact) *Imports {
	return &Imports{
		program: program, instances: instances, facts: facts,
		funcs: map[uint64]*ir.Func{}, methods: map[*layout.Type][]ir.MethodEntry{}, decoding: map[uint64]bool{},
	}
}

func (im *Imports) find(key uint64) (*Fact, int) {
	for _, fact := range im.facts {
		if i, ok := fact.find(key); ok {
			return fact, i
		}
	}
	return nil, 0
}

// Func returns the function with the given key, or nil if no fact has it.
func (im *Imports) Func(key uint64) *ir.Func {
	if fact, i := im.find(key); fact != nil {
		return im.function(fact, i)
	}
	return nil
}

// Methods returns the methods of a type that an imported body puts in an interface.
func (im *Imports) Methods(t *layout.Type) []ir.MethodEntry {
	entries, known := im.methods[t]
	if known {
		return entries
	}
	if fact, i := im.find(methodsKey(t)); fact != nil {
		d := im.open(fact, i)
		for range d.length() {
			entries = append(entries, ir.MethodEntry{Name: d.string(), Path: d.types(), Func: d.funcRef(), Indirect: d.bool()})
		}
	}
	im.methods[t] = entries
	return entries
}

// Templates returns the methods of an imported generic type, given an instance.
func (im *Imports) Templates(t *layout.Type) (methods []*ir.Func) {
	if fact, i := im.find(templatesKey(t)); fact != nil {
		for _, ref := range im.open(fact, i).refs {
			if method := im.function(fact, int(ref)); !method.Failed {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// A decoder reads one record.
type decoder struct {
	*Imports
	reader
	fact *Fact
	refs []int32

	vars    []*ir.Var
	nesting []*ir.Func // the function and the closures that are open
	place   ir.Place
}

func (im *Imports) open(fact *Fact, i int) *decoder {
	d := &decoder{Imports: im, fact: fact}
	d.refs, d.data = fact.record(i, nil)
	return d
}

func (d *decoder) ref() int { return int(d.refs[d.uint()]) }

func (d *decoder) typ() *layout.Type { return d.typeAt(d.fact, d.ref()) }

func (d *decoder) types() []*layout.Type {
	list := make([]*layout.Type, d.length())
	for i := range list {
		list[i] = d.typ()
	}
	return list
}

func (im *Imports) typeAt(fact *Fact, i int) *layout.Type {
	table, id := im.program.Types, fact.key(i)
	if t := table.Lookup(id); t != nil {
		return t
	}
	if im.decoding[id] {
		panic(errDamaged)
	}
	im.decoding[id] = true
	defer delete(im.decoding, id)

	d := im.open(fact, i)
	form := layout.Kind(d.byte())
	if d.bool() {
		label := uint64(d.byte())
		return table.Opaque(id, form, label, layout.Measures{Size: d.int(), Align: d.int(), Traits: layout.Traits(d.byte())})
	}
	label, name, parts := d.uint(), d.string(), d.types()
	switch {
	case form == layout.Shape:
		return table.ShapeOf(parts[0])
	case form != layout.Named:
		t := table.Make(form, label, parts...)
		t.Name = name
		return t
	case d.bool():
		return table.Named(name, label, parts, d.typ(), nil)
	}
	return table.Named(name, label, parts, nil, d.typ)
}

func (im *Imports) function(fact *Fact, i int) *ir.Func {
	key := fact.key(i)
	if fn := im.funcs[key]; fn != nil {
		return fn
	}
	d := im.open(fact, i)
	fn := &ir.Func{Key: key, Foreign: true, Package: d.string(), Display: d.string(), Pragmas: ir.Pragmas(d.byte()), Failed: d.bool()}
	_, fn.Name, _ = strings.Cut(fn.Display, ".")
	fn.Inlining.Judged = true
	if !fn.Failed {
		d.declaration(fn)
	}
	im.funcs[key] = fn
	return fn
}

func (d *decoder) declaration(fn *ir.Func) {
	if d.bool() {
		fn.Generic = &ir.Generic{}
		for range d.length() {
			fn.Generic.MethodsOnly = append(fn.Generic.MethodsOnly, d.bool())
		}
		d.definition(fn)
		return
	}
	d.tags(fn)
	if fn.Effects = d.effects(); !d.bool() {
		return
	}
	if fact, i := d.find(bodyKey(fn.Key)); fact != nil {
		body := d.open(fact, i)
		fn.Inlining = ir.Inlining{Judged: true, Possible: true, Cost: int32(body.int()), LateResults: body.bool()}
		body.definition(fn)
	}
}

func (d *decoder) definition(fn *ir.Func) {
	d.place.Package = fn.Package
	fn.Pos = d.pos()
	// Types wait until now, so that lowering has made those that it needs whole.
	fn.Loader = func(fn *ir.Func) {
		fn.Failed = true // unless the body is sound
		d.body(fn)
		if fn.Generic != nil {
			for range d.length() {
				fn.Generic.Probes = append(fn.Generic.Probes, d.types())
			}
		}
		fn.Failed = false
	}
}

func (d *decoder) tags(fn *ir.Func) {
	fn.Tags = make([]ir.Tag, d.length())
	for i := range fn.Tags {
		tag := &fn.Tags[i]
		copy(tag.Leaks[:], d.string())
		if tag.Blame.Cause = ir.Cause(d.byte()); tag.Blame.Cause != ir.Moved {
			tag.Blame.Detail, tag.Blame.In = d.string(), d.string()
		}
	}
}

func (d *decoder) pos() ir.Pos {
	code := d.uint()
	if code == 0 {
		return ir.Pos{}
	}
	if code%2 == 1 {
		d.place.File = d.string()
	}
	d.place.Column, d.place.Accepted = int32(code/4-1), code&2 != 0
	d.place.Line += int32(d.int())
	return d.program.Foreign(d.place)
}

func (d *decoder) body(fn *ir.Func) {
	d.nesting = append(d.nesting, fn)
	for _, vars := range []*[]*ir.Var{&fn.Params, &fn.Results, &fn.Captures} {
		for range d.length() {
			*vars = append(*vars, d.variable())
		}
	}
	fn.Body = d.node()
	d.nesting = d.nesting[:len(d.nesting)-1]
}

func (d *decoder) variable() *ir.Var {
	number := d.uint()
	if number == uint64(len(d.vars)) {
		d.vars = append(d.vars, d.program.NewVar(d.nesting[d.uint()], ir.Class(d.byte()), d.string(), d.pos(), d.typ()))
	}
	return d.vars[number]
}

func (d *decoder) nodes() []*ir.Node {
	list := d.program.NewList(d.length())
	for i := range list {
		list[i] = d.node()
	}
	return list
}

func (d *decoder) node() *ir.Node {
	op := ir.Op(d.byte())
	switch op {
	case absent:
		return nil
	case ir.Local:
		return d.variable().Node
	}
	n, mask := d.program.NewNode(op, ir.Pos{}, nil), d.byte()
	if hasPosition(op) {
		n.Pos = d.pos()
	}
	if mask&hasFlags != 0 {
		n.Flags = ir.Flags(d.byte())
	}
	if mask&hasType != 0 {
		n.Type = d.typ()
	}
	if mask&hasInt != 0 {
		n.Int = d.int()
	}
	if mask&hasName != 0 {
		n.Name = d.string()
	}
	if mask&hasInit != 0 {
		n.Init = d.nodes()
	}
	if mask&hasX != 0 {
		n.X = d.node()
	}
	if mask&hasY != 0 {
		n.Y = d.node()
	}
	if mask&hasList != 0 {
		n.List = d.nodes()
	}
	switch op {
	case ir.FuncRef, ir.MethodValue:
		n.Func = d.funcRef()
	case ir.Closure:
		n.Func = &ir.Func{Kind: ir.FuncKind(d.byte()), Display: "func literal", Pos: n.Pos, Parent: d.nesting[len(d.nesting)-1]}
		d.body(n.Func)
	}
	return n // it is settled when it is copied
}

func (d *decoder) funcRef() *ir.Func {
	if !d.bool() {
		return nil
	}
	if d.bool() {
		return d.instances.Of(d.function(d.fact, d.ref()), ir.FuncKind(d.byte()), d.types())
	}
	return d.function(d.fact, d.ref())
}
