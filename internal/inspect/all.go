package inspect

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"slices"
	"sync"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/trail"
)

// A Package is the outline of a root, against which a profile can be checked.
type Package struct {
	Path, Name, Dir string
	Files           []string        // absolute names
	Funcs           map[string]Span // by F or T.M
}

// A Span is the lines of a function. It is zero if they are not the file's own,
// because of a //line directive.
type Span struct {
	File        string
	First, Last int
}

// All returns the sites and busy loops of the root packages. Their causes stop
// at other packages until [Survey.Follow] is called.
func All(ctx context.Context, r survey.Request) (*Survey, error) {
	var mu sync.Mutex
	var packages []Package
	s, err := collect(ctx, r, false, func(pkg *driver.Package, t *trail.Tracer) []*Entry {
		d := newDescriber(t, func(escape.Site) bool { return true })
		entries := d.advise(pkg, d.entries(token.Pos.IsValid, false))
		for _, f := range pkg.Findings {
			if slices.Contains(rule.Loops(), rule.Name(f.Rule)) {
				entries = append(entries, busyLoop(f))
			}
		}
		outline := d.outline(pkg)
		mu.Lock()
		defer mu.Unlock()
		packages = append(packages, outline)
		return entries
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(packages, func(a, b Package) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Dir, b.Dir)) })
	s.Roots = packages
	for _, f := range s.Findings {
		if rule.Name(f.Rule) == rule.Internal {
			s.Errors = append(s.Errors, driver.Error{Package: f.Package, Pos: f.Pos, Message: f.Message})
		}
	}
	return s, nil
}

func busyLoop(f finding.Finding) *Entry {
	e := &Entry{
		Kind: BusyLoop, Pos: f.Pos, Package: f.Package, Function: f.Declaration,
		Subject: "busy loop", Message: f.Message, Rule: rule.Name(f.Rule), Remedy: remedyOf(rule.Name(f.Rule)),
	}
	if len(f.Fixes) > 0 {
		e.offerFix(f.Fixes[0].Message)
	}
	for _, step := range f.Related {
		e.Steps = append(e.Steps, stepAt(step.Pos, step.Message))
	}
	return e
}

func (d *describer) outline(pkg *driver.Package) Package {
	p := Package{Path: pkg.Types.Path(), Name: pkg.Types.Name(), Dir: pkg.Dir, Funcs: map[string]Span{}}
	for _, file := range pkg.Files {
		p.Files = append(p.Files, pkg.Fset.Position(file.Package).Filename)
	}
	for _, fn := range d.Lowered.Funcs {
		if source, ok := d.Lowered.Declaration(fn); ok {
			p.Funcs[fn.Name] = spanOf(pkg.Fset, source.Decl)
		}
	}
	return p
}

func spanOf(fset *token.FileSet, decl *ast.FuncDecl) Span {
	first, last := fset.Position(decl.Pos()), fset.Position(decl.End())
	if decl.Body == nil || first != fset.PositionFor(decl.Pos(), false) || last != fset.PositionFor(decl.End(), false) {
		return Span{}
	}
	return Span{first.Filename, first.Line, last.Line}
}
