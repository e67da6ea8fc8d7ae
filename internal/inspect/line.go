package inspect

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"

	"example.com/govet-escape/internal/contract"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/trail"
	"example.com/govet-escape/passes/yieldloop"
)

// A line is the place of a query in its package.
type line struct {
	*driver.Package
	syntax   *ast.File
	place    finding.Position
	adjusted bool // it is counted after //line directives
}

func (l line) has(pos token.Pos) bool {
	if pos < l.syntax.FileStart || pos > l.syntax.FileEnd {
		return false
	}
	at := l.Fset.PositionFor(pos, l.adjusted)
	return at.Line == l.place.Line && (!l.adjusted || filepath.Base(at.Filename) == filepath.Base(l.place.File))
}

func (l line) explain(t *trail.Tracer) []*Entry {
	d := newDescriber(t, func(site escape.Site) bool { return l.has(t.Program.Written(site.Pos()).Token()) })
	return d.advise(l.Package, l.entries(d))
}

// entries returns what is made on the line. Failing that, it returns the values
// that escape by way of it, or else the loop around it.
func (l line) entries(d *describer) []*Entry {
	entries := d.entries(l.has, true)
	for _, site := range d.sites {
		if !l.has(site.At.Token()) || d.Program.IsCopy(site.At) {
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
	entries = slices.Concat(entries, starting, l.contracts(d))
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
		return n != nil && n.Op != ir.Local && l.has(d.Program.Written(n.Pos).Token())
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

// contracts returns the findings of contracts on the line.
func (l line) contracts(d *describer) (entries []*Entry) {
	for _, f := range contract.Check(d.Analysis, directive.Parse(l.Fset, []*ast.File{l.syntax})).Findings {
		if l.has(f.Pos) {
			entries = append(entries, &Entry{
				Kind: Contract, Pos: plain(l.Fset.Position(f.Pos)), Package: l.Types.Path(), Message: f.Message, Rule: f.Rule, Remedy: remedyOf(f.Rule),
			})
		}
	}
	return entries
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
