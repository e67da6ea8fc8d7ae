package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/trail"
	"example.com/govet-escape/passes/yieldloop"
)

// ErrNothingThere is the error for a place that has no site and no loop.
var ErrNothingThere = errors.New("nothing to explain: no allocation, local variable or loop is there")

// A Query asks about a line, or about what is nearest to a column of it.
type Query struct {
	Place  finding.Position // Column may be 0
	Unfold bool             // follow every cause in other modules too
}

// At explains a place. If its package has errors, the survey has only those.
func At(ctx context.Context, r survey.Request, q Query) (*Survey, error) {
	file, err := openSource(q.Place)
	if err != nil {
		return nil, err
	}
	r.Config.Patterns = []string{q.Place.File}
	s, err := collect(ctx, r, q.Unfold, func(pkg *driver.Package, t *trail.Tracer) []*Entry {
		for _, syntax := range pkg.Files {
			// The adjusted name finds cgo's translation of the file.
			for _, adjusted := range []bool{false, true} {
				if at, err := os.Stat(pkg.Fset.PositionFor(syntax.Package, adjusted).Filename); err == nil && os.SameFile(at, file) {
					l := line{pkg, syntax, q.Place, adjusted}
					d := newDescriber(t, func(site escape.Site) bool { return l.has(t.Program.Outermost(site.Pos()).Token()) })
					return d.advise(pkg, l.entries(d))
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if dir := filepath.Dir(q.Place.File); isAlone(s.Result) && r.Config.Dir != dir {
		r.Config.Dir = dir // the file may be in a module that the working folder's does not know
		return At(ctx, r, q)
	}
	if err := checkIncluded(q.Place.File, r.Config.Tags, s.Result); err != nil {
		return nil, err
	}
	if len(s.Entries) == 0 && len(s.Errors) == 0 {
		return nil, ErrNothingThere
	}
	return s, s.Follow(ctx)
}

func openSource(place finding.Position) (fs.FileInfo, error) {
	info, err := os.Stat(place.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, err
	case info.IsDir() || !strings.HasSuffix(place.File, ".go"):
		return nil, errors.New("that is not a Go file")
	}
	content, err := os.ReadFile(place.File)
	if err != nil {
		return nil, err
	}
	if lines := 1 + bytes.Count(bytes.TrimSuffix(content, []byte("\n")), []byte("\n")); place.Line > lines {
		return nil, fmt.Errorf("the file ends at line %d", lines)
	}
	return info, nil
}

// isAlone reports whether the driver found no package for the file.
func isAlone(result *driver.Result) bool { return result.Dirs["command-line-arguments"] != "" }

// checkIncluded fails for a file that the build leaves out of its package. The
// driver loads such a file by itself, which is right only for a script.
func checkIncluded(file, tags string, result *driver.Result) error {
	if !isAlone(result) {
		return nil
	}
	context := build.Default
	context.GOOS, context.GOARCH = result.Target.GOOS, result.Target.GOARCH
	for _, script := range []string{"", "ignore"} {
		context.BuildTags = append(strings.Split(tags, ","), script)
		if match, err := context.MatchFile(filepath.Split(file)); match || err != nil {
			return nil // the driver has reported what cannot be read
		}
	}
	return fmt.Errorf("build constraints exclude the file on %s/%s; choose a build that has it with -tags, GOOS or GOARCH", context.GOOS, context.GOARCH)
}

// A line is the place of a query in its package.
type line struct {
	*driver.Package
	syntax   *ast.File
	place    finding.Position
	adjusted bool // it is counted after //line directives
}

func (l line) has(pos token.Pos) bool {
	return l.syntax.FileStart <= pos && pos <= l.syntax.FileEnd && l.Fset.PositionFor(pos, l.adjusted).Line == l.place.Line
}

// entries returns what is made on the line. Failing that, it returns the values
// that escape by way of it, or else the loop around it.
func (l line) entries(d *describer) []*Entry {
	entries := d.entries(l.has, true)
	for _, site := range d.sites {
		if !l.has(site.At.Token()) || site.At.Call != 0 {
			continue
		}
		at := plain(l.Fset.Position(site.At.Token()))
		if leak := d.leak(site); leak != nil {
			entries = append(slices.DeleteFunc(entries, func(e *Entry) bool { return e.Pos == at && e.Kind == Plain }), leak)
		}
		for _, e := range entries {
			if e.Pos == at && e.Kind != Plain && e.Kind != Leak {
				e.Copies = d.copies(site.At.Token())
			}
		}
	}
	starting, around := l.loops()
	entries = append(entries, starting...)
	if l.place.Column > 0 && len(entries) > 0 {
		return nearest(entries, l.place.Column)
	}
	telling := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e.Kind == Plain })
	if !slices.ContainsFunc(telling, isHeap) {
		telling = append(telling, l.passing(d)...)
	}
	for _, choice := range [][]*Entry{telling, entries} {
		if len(choice) > 0 {
			return choice
		}
	}
	return around
}

// nearest returns the entries at the column that is closest to the given one.
func nearest(entries []*Entry, column int) []*Entry {
	distance := func(e *Entry) int { return max(e.Pos.Column-column, column-e.Pos.Column) }
	least := distance(slices.MinFunc(entries, func(a, b *Entry) int { return distance(a) - distance(b) }))
	return slices.DeleteFunc(entries, func(e *Entry) bool { return distance(e) > least })
}

// passing returns the values, made elsewhere, whose address the line takes or
// hands on. If none of them is on the heap, those may be parameters that leak there.
func (l line) passing(d *describer) (entries []*Entry) {
	isHere := func(n *ir.Node) bool {
		return n != nil && n.Op != ir.Local && l.has(d.Program.Outermost(n.Pos).Token())
	}
	crosses := func(flows []escape.Flow, _ bool) bool {
		return slices.ContainsFunc(slices.Concat(flows...), func(s escape.Step) bool { return isHere(s.At) || isHere(s.Address) })
	}
	start := l.Fset.Position(l.start())
	isStepHere := func(s trail.Step) bool { return s.Pos.File == start.Filename && s.Pos.Line == start.Line }
	for _, site := range d.sites {
		switch pos := d.place(site); {
		case pos < l.syntax.FileStart || pos > l.syntax.FileEnd || l.has(pos) || site.Silent():
		case site.Escapes && crosses(site.Flows()):
			entries = append(entries, d.describe(site, Heap))
		case !site.Escapes && crosses(site.Leaks()):
			if leak := d.leak(site); leak != nil {
				entries = append(entries, leak)
			}
		case !site.Escapes && site.Node.Op == ir.Local && site.Node.Var.AddrTaken && site.Node.Var.Declared():
			if e := d.describe(site, Stack); slices.ContainsFunc(e.Steps, isStepHere) {
				entries = append(entries, e)
			}
		}
	}
	if slices.ContainsFunc(entries, isHeap) {
		return slices.DeleteFunc(entries, func(e *Entry) bool { return !isHeap(e) })
	}
	return entries
}

func isHeap(e *Entry) bool { return e.Kind == Heap }

// start returns the start of the line.
func (l line) start() token.Pos {
	file := l.Fset.File(l.syntax.Package)
	for number := 1; number <= file.LineCount(); number++ {
		if pos := file.LineStart(number); l.has(pos) {
			return pos
		}
	}
	return token.NoPos
}

// loops returns the loops that start on the line, or else the one around it.
func (l line) loops() (starting, around []*Entry) {
	file := l.Fset.File(l.syntax.Package)
	for _, loop := range l.Results[yieldloop.Analyzer].(*yieldloop.Result).Explain(file, file.PositionFor(l.start(), false).Line) {
		e := &Entry{Kind: Loop, Pos: plain(l.Fset.Position(loop.Pos)), Package: l.Types.Path(), Subject: "loop", Message: loop.Summary, Rule: loop.Rule}
		if loop.Rule != "" {
			e.Kind, e.Remedy = BusyLoop, remedyOf(loop.Rule)
		}
		if len(loop.Fixes) > 0 {
			e.offerFix(loop.Fixes[0].Message)
		}
		for _, step := range loop.Steps {
			e.Steps = append(e.Steps, stepAt(plain(l.Fset.Position(step.Pos)), step.Message))
		}
		if l.has(loop.Pos) {
			starting = append(starting, e)
		} else {
			around = append(around, e)
		}
	}
	return starting, around
}

func stepAt(pos finding.Position, text string) trail.Step {
	return trail.Step{Pos: engine.Position{File: pos.File, Line: pos.Line, Column: pos.Column}, Text: text}
}
