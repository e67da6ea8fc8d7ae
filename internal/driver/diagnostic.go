package driver

import (
	"go/ast"
	"go/token"
	"sort"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/finding"
)

// newFinding turns a diagnostic into plain data.
func (u *unit) newFinding(a *analysis.Analyzer, d analysis.Diagnostic) finding.Finding {
	f := finding.Finding{
		Analyzer:    a.Name,
		Rule:        d.Category,
		Message:     d.Message,
		Pos:         u.position(d.Pos),
		End:         u.position(d.End),
		Package:     u.node.path,
		Declaration: declarationAt(u.files, d.Pos),
	}
	for _, related := range d.Related {
		f.Related = append(f.Related, finding.Step{Pos: u.position(related.Pos), End: u.position(related.End), Message: related.Message})
	}
	for _, suggested := range d.SuggestedFixes {
		if fix, ok := u.newFix(suggested); ok {
			f.Fixes = append(f.Fixes, fix)
		}
	}
	return f
}

func (u *unit) position(pos token.Pos) finding.Position { return plain(u.fset.Position(pos)) }

// newFix fails for a fix that edits anything but the package's own Go files,
// such as cgo's translation of one.
func (u *unit) newFix(suggested analysis.SuggestedFix) (finding.Fix, bool) {
	fix := finding.Fix{Message: suggested.Message}
	for _, edit := range suggested.TextEdits {
		end := max(edit.Pos, edit.End) // an insertion may have no end
		file := u.fset.File(edit.Pos)
		if file == nil || file != u.fset.File(end) {
			return fix, false
		}
		source, parsed := u.sources[file.Name()]
		if _, original := u.node.inputs[file.Name()]; !parsed || !original {
			return fix, false
		}
		fix.Edits = append(fix.Edits, finding.Edit{
			File:     file.Name(),
			FileHash: source.digest,
			Start:    file.Offset(edit.Pos),
			End:      file.Offset(end),
			NewText:  string(edit.NewText),
		})
	}
	return fix, true
}

// declarationAt names the top-level declaration that holds pos, or whose
// documentation does.
func declarationAt(files []*ast.File, pos token.Pos) string {
	for _, file := range files {
		if pos < file.FileStart || pos > file.FileEnd {
			continue
		}
		switch decl := firstEndingAfter(file.Decls, pos).(type) {
		case *ast.FuncDecl:
			if pos >= start(decl, decl.Doc) {
				return functionName(decl)
			}
		case *ast.GenDecl:
			if pos >= start(decl, decl.Doc) {
				return specName(firstEndingAfter(decl.Specs, pos))
			}
		}
	}
	return ""
}

func firstEndingAfter[N ast.Node](nodes []N, pos token.Pos) ast.Node {
	if i := sort.Search(len(nodes), func(i int) bool { return nodes[i].End() > pos }); i < len(nodes) {
		return nodes[i]
	}
	return nil
}

func start(decl ast.Decl, doc *ast.CommentGroup) token.Pos {
	if doc != nil {
		return doc.Pos()
	}
	return decl.Pos()
}

func functionName(decl *ast.FuncDecl) string {
	if decl.Recv != nil {
		// The first name in *T[K, V] is the type's.
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + "." + decl.Name.Name
			}
		}
	}
	return decl.Name.Name
}

func specName(spec ast.Node) string {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		return spec.Names[0].Name
	case *ast.TypeSpec:
		return spec.Name.Name
	}
	return ""
}
