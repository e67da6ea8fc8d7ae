package summary

import (
	"encoding/binary"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

type writer struct{ data []byte }

func (w *writer) byte(b uint8)    { w.data = append(w.data, b) }
func (w *writer) uint(n uint64)   { w.data = binary.AppendUvarint(w.data, n) }
func (w *writer) int(n int64)     { w.data = binary.AppendVarint(w.data, n) }
func (w *writer) length(n int)    { w.uint(uint64(n)) }
func (w *writer) string(s string) { w.length(len(s)); w.data = append(w.data, s...) }

// bool writes b and returns it, so that what depends on it can follow in an if.
func (w *writer) bool(b bool) bool {
	if b {
		w.byte(1)
	} else {
		w.byte(0)
	}
	return b
}

// A reader panics with errDamaged, or an index error, on data that no writer wrote.
type reader struct{ data []byte }

const errDamaged = "a dependency's summary is damaged"

func (r *reader) take(n int) []byte {
	if n <= 0 || n > len(r.data) {
		panic(errDamaged)
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() uint8 { return r.take(1)[0] }
func (r *reader) bool() bool  { return r.byte() != 0 }

func (r *reader) uint() uint64 {
	value, n := binary.Uvarint(r.data)
	r.take(n)
	return value
}

func (r *reader) int() int64 {
	value, n := binary.Varint(r.data)
	r.take(n)
	return value
}

// length reads the number of the things that follow, each at least a byte long.
func (r *reader) length() int {
	n := r.uint()
	if n > uint64(len(r.data)) {
		panic(errDamaged)
	}
	return int(n)
}

func (r *reader) string() string {
	if n := r.length(); n > 0 {
		return string(r.take(n))
	}
	return ""
}

// The bits that tell which fields of a node follow.
const (
	hasFlags = 1 << iota
	hasType
	hasInit
	hasX
	hasY
	hasList
	hasInt
	hasName
)

// absent stands in for the Op of a node that is nil.
const absent = 0xff

// hasPosition reports whether a node's position can ever be shown or compared.
func hasPosition(op ir.Op) bool {
	switch op {
	case ir.Unary, ir.Deref, ir.Field, ir.FieldOfPtr, ir.Index, ir.MapIndex, ir.Len, ir.Reinterpret, ir.ConvertNumber, ir.KeyValue,
		ir.Seq, ir.Block, ir.Declare, ir.If, ir.Switch, ir.Label, ir.Goto, ir.Break, ir.Continue:
		return false
	}
	return op > ir.Dict
}

func bodyKey(function uint64) uint64 { return layout.Mix(layout.Hash("body"), function) }

func templatesKey(t *layout.Type) uint64 { return layout.Mix(layout.Hash("templates"), t.Label) }

func methodsKey(t *layout.Type) uint64 { return layout.Mix(layout.Hash("methods"), t.ID) }

// isOpaque reports whether a type's record has only its measures. That keeps
// the types of fields and parameters, and all that they refer to, out of facts.
func isOpaque(t *layout.Type) bool {
	return !t.Open && (t.Form == layout.Struct || t.Form == layout.Func || t.Form == layout.Interface)
}
