// Package summary carries what importers need from one package to the next.
//
// A Fact is a sorted table of records: functions with their tags and, if they
// can be inlined or instantiated, their bodies; the types in those bodies; and
// the surfaces that tell which methods a type brings with it.
//
// Invariants:
//   - A fact is closed: it holds every record that its records refer to, also
//     those of indirect imports, since go vet hands over only direct imports' facts.
//     An inlinable body is a record that none refers to, as the compiler passes
//     on only some.
//   - A record names others through a list at its start, so it can be copied
//     into an importer's fact without being decoded.
//   - A fact is deterministic, and holds no machine paths.
//   - Nothing is decoded until it is asked for.
//
// Facts never outlive the binary that wrote them: every host puts the tool's
// identity in its cache keys. The encoding therefore has no version.
package summary

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"
)

// A Fact is the summary of a package. It is immutable.
//
//	count    uint32
//	entries  count × {key uint64, end of record uint32}, sorted by key
//	records  each {n uvarint, n × index uvarint, payload}
type Fact struct{ data []byte }

const (
	headerSize = 4
	entrySize  = 12
)

// AFact marks Fact as an analysis.Fact.
func (*Fact) AFact() {}

func (f *Fact) String() string { return fmt.Sprintf("%d records", f.count()) }

// Size returns the length of the encoding.
func (f *Fact) Size() int { return len(f.data) }

// GobEncode returns the encoding, which the caller must not change.
func (f *Fact) GobEncode() ([]byte, error) { return f.data, nil }

// GobDecode checks the table. Damage inside a record makes the function that
// needs it fail.
func (f *Fact) GobDecode(data []byte) error {
	decoded := Fact{slices.Clone(data)}
	if len(data) < headerSize || (len(data)-headerSize)/entrySize < decoded.count() {
		return errors.New("summary is truncated")
	}
	if decoded.end(decoded.count()-1) != len(data) {
		return errors.New("summary has the wrong length")
	}
	*f = decoded
	return nil
}

func (f *Fact) count() int { return int(binary.LittleEndian.Uint32(f.data)) }

func (f *Fact) key(i int) uint64 { return binary.LittleEndian.Uint64(f.data[headerSize+i*entrySize:]) }

func (f *Fact) end(i int) int {
	start := headerSize + f.count()*entrySize
	if i < 0 {
		return start
	}
	return start + int(binary.LittleEndian.Uint32(f.data[headerSize+i*entrySize+8:]))
}

func (f *Fact) find(key uint64) (int, bool) {
	return sort.Find(f.count(), func(i int) int { return cmp.Compare(key, f.key(i)) })
}

// record appends the indexes that record i refers to, and returns its payload.
func (f *Fact) record(i int, refs []int32) ([]int32, []byte) {
	r := reader{data: f.data[f.end(i-1):f.end(i)]}
	for range r.length() {
		refs = append(refs, int32(r.uint()))
	}
	return refs, r.data
}

// A draft is a record of a fact that is being built.
type draft struct {
	key     uint64
	refs    []int32 // indexes of other drafts
	payload []byte
}

func assemble(drafts []draft) *Fact {
	type entry struct {
		key   uint64
		draft int32
	}
	order := make([]entry, len(drafts))
	size := headerSize + len(drafts)*entrySize
	start := size
	for i, d := range drafts {
		order[i] = entry{d.key, int32(i)}
		size += 2 + 2*len(d.refs) + len(d.payload)
	}
	slices.SortFunc(order, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	index := make([]uint64, len(drafts))
	for i, e := range order {
		index[e.draft] = uint64(i)
	}
	data := make([]byte, start, size)
	binary.LittleEndian.PutUint32(data, uint32(len(drafts)))
	for i, e := range order {
		d := &drafts[e.draft]
		data = binary.AppendUvarint(data, uint64(len(d.refs)))
		for _, ref := range d.refs {
			data = binary.AppendUvarint(data, index[ref])
		}
		data = append(data, d.payload...)
		binary.LittleEndian.PutUint64(data[headerSize+i*entrySize:], e.key)
		binary.LittleEndian.PutUint32(data[headerSize+i*entrySize+8:], uint32(len(data)-start))
	}
	return &Fact{data}
}
