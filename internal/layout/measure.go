package layout

// Measures are what the compiler needs to know to place a value.
type Measures struct {
	Size, Align int64
	Traits      Traits
}

// Traits are the properties that a struct or array inherits from its parts.
type Traits uint8

// The traits.
const (
	StringPointers Traits = 1 << iota
	OtherPointers
	// NotInHeap marks the runtime's off-heap types. The collector ignores
	// pointers to them, and so does escape analysis.
	NotInHeap
)

// Size returns the size in bytes of a closed type.
func (t *Type) Size() int64 { return t.Measures().Size }

// HasPointers reports whether a value of a closed type can refer to the heap.
func (t *Type) HasPointers() bool { return t.Measures().Traits&(StringPointers|OtherPointers) != 0 }

// FitsInterface reports whether an interface holds a value of t in its data
// word, with no box.
func (t *Type) FitsInterface() bool { return t.Size() == t.table.WordSize && t.HasPointers() }

// Measures returns the layout of a closed type.
func (t *Type) Measures() Measures {
	if !t.measured {
		t.measure()
	}
	return t.measures
}

func (t *Type) measure() {
	word := t.table.WordSize
	m := Measures{word, word, OtherPointers}
	switch t.Form {
	case Bool, Int, Uint, Uintptr, Float:
		size := int64(t.Label & 0xff)
		m = Measures{size, min(size, word), 0}
	case Complex:
		size := int64(t.Label & 0xff)
		m = Measures{size, min(size/2, word), 0}
	case String:
		m = Measures{2 * word, word, StringPointers}
	case Interface:
		m.Size = 2 * word
	case Pointer, Slice:
		if t.Form == Slice {
			m.Size = 3 * word
		}
		if t.Elem().OffHeap() {
			m.Traits = 0
		}
	case Array:
		m = t.Elem().Measures()
		m.Size *= t.Len()
		if t.Len() == 0 {
			m.Traits &= NotInHeap
		}
	case Struct:
		m = measureStruct(t.Parts)
	case Named, Shape:
		m = t.Underlying().Measures()
		if t.Name == "atomic.align64" && m.Size == 0 {
			m.Align = 8
		}
	}
	if t.OffHeap() {
		m.Traits |= NotInHeap
	}
	t.measures, t.measured = m, true
}

// OffHeap reports whether t is, or contains, the runtime's mark for memory
// outside the heap. It measures nothing, as t may be the struct being measured.
func (t *Type) OffHeap() bool {
	if t.offHeap == unknown {
		t.offHeap = no
		if t.containsOffHeapMark() {
			t.offHeap = yes
		}
	}
	return t.offHeap == yes
}

func (t *Type) containsOffHeapMark() bool {
	switch {
	case t.measured:
		return t.measures.Traits&NotInHeap != 0
	case t.Form == Named || t.Form == Shape:
		return t.Name == "sys.nih" || t.Underlying().OffHeap()
	case t.Form == Struct || t.Form == Array:
		for _, part := range t.Parts {
			if part.OffHeap() {
				return true
			}
		}
	}
	return false
}

type answer uint8

const (
	unknown answer = iota
	no
	yes
)

func measureStruct(fields []*Type) Measures {
	m := Measures{Align: 1}
	for _, field := range fields {
		f := field.Measures()
		m = Measures{roundUp(m.Size, f.Align) + f.Size, max(m.Align, f.Align), m.Traits | f.Traits}
	}
	// The address of an empty last field must not point past the struct.
	if m.Size > 0 && fields[len(fields)-1].Size() == 0 {
		m.Size++
	}
	m.Size = roundUp(m.Size, m.Align)
	return m
}

// FieldStartsStruct reports whether field i of a closed struct is at offset 0.
func (t *Type) FieldStartsStruct(i int) bool {
	for _, before := range t.Underlying().Parts[:i] {
		if before.Size() != 0 {
			return false
		}
	}
	return true
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }
