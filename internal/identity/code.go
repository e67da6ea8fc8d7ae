package identity

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"sort"
	"strings"

	"example.com/govet-escape/internal/finding"
)

// A tree reads each file of one version once.
type tree struct {
	read  func(name string) ([]byte, error)
	files map[string]*file
}

func newTree(read func(string) ([]byte, error)) *tree { return &tree{read, map[string]*file{}} }

// file returns an empty file for one that is missing.
func (t *tree) file(name string) *file {
	if t.files[name] == nil {
		content, _ := t.read(name)
		f := &file{content: content, lines: []int{0}}
		for line := range bytes.Lines(content) {
			f.lines = append(f.lines, f.lines[len(f.lines)-1]+len(line))
		}
		t.files[name] = f
	}
	return t.files[name]
}

type file struct {
	content []byte
	lines   []int // the offset of each line, and of the end

	// Set by parse.
	base      token.Pos
	functions map[string]*function
	anchors   map[int]anchor // by offset
}

// offset fails for a place that is not in the file, as after a //line directive.
func (f *file) offset(pos finding.Position) (int, bool) {
	if pos.Line < 1 || pos.Line >= len(f.lines) || pos.Column < 1 {
		return 0, false
	}
	offset := f.lines[pos.Line-1] + pos.Column - 1
	return offset, offset < f.lines[pos.Line]
}

var (
	leadingName = regexp.MustCompile(`^[\pL_][\pL\pN_]*`)
	numbers     = regexp.MustCompile(`\d[\d, ]*`)
)

// marked returns the code that a finding marks, and its line.
func (f *file) marked(at *finding.Finding) (subject, line string) {
	start, ok := f.offset(at.Pos)
	if !ok {
		return numbers.ReplaceAllString(at.Message, "#"), ""
	}
	rest := f.content[start:f.lines[at.Pos.Line]]
	name := leadingName.Find(rest)
	switch end, ok := f.offset(at.End); {
	case bytes.HasPrefix(rest, []byte("/")): // a directive
		subject = strings.Join(strings.Fields(string(rest)), " ")
	case ok && at.End.Line == at.Pos.Line && end > start && string(name) != "for":
		subject = tokens(f.content[start:end], "")
	case name != nil:
		subject = string(name)
	default:
		subject = tokens(rest, "")
	}
	return subject, string(bytes.TrimSpace(f.content[f.lines[at.Pos.Line-1]:f.lines[at.Pos.Line]]))
}

// tokens returns source without its layout and comments, and with "_" for blank.
func tokens(source []byte, blank string) string {
	return blanked(source, func(kind token.Token, literal string) bool { return kind == token.IDENT && literal == blank })
}

func blanked(source []byte, isBlank func(kind token.Token, literal string) bool) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var words []string
	for previous := token.ILLEGAL; ; {
		_, kind, literal := s.Scan()
		switch {
		case kind == token.EOF:
			return strings.Join(words, " ")
		case kind == token.SEMICOLON, kind == token.COMMA:
		case literal == "":
			words = append(words, kind.String())
		case previous != token.PERIOD && isBlank(kind, literal):
			words = append(words, "_")
		default:
			words = append(words, literal)
		}
		previous = kind
	}
}

// A function is a top-level declaration, indexed.
type function struct {
	name     string // empty for a declaration of another kind
	mentions map[string][]anchor
	locals   map[string]bool
	counts   map[string]map[string]int // of statements, by the name that they mention
}

// An anchor is a node that a finding may mark.
type anchor struct {
	node      ast.Node
	statement ast.Node // the smallest around node, or else its part of a header
	scope     ast.Node
	function  *function
}

func (f *file) parse() {
	if f.anchors != nil {
		return
	}
	f.anchors, f.functions = map[int]anchor{}, map[string]*function{}
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", f.content, parser.SkipObjectResolution) // a part will do
	if syntax == nil {
		return
	}
	f.base = syntax.FileStart
	for _, decl := range syntax.Decls {
		fn := &function{mentions: map[string][]anchor{}, locals: map[string]bool{}, counts: map[string]map[string]int{}}
		if decl, ok := decl.(*ast.FuncDecl); ok {
			fn.name = decl.Name.Name
			if decl.Recv.NumFields() > 0 {
				fn.name = strings.TrimPrefix(f.text(decl.Recv.List[0].Type, ""), "* ") + "." + fn.name
			}
			f.functions[fn.name] = fn
		}
		ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
			a := anchor{node, statementAround(node, stack), scopeAround(decl, stack), fn}
			f.anchors[int(node.Pos()-f.base)] = a // the innermost is visited last
			if name, ok := node.(*ast.Ident); ok {
				fn.mentions[name.Name] = append(fn.mentions[name.Name], a)
				fn.locals[name.Name] = fn.locals[name.Name] || isDeclared(name, stack[len(stack)-1])
			}
			return true
		})
	}
}

// isDeclared reports whether its parent declares a name as a variable.
func isDeclared(name *ast.Ident, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.Field:
		return slices.Contains(parent.Names, name)
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, name)
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE && name.Pos() < parent.TokPos
	case *ast.RangeStmt:
		return parent.Tok == token.DEFINE && name.Pos() < parent.TokPos
	}
	return false
}

func statementAround(node ast.Node, stack []ast.Node) ast.Node {
	for i := len(stack) - 1; i >= 0; i-- {
		switch stack[i].(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.FieldList, *ast.GenDecl,
			*ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			return node
		}
		node = stack[i]
	}
	return node
}

func scopeAround(decl ast.Decl, stack []ast.Node) ast.Node {
	for i := len(stack) - 1; i >= 0; i-- {
		switch stack[i].(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.FuncLit,
			*ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			return stack[i]
		}
	}
	return decl
}

func (f *file) text(node ast.Node, blank string) string {
	end := min(int(node.End()-f.base), len(f.content))
	return tokens(f.content[min(int(node.Pos()-f.base), end):end], blank)
}

// A code is the surroundings of a finding, with its subject's name blanked.
type code struct {
	statement string // that declares the variable or holds the site; all of a loop
	uses      string // that statement, and the later ones that mention the variable
	shape     string // uses, with all local variables and numbers blanked

	file     *file
	function *function // nil if the finding marks no syntax
	name     string    // the variable's, if it marks one
}

func (f *file) codeAt(pos finding.Position, subject string) *code {
	f.parse()
	offset, inFile := f.offset(pos)
	a, ok := f.anchors[offset]
	// No node starts at an operator or a bracket, so its left operand stands in.
	for inFile && !ok && offset > f.lines[pos.Line-1] && !strings.HasPrefix(subject, "/") {
		offset--
		a, ok = f.anchors[offset]
	}
	if !inFile || !ok {
		return &code{statement: subject, uses: subject, shape: subject}
	}
	c := &code{statement: f.text(a.statement, subject), file: f, function: a.function}
	statements := []string{c.statement}
	if name, ok := a.node.(*ast.Ident); ok && name.Name == subject {
		c.name = subject
		mentions, last := a.function.mentions[subject], a.statement
		later := sort.Search(len(mentions), func(i int) bool { return mentions[i].node.Pos() > name.Pos() })
		for _, m := range mentions[later:] {
			if m.node.Pos() >= a.scope.End() {
				break
			}
			if m.statement != last {
				statements, last = append(statements, f.text(m.statement, subject)), m.statement
			}
		}
	}
	c.uses = strings.Join(statements, "\n")
	c.shape = blanked([]byte(c.uses), func(kind token.Token, literal string) bool {
		return kind == token.INT || kind == token.FLOAT || a.function.locals[literal]
	})
	return c
}

// A fate is what became of the code around an old finding.
type fate int

const (
	kept          fate = iota // its statement still stands in its function
	statementGone             // its function is still in its file
	functionGone
)

// fate compares c with the present version of its file.
func (c *code) fate(now *file) fate {
	if c.function == nil || c.function.name == "" {
		return functionGone
	}
	now.parse()
	switch fn := now.functions[c.function.name]; {
	case fn == nil:
		return functionGone
	case c.name != "" && now.count(fn, c) >= c.file.count(c.function, c):
		return kept
	}
	return statementGone
}

// count returns how often c's statement stands in fn.
func (f *file) count(fn *function, c *code) int {
	if fn.counts[c.name] == nil {
		fn.counts[c.name] = map[string]int{}
		seen := map[ast.Node]bool{}
		for _, m := range fn.mentions[c.name] {
			if !seen[m.statement] {
				seen[m.statement] = true
				fn.counts[c.name][f.text(m.statement, c.name)]++
			}
		}
	}
	return fn.counts[c.name][c.statement]
}
