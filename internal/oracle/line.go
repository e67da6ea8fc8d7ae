// Package oracle asks the user's own compiler what it does with some packages,
// and compares the answer with ours.
//
// Both sides are lines in the wording of `go build -gcflags=-m=2`, grouped by
// the package being compiled. A line is reduced to a claim: its position, its
// kind and the part of its text that does not depend on how expressions and
// functions are printed. The claims of all the named packages form one set, so
// order and repetition do not matter. Each kind belongs to one stage of the
// compiler, which lets the first kind that differs point at the stage to blame.
//
// Lines without a place in the named packages' source are left out on both
// sides: those with no position, in a dependency, in the files that cgo writes,
// and those about the wrappers that the compiler generates.
package oracle

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Line is one remark in the compiler's wording.
type Line struct {
	// File is absolute, or an import path followed by a slash and the file's
	// name. As in the compiler's output, //line directives apply.
	File   string
	Line   int
	Column int // 0 if unknown
	Text   string
}

// An Output holds the lines of each package, by import path. The lines of a
// generic instance belong to the package that instantiates it.
type Output map[string][]Line

func (l Line) String() string {
	if l.Column == 0 {
		return fmt.Sprintf("%s:%d: %s", l.File, l.Line, l.Text)
	}
	return fmt.Sprintf("%s:%d:%d: %s", l.File, l.Line, l.Column, l.Text)
}

func compareLines(a, b Line) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column), cmp.Compare(a.Text, b.Text),
	)
}

var linePattern = regexp.MustCompile(`^(.+?):(\d{1,9})(?::(\d{1,9}))?: `)

// parseLine splits "file:line:column: text", where the column is optional.
func parseLine(raw string) (Line, bool) {
	m := linePattern.FindStringSubmatch(raw)
	if m == nil {
		return Line{}, false
	}
	line, _ := strconv.Atoi(m[2])
	column, _ := strconv.Atoi(m[3])
	return Line{File: m[1], Line: line, Column: column, Text: raw[len(m[0]):]}, true
}

// A Kind is one comparison. The kinds are in the order of the compiler's stages.
type Kind int

// The comparisons.
const (
	Cost    Kind = iota // can inline F with cost N; function too complex: cost N
	Inlined             // inlining call to F
	Leak                // leaking param…
	Moved               // moved to heap: x
	Escapes             // … escapes to heap
	Stays               // … does not escape
	Generic             // any of the above inside a generic declaration

	kindCount = iota
)

func (k Kind) String() string {
	return [kindCount]string{
		"inline costs", "inlined calls", "parameter leaks", "variables moved",
		"other heap sites", "not escaping", "generic bodies",
	}[k]
}

// A claim is what a line says, without its position.
type claim struct {
	kind   Kind
	detail string
}

var (
	inlinablePattern = regexp.MustCompile(`^can inline .*? with cost (\d+)`)
	complexPattern   = regexp.MustCompile(`^cannot inline .*: function too complex: cost (\d+) exceeds`)
)

// classify returns the claim that text makes, if it makes one that we compare.
func classify(text string) (claim, bool) {
	switch {
	case strings.HasPrefix(text, " "): // a step in the explanation of a flow
		return claim{}, false
	case strings.HasPrefix(text, "can inline "):
		return costClaim(inlinablePattern, text, "inlinable at ")
	case strings.HasPrefix(text, "cannot inline "):
		return costClaim(complexPattern, text, "over budget at ")
	case strings.HasPrefix(text, "inlining call to "):
		return claim{kind: Inlined}, true
	case strings.HasPrefix(text, "leaking param"):
		return claim{Leak, text}, true
	case strings.HasPrefix(text, "moved to heap: "):
		return claim{kind: Moved}, true
	case strings.HasSuffix(text, " escapes to heap"):
		return claim{kind: Escapes}, true
	case strings.HasSuffix(text, " does not escape"):
		return claim{kind: Stays}, true
	}
	return claim{}, false
}

func costClaim(pattern *regexp.Regexp, text, verdict string) (claim, bool) {
	m := pattern.FindStringSubmatch(text)
	if m == nil {
		return claim{}, false
	}
	return claim{Cost, verdict + m[1]}, true
}

// Kind returns the comparison that l's wording belongs to. It is never Generic,
// which depends on the source.
func (l Line) Kind() (Kind, bool) {
	c, ok := classify(l.Text)
	return c.kind, ok
}
