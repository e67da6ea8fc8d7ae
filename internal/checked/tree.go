package checked

import (
	"go/ast"
	"go/token"
	"sort"

	"golang.org/x/tools/go/ast/inspector"
)

// A Tree finds nodes in one function, in time that does not grow with its length.
type Tree struct {
	Decl *ast.FuncDecl
	Root inspector.Cursor // at Decl

	nodes []inspector.Cursor // by position; a node comes before its children
}

// NewTree indexes a function that has a body.
func NewTree(decl *ast.FuncDecl) *Tree {
	// The inspector reserves memory by the file's extent, which starts at Package.
	file := &ast.File{Package: decl.Pos(), Name: decl.Name, Decls: []ast.Decl{decl}}
	root, _ := inspector.New([]*ast.File{file}).Root().FindNode(decl)
	t := &Tree{Decl: decl, Root: root}
	for c := range root.Preorder() {
		switch n := c.Node(); n.(type) {
		case *ast.Comment, *ast.CommentGroup, *ast.FuncType: // these can start before their parent or sibling
		default:
			t.nodes = append(t.nodes, c)
		}
	}
	return t
}

// Holds reports whether pos is within a node.
func Holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// At returns the innermost node that holds pos, which must be in the function.
func (t *Tree) At(pos token.Pos) inspector.Cursor {
	c := t.nodes[sort.Search(len(t.nodes), func(i int) bool { return t.nodes[i].Node().Pos() > pos })-1]
	for !Holds(c.Node(), pos) {
		c = c.Parent()
	}
	return c
}
