// Package report writes findings, in each output format.
//
// A format is a function of the findings and the [Options] alone. It takes the
// findings sorted, and keeps their order.
package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/finding"
)

// Options are what formats need besides the findings.
type Options struct {
	Dir      string                            // paths are written relative to it
	Terminal bool                              // a person is reading: show source lines
	Color    bool                              // use ANSI colours
	ReadFile func(name string) ([]byte, error) // returns a source file

	// For CI services, which do not see stderr:
	Root    string         // the top of the repository, where their paths start
	Version string         // of this program
	Errors  []finding.Step // why some code was not checked
}

// A Format is a way to write findings. A *Format is a flag.Value.
type Format struct {
	Name  string
	Write func(io.Writer, []finding.Finding, Options) error
}

// Formats lists the formats, the default first.
func Formats() []Format {
	return []Format{
		{"text", Text},
		{"json", JSON},
		{"sarif", SARIF},
		{"github", GitHub},
	}
}

// FormatNames returns the names of the formats, for messages.
func FormatNames() string {
	var names []string
	for _, format := range Formats() {
		names = append(names, format.Name)
	}
	return strings.Join(names, ", ")
}

func (f *Format) String() string { return f.Name }

// Set chooses the format by its name.
func (f *Format) Set(name string) error {
	for _, format := range Formats() {
		if format.Name == name {
			*f = format
			return nil
		}
	}
	return fmt.Errorf("unknown format; the formats are %s", FormatNames())
}

// Path returns the name of file relative to Dir, unless the absolute name is
// the shorter way to a file outside it.
func (o Options) Path(file string) string {
	relative, err := filepath.Rel(o.Dir, file)
	if err != nil || len(relative) > len(file) {
		return file
	}
	return relative
}

// Place returns "file:line:column", less the parts that are unknown.
func (o Options) Place(pos finding.Position) string {
	if pos.File == "" {
		return "-"
	}
	place := o.Path(pos.File)
	if pos.Line > 0 {
		place += ":" + strconv.Itoa(pos.Line)
	}
	if pos.Column > 0 {
		place += ":" + strconv.Itoa(pos.Column)
	}
	return place
}
