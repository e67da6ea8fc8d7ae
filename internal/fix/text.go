package fix

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/directive"
)

type span struct{ from, to token.Pos }

func spanOf(n ast.Node) span { return span{n.Pos(), n.End()} }

func (s span) holds(pos token.Pos) bool { return s.from <= pos && pos < s.to }

// content returns the text of the file that holds pos. It is nil if the file
// must not be edited, or is no longer what was parsed.
func (f *fixer) content(pos token.Pos) []byte {
	file := f.Fset.File(pos)
	content, ok := f.contents[file]
	if !ok {
		if syntax := f.File(pos); f.Editable(syntax.Package) && !directive.Generated(syntax) {
			if content, _ = f.read(file.Name()); len(content) != file.Size() {
				content = nil
			}
		}
		f.contents[file] = content
	}
	return content
}

// between returns the source of a range, or "" if its file cannot be edited.
func (f *fixer) between(from, to token.Pos) string {
	file, content := f.Fset.File(from), f.content(from)
	if content == nil {
		return ""
	}
	return string(content[file.Offset(from):file.Offset(to)])
}

func (f *fixer) text(n ast.Node) string { return f.between(n.Pos(), n.End()) }

// line returns the line of pos as messages give it.
func (f *fixer) line(pos token.Pos) int { return f.Fset.Position(pos).Line }

// indent returns the indentation of the line that holds pos, and whether only
// that comes before pos.
func (f *fixer) indent(pos token.Pos) (indent string, first bool) {
	before := f.between(f.Fset.File(pos).LineStart(f.Line(pos)), pos)
	code := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(code)], code == ""
}

// nextLine returns the start of the line after pos, if at most a line comment
// comes before that. Otherwise it returns NoPos.
func (f *fixer) nextLine(pos token.Pos) token.Pos {
	file, line := f.Fset.File(pos), f.Line(pos)
	if line == file.LineCount() {
		return token.NoPos
	}
	next := file.LineStart(line + 1)
	if rest := strings.TrimSpace(f.between(pos, next)); rest != "" && !strings.HasPrefix(rest, "//") {
		return token.NoPos
	}
	return next
}

// declareBefore adds to p the edit that puts a declaration, which may allocate,
// before a statement and the comment on top of that.
func (f *fixer) declareBefore(p *proposal, statement ast.Node, declaration, comment string) {
	pos := statement.Pos()
	text := declaration + "; "
	if indent, first := f.indent(pos); first {
		groups := f.File(pos).Comments
		if i := sort.Search(len(groups), func(i int) bool { return groups[i].Pos() > pos }) - 1; i >= 0 && f.Line(groups[i].End())+1 == f.Line(pos) {
			if _, first := f.indent(groups[i].Pos()); first {
				pos = groups[i].Pos()
			}
		}
		text = declaration + " // " + comment + "\n" + indent
	}
	p.edits, p.allocating = append(p.edits, checked.Insert(pos, text)), append(p.allocating, span{pos, pos + 1})
}

// withLineEnds gives new text the line ends of the file that it goes into.
func (f *fixer) withLineEnds(edit analysis.TextEdit) analysis.TextEdit {
	content := f.content(edit.Pos)
	if end := bytes.IndexByte(content, '\n'); end > 0 && content[end-1] == '\r' {
		edit.NewText = []byte(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(string(edit.NewText)))
	}
	return edit
}

// scopeOf returns the scope of the list that a statement is in.
func (f *fixer) scopeOf(statement inspector.Cursor) *types.Scope {
	list := statement.Parent()
	switch function := list.Parent().Node().(type) {
	case *ast.FuncDecl:
		return f.Info.Scopes[function.Type]
	case *ast.FuncLit:
		return f.Info.Scopes[function.Type]
	}
	return f.Info.Scopes[list.Node()]
}

type scopedName struct {
	scope *types.Scope
	name  string
}

// freshName returns a name that the function does not mention, and that no
// other fix declares in the scope.
func (fn *function) freshName(base string, scope *types.Scope) string {
	if token.IsKeyword(base) || types.Universe.Lookup(base) != nil || fn.body().names[base] && !strings.HasSuffix(base, "Copy") && base != "elem" {
		base += "Copy"
	}
	name := base
	for i := 2; fn.body().names[name] || fn.declared[scopedName{scope, name}]; i++ {
		name = fmt.Sprint(base, i)
	}
	fn.declared[scopedName{scope, name}] = true
	return name
}
