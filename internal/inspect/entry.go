// Package inspect gathers all that is known about the sites and loops of some
// packages, for the explain and report commands.
//
// An Entry is plain data: a verdict with its causes, cost and remedy. Entries are
// made while their package is in memory. Their causes are then followed into
// other packages by a [trail.Library].
package inspect

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/trail"
)

// A Kind is the sort of verdict that an entry has.
type Kind uint8

// The kinds, the most telling first.
const (
	Heap     Kind = iota // a value that escapes
	BusyLoop             //
	Contract             // one that is broken
	Runtime              // an operation that may allocate although nothing escapes
	Leak                 // a parameter that makes its arguments escape
	Stack                // a value that could have escaped, and does not
	Loop                 // a loop that is not busy
	Plain                // a variable whose address is never taken
)

// An Entry is the verdict on one site, parameter or loop.
type Entry struct {
	Kind     Kind
	Pos      finding.Position // of the outermost call, if it is inlined
	Package  string
	Function string
	Subject  string // a few words that name it
	Message  string // a sentence that stands alone
	Rule     rule.Name

	Causes *trail.Leak  // of Heap and Leak
	Steps  []trail.Step // why it stays, or the loop's cycle
	Copies []trail.Step // its verdicts where its function is inlined

	Cost     *cost.Cost // nil for loops and leaks
	InLoop   bool
	Variable bool   // it is one that the user declared
	Cold     string // a remark, if only cold paths need the allocation
	Remedy   string
	Fixable  bool

	// Frames is where a profile would show the allocation, innermost first. It is
	// nil for what cannot allocate.
	Frames []engine.Position
	size   int64 // of the one object that it allocates, or 0 if that is not fixed
}

// Fits reports whether the entry could be what allocated objects of a size, as
// a profile gives it: rounded up to a size class, or 0 if unknown.
func (e *Entry) Fits(size int64) bool {
	roundUp := func(step int64) int64 { return (e.size + step - 1) / step * step }
	switch {
	case size == 0 || e.size == 0:
		return true
	case e.size < 16 && size == 16: // small values without pointers share a block
		return true
	case e.size <= 32:
		return size == roundUp(8)
	case e.size <= 256:
		return size == roundUp(16)
	}
	return e.size <= size && size <= e.size+e.size/4+8
}

// Price returns the cost as a sentence, or "" if there is none to tell.
func (e *Entry) Price() string {
	if e.Cost == nil || e.Kind > Runtime {
		return ""
	}
	text := "It " + e.Cost.String()
	if e.Cold != "" {
		return text + ". " + sentence(e.Cold)
	}
	if e.InLoop && e.Cost.Class != cost.Free && !strings.HasSuffix(text, "in a loop") {
		text += ", inside a loop"
	}
	return text + "."
}

// offerFix adds to the remedy the title of a suggested fix.
func (e *Entry) offerFix(message string) {
	e.Fixable = true
	e.Remedy = strings.TrimSpace(e.Remedy + " Suggested fix, for -fix: " + strings.ToLower(message[:1]) + message[1:] + ".")
}

// sentence turns a clause into a sentence.
func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }

// Origin returns "analyzer/rule" as findings spell it, or "" without a rule.
func (e *Entry) Origin() string {
	switch {
	case e.Rule == "":
		return ""
	case e.Kind == BusyLoop:
		return "yieldloop/" + string(e.Rule)
	}
	return "heapescape/" + string(e.Rule)
}

// remedyOf returns a rule's general remedy, on one line.
func remedyOf(name rule.Name) string {
	doc, _ := rule.Help(name)
	return strings.Join(strings.Fields(doc.Remedy), " ")
}

func plain(p token.Position) finding.Position {
	return finding.Position{File: p.Filename, Line: p.Line, Column: p.Column}
}

// sorted orders entries by position, and drops those that say the same, as the
// instances of a generic function may.
func sorted(entries []*Entry) []*Entry {
	compare := func(a, b *Entry) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Message, b.Message),
			slices.CompareFunc(a.Frames, b.Frames, engine.Position.Compare))
	}
	slices.SortStableFunc(entries, compare)
	return slices.CompactFunc(entries, func(a, b *Entry) bool { return compare(a, b) == 0 })
}
