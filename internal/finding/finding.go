// Package finding holds a diagnostic as plain data.
//
// A Finding refers to no syntax tree, type or file set, so it can be cached,
// compared between runs and printed after its package has left memory. File
// names are absolute.
package finding

import (
	"cmp"
	"crypto/sha256"
	"slices"
)

// A Finding is one diagnostic of one analyzer.
type Finding struct {
	Analyzer string
	Rule     string // the diagnostic's category
	Message  string
	Pos      Position
	End      Position // zero if the diagnostic marks a point
	Package  string   // the import path
	// Dependency is set if the package is in the standard library or in a module
	// other than the main ones, and so not the user's to edit.
	Dependency bool
	// Declaration names the top-level declaration around Pos: "F", "T.Method",
	// or a variable, constant or type. It is empty outside any.
	Declaration string
	Related     []Step
	Fixes       []Fix // alternatives, best first
}

// A Position is a place as the compiler reports it, after //line directives.
// Line and Column count from 1, Column in bytes; 0 means unknown.
type Position struct {
	File   string
	Line   int
	Column int
}

// A Step is a related place, such as one step of a value's way to the heap.
type Step struct {
	Pos     Position
	End     Position
	Message string
}

// A Fix is a set of edits that apply together.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces the bytes [Start, End) of File, which is the real file
// whatever //line directives say. It holds only while the file has FileHash.
type Edit struct {
	File       string
	FileHash   [sha256.Size]byte
	Start, End int
	NewText    string
}

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Compare orders findings by position, then by what they say.
func Compare(a, b Finding) int {
	return cmp.Or(
		a.Pos.Compare(b.Pos),
		cmp.Compare(a.Analyzer, b.Analyzer),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Message, b.Message),
	)
}

// Sort puts findings in the order of [Compare] and drops repeats, in place.
func Sort(findings []Finding) []Finding {
	slices.SortStableFunc(findings, Compare)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return Compare(a, b) == 0 })
}
