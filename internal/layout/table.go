package layout

import "slices"

// A Table interns the types of one package's analysis. It is not safe for
// concurrent use.
type Table struct {
	WordSize int64
	types    map[uint64]*Type
	// Instances lists the closed instances of generic types, in the order made.
	Instances []*Type
}

// NewTable returns an empty table for a target with the given pointer size.
func NewTable(wordSize int64) *Table {
	return &Table{WordSize: wordSize, types: make(map[uint64]*Type, 256)}
}

// Lookup returns the type with the given ID, or nil.
func (tab *Table) Lookup(id uint64) *Type { return tab.types[id] }

// Basic returns a predeclared type. Size matters only for numbers.
func (tab *Table) Basic(kind Kind, name string, size int64) *Type {
	t := tab.Make(kind, Hash(name)<<8|uint64(size))
	t.Name = name
	return t
}

// PointerTo returns *elem.
func (tab *Table) PointerTo(elem *Type) *Type { return tab.Make(Pointer, 0, elem) }

// Make returns a type that has no name. It does not keep parts.
func (tab *Table) Make(form Kind, label uint64, parts ...*Type) *Type {
	t, _ := tab.intern(form, label, parts)
	t.under = t
	return t
}

// Named returns a defined type. Its underlying type is the result of resolve,
// which is called when needed, or else that of origin with args substituted.
func (tab *Table) Named(name string, label uint64, args []*Type, origin *Type, resolve func() *Type) *Type {
	t, fresh := tab.intern(Named, label, args)
	if fresh {
		t.Name, t.Origin, t.resolve = name, origin, resolve
		if len(args) > 0 && !t.Open {
			tab.Instances = append(tab.Instances, t)
		}
	}
	return t
}

// Opaque returns a closed struct, func or interface known only by its measures.
func (tab *Table) Opaque(id uint64, form Kind, label uint64, m Measures) *Type {
	t := &Type{ID: id, Form: form, Label: label, table: tab, measured: true, measures: m}
	t.under = t
	tab.types[id] = t
	return t
}

// ShapeOf returns the shape that stands for t and for every type with the same
// underlying type.
func (tab *Table) ShapeOf(t *Type) *Type {
	shape, _ := tab.intern(Shape, 0, []*Type{t.Underlying()})
	shape.under, shape.HasShape = t.Underlying(), true
	return shape
}

func (tab *Table) intern(form Kind, label uint64, parts []*Type) (t *Type, fresh bool) {
	id := Mix(Mix(offsetBasis, uint64(form)), label)
	for _, part := range parts {
		id = Mix(id, part.ID)
	}
	t, known := tab.types[id]
	if !known {
		t = &Type{ID: id, Form: form, Label: label, Open: form == Param, table: tab}
		for _, part := range parts {
			t.Open = t.Open || part.Open
			t.HasShape = t.HasShape || part.HasShape
		}
		tab.types[id] = t
	}
	if t.Parts == nil { // new, or opaque until now
		t.Parts = slices.Clone(parts)
	}
	return t, !known
}

// Substitute replaces each type parameter in t by the argument at its index.
func (tab *Table) Substitute(t *Type, args []*Type) *Type {
	return (&Substitution{Table: tab, Args: args}).Apply(t)
}

// A Substitution replaces type parameters, and remembers its results so that a
// type which mentions another many times costs no more than its description.
type Substitution struct {
	Table *Table
	Args  []*Type
	done  map[*Type]*Type
}

// Apply returns t with its type parameters replaced. It maps nil to nil.
func (s *Substitution) Apply(t *Type) *Type {
	switch {
	case t == nil || !t.Open:
		return t
	case t.Form == Param:
		return s.Args[t.Label]
	case s.done[t] != nil:
		return s.done[t]
	}
	parts := s.ApplyAll(t.Parts)
	var result *Type
	if t.Form == Named {
		origin := t.Origin
		if origin == nil {
			origin = t
		}
		result = s.Table.Named(t.Name, t.Label, parts, origin, nil)
	} else {
		result = s.Table.Make(t.Form, t.Label, parts...)
	}
	if s.done == nil {
		s.done = map[*Type]*Type{}
	}
	s.done[t] = result
	return result
}

// ApplyAll applies s to each type.
func (s *Substitution) ApplyAll(list []*Type) []*Type {
	result := make([]*Type, len(list))
	for i, t := range list {
		result[i] = s.Apply(t)
	}
	return result
}

const offsetBasis = 14695981039346656037

// Hash returns a hash of the texts that is the same in every process.
func Hash(texts ...string) uint64 {
	h := uint64(offsetBasis)
	for _, text := range texts {
		for i := range len(text) {
			h = (h ^ uint64(text[i])) * 1099511628211
		}
		h = Mix(h, uint64(len(text)))
	}
	return h
}

// Mix folds a value into a hash.
func Mix(h, value uint64) uint64 {
	h = (h ^ value) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>29
}
