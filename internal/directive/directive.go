// Package directive reads the //escape: comments of a package.
//
// A directive that follows code is about its own line. One that stands alone
// is about the line below its group of comments. Lines are physical: //line
// comments do not move them.
//
// A comment that was evidently meant as a directive but cannot work is kept,
// with a Problem, so that a typing error never passes for a checked contract.
package directive

import (
	"go/ast"
	"go/token"

	"example.com/govet-escape/internal/rule"
)

// A Kind is the word after "//escape:".
type Kind string

// The kinds of directive.
const (
	Ignore  Kind = "ignore"
	NoAlloc Kind = "noalloc"
	Stack   Kind = "stack"
	NoLeak  Kind = "noleak"

	// Invalid is the kind of a misspelt, malformed or misplaced directive.
	Invalid Kind = ""
)

// A Directive is one comment and the code that it is about.
type Directive struct {
	Comment *ast.Comment
	Kind    Kind
	Problem string // Invalid: a message that stands alone

	Rules  []rule.Name // Ignore: at least one, all known
	Reason string      // Ignore: may be missing
	Names  []string    // NoLeak: at least one; not checked against the signature

	// Node is the outermost statement, declaration or spec that starts on the
	// directive's line. It is never nil for Stack.
	Node ast.Node
	// Func is the first *ast.FuncDecl or *ast.FuncLit that starts on that line.
	// It is never nil for NoAlloc and NoLeak.
	Func ast.Node

	from, to token.Pos // Ignore: the half-open range that it covers
}

// Covers reports whether d is an Ignore that applies to pos.
func (d *Directive) Covers(pos token.Pos) bool { return d.from <= pos && pos < d.to }

// Parse returns the directives of files, in order. It walks the syntax of a
// file only if the file has one.
func Parse(fset *token.FileSet, files []*ast.File) []*Directive {
	var all []*Directive
	for _, file := range files {
		var lines *lineIndex
		for _, group := range file.Comments {
			for _, comment := range group.List {
				d := parseComment(comment.Text)
				if d == nil {
					continue
				}
				d.Comment = comment
				if d.Kind != Invalid {
					if lines == nil {
						lines = indexLines(fset.File(file.FileStart), file)
					}
					lines.attach(d, group)
				}
				all = append(all, d)
			}
		}
	}
	return all
}

// A lineIndex tells what code is on each line of a file.
type lineIndex struct {
	file  *token.File
	lines map[int]line
}

type line struct {
	code     token.Pos // where the first code is
	node, fn ast.Node
}

func indexLines(tokens *token.File, file *ast.File) *lineIndex {
	index := &lineIndex{tokens, map[int]line{}}
	mark := func(pos token.Pos, starting ast.Node) {
		if pos < file.FileStart || pos > file.FileEnd {
			return // a node made up after a syntax error
		}
		number := index.number(pos)
		l := index.lines[number]
		if l.code == token.NoPos || pos < l.code {
			l.code = pos
		}
		switch starting.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			if l.fn == nil {
				l.fn = starting
			}
		}
		switch starting.(type) {
		case *ast.BlockStmt, *ast.EmptyStmt:
		case ast.Stmt, ast.Decl, ast.Spec:
			if l.node == nil {
				l.node = starting
			}
		}
		index.lines[number] = l
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		}
		mark(n.Pos(), n)
		mark(n.End()-1, nil)
		return true
	})
	return index
}

func (x *lineIndex) number(pos token.Pos) int { return x.file.PositionFor(pos, false).Line }

// end returns the position just after a line.
func (x *lineIndex) end(number int) token.Pos {
	if number < x.file.LineCount() {
		return x.file.LineStart(number + 1)
	}
	return token.Pos(x.file.Base() + x.file.Size() + 1)
}

func (x *lineIndex) attach(d *Directive, group *ast.CommentGroup) {
	number := x.number(d.Comment.Pos())
	above := x.lines[number].code == token.NoPos
	if above {
		number = x.number(group.List[len(group.List)-1].Pos()) + 1
	}
	l := x.lines[number]
	d.Node, d.Func = l.node, l.fn

	_, onFunction := d.Node.(*ast.FuncDecl)
	switch {
	case d.Kind == Ignore:
		d.from, d.to = x.end(number-1), x.end(number)
		if labelled, ok := d.Node.(*ast.LabeledStmt); ok {
			d.to = x.end(x.number(labelled.Stmt.Pos()))
		}
		if above && d.Func != nil {
			d.to = max(d.to, d.Func.End())
		}
	case d.Kind == Stack && onFunction:
		d.reject("//escape:stack belongs on a variable declaration or a statement; for a whole function use //escape:noalloc")
	case d.Kind == Stack && d.Node == nil:
		d.reject("//escape:stack checks nothing here: put it on, or directly above, the first line of a declaration or statement")
	case d.Kind != Stack && d.Func == nil:
		d.reject("//escape:" + string(d.Kind) + " checks nothing here: put it directly above a function")
	}
}

func (d *Directive) reject(problem string) { *d = Directive{Comment: d.Comment, Problem: problem} }
