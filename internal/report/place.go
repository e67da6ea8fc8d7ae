package report

import (
	"bytes"
	"path/filepath"
	"slices"
	"sort"
	"unicode/utf16"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/rule"
)

// rootPath returns a file's name in the repository, with slashes, or its
// absolute name and false.
func (o Options) rootPath(file string) (string, bool) {
	if relative, err := filepath.Rel(o.Root, file); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative), true
	}
	return filepath.ToSlash(file), false
}

// A severity is how much a finding matters to a CI service.
type severity int

const (
	remark  severity = iota // a value on the heap
	warning                 // a busy loop or a broken contract
	failure                 // code that was not analysed
)

func severityOf(name string) severity {
	switch name := rule.Name(name); {
	case slices.Contains(rule.Escapes(), name):
		return remark
	case name == rule.Internal:
		return failure
	}
	return warning
}

// A ruler turns the compiler's bytes into the columns that editors and CI
// services count: UTF-16 code units, from 1, after any byte-order mark.
type ruler struct {
	read  func(name string) ([]byte, error)
	files map[string]*ruledFile
}

type ruledFile struct {
	content []byte
	starts  []int // of the lines
}

func newRuler(options Options) ruler { return ruler{options.ReadFile, map[string]*ruledFile{}} }

func (r ruler) file(name string) *ruledFile {
	if r.files[name] == nil {
		content, _ := r.read(name) // a //line directive may name a missing file
		f := &ruledFile{content, []int{0}}
		for i, b := range content {
			if b == '\n' {
				f.starts = append(f.starts, i+1)
			}
		}
		r.files[name] = f
	}
	return r.files[name]
}

// column returns the column of pos, or the compiler's if the file lacks the place.
func (r ruler) column(pos finding.Position) int {
	f := r.file(pos.File)
	if pos.Line < 1 || pos.Line > len(f.starts) || pos.Column < 1 || f.starts[pos.Line-1]+pos.Column-1 > len(f.content) {
		return pos.Column
	}
	before := f.content[f.starts[pos.Line-1]:][:pos.Column-1]
	return 1 + len(utf16.Encode(bytes.Runes(bytes.TrimPrefix(before, []byte("\ufeff")))))
}

// position returns the place of a byte offset.
func (r ruler) position(name string, offset int) finding.Position {
	starts := r.file(name).starts
	line := sort.SearchInts(starts, offset+1)
	return finding.Position{File: name, Line: line, Column: offset - starts[line-1] + 1}
}
