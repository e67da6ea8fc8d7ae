package driver

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// A selfEncoding fact is stored as the bytes that it gives, without gob's copies.
type selfEncoding interface {
	gob.GobEncoder
	gob.GobDecoder
}

// A Digester is a fact that says when importers must be analysed again: only if
// its digest changes, and not whenever its encoding does.
type Digester interface {
	Digest() [sha256.Size]byte
}

// A factSet holds the facts of one package, in the order of their export.
type factSet struct {
	keys   []factKey
	values map[factKey]analysis.Fact
}

type factKey struct {
	object types.Object // nil for a package fact
	typ    reflect.Type
}

func (s *factSet) add(object types.Object, fact analysis.Fact) {
	key := factKey{object, reflect.TypeOf(fact)}
	if s.values == nil {
		s.values = map[factKey]analysis.Fact{}
	}
	if s.values[key] == nil {
		s.keys = append(s.keys, key)
	}
	s.values[key] = fact
}

// copyTo sets *fact to the fact of its type about object, if there is one. The
// copy is shallow, so importers share what the fact points to.
func (s *factSet) copyTo(object types.Object, fact analysis.Fact) bool {
	if s == nil {
		return false
	}
	found, ok := s.values[factKey{object, reflect.TypeOf(fact)}]
	if ok {
		reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(found).Elem())
	}
	return ok
}

// of returns the facts that a exported.
func (s *factSet) of(a *analysis.Analyzer) (facts []analysis.ObjectFact) {
	if s == nil {
		return nil
	}
	for _, key := range s.keys {
		if declares(a, key.typ) {
			facts = append(facts, analysis.ObjectFact{Object: key.object, Fact: s.values[key]})
		}
	}
	return facts
}

// encodeFacts returns the encoding of s and its digest. It leaves out facts
// about objects that importers cannot name.
func (p *plan) encodeFacts(s *factSet) ([]byte, digest, error) {
	var (
		encoded []byte
		h       hasher
		paths   objectpath.Encoder
	)
	for _, key := range s.keys {
		var path objectpath.Path
		if key.object != nil {
			var err error
			if path, err = paths.For(key.object); err != nil {
				continue
			}
		}
		fact := s.values[key]
		data, err := encodeFact(fact)
		if err != nil {
			return nil, digest{}, fmt.Errorf("encoding a fact of type %T: %w", fact, err)
		}
		kind := binary.AppendUvarint(nil, uint64(slices.Index(p.factTypes, key.typ)))
		encoded = appendFields(encoded, kind, []byte(path), data)
		h.text(string(kind), string(path))
		if digester, ok := fact.(Digester); ok {
			h.digest(digester.Digest())
		} else {
			h.digest(sha256.Sum256(data))
		}
	}
	return encoded, h.sum(), nil
}

// decodeFacts reverses [plan.encodeFacts]. Object facts are about pkg's objects.
func (p *plan) decodeFacts(encoded []byte, pkg *types.Package) (*factSet, error) {
	s := new(factSet)
	for len(encoded) > 0 {
		var kind, path, data []byte
		var ok bool
		encoded, ok = cutFields(encoded, &kind, &path, &data)
		index, _ := binary.Uvarint(kind)
		if !ok || index >= uint64(len(p.factTypes)) {
			return nil, errors.New("malformed facts")
		}
		var object types.Object
		if len(path) > 0 {
			if pkg == nil {
				return nil, errors.New("an object fact among package facts")
			}
			var err error
			if object, err = objectpath.Object(pkg, objectpath.Path(path)); err != nil {
				continue // the exported types do not lead to it
			}
		}
		fact := reflect.New(p.factTypes[index].Elem()).Interface().(analysis.Fact)
		if err := decodeFact(data, fact); err != nil {
			return nil, fmt.Errorf("decoding a fact of type %T: %w", fact, err)
		}
		s.add(object, fact)
	}
	return s, nil
}

func encodeFact(fact analysis.Fact) ([]byte, error) {
	if self, ok := fact.(selfEncoding); ok {
		return self.GobEncode()
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(fact)
	return data.Bytes(), err
}

func decodeFact(data []byte, fact analysis.Fact) error {
	if self, ok := fact.(selfEncoding); ok {
		return self.GobDecode(data)
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(fact)
}

// appendFields appends each field, after its length.
func appendFields(data []byte, fields ...[]byte) []byte {
	for _, field := range fields {
		data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
	}
	return data
}

// cutFields reverses [appendFields], without copying.
func cutFields(data []byte, fields ...*[]byte) (rest []byte, ok bool) {
	for _, field := range fields {
		length, width := binary.Uvarint(data)
		if width <= 0 || length > uint64(len(data)-width) {
			return nil, false
		}
		end := width + int(length)
		*field, data = data[width:end:end], data[end:]
	}
	return data, true
}
