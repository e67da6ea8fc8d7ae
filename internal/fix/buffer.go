package fix

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/ir"
)

// The size of a stack buffer. It must be cheap to clear, and hold enough to be
// worth the lines that it takes.
const (
	maxBufferBytes    = 512
	maxBufferElements = 64
	minBufferElements = 8
)

// stackBuffer makes a small slice on the stack. Its length and capacity are
// what they were, so no use of it can tell.
//
//	s := make([]T, 0, n) // var s []T; if n <= 64 { s = make([]T, 64)[:0:n] } else { s = make([]T, 0, n) }
func (fn *function) stackBuffer(s *subject) *proposal {
	if s.Escapes || !isVariableMake(s.Site) || fn.runsOnce() || fn.isRecursive() {
		return nil
	}
	size := s.Node.Type.Elem().Size()
	count := min(maxBufferElements, maxBufferBytes/size)
	if size == 1 {
		count *= 4 // text is counted in bytes
	}
	if count < minBufferElements {
		return nil
	}
	count = 1 << (bits.Len64(uint64(count)) - 1)

	c := fn.Tree.At(s.pos)
	call, ok := c.Node().(*ast.CallExpr)
	if !ok {
		return nil
	}
	at, name := declaringStatement(c)
	if name == "" {
		return nil
	}
	statement := at.Node()
	if fn.HasComment(statement.Pos(), statement.End()) {
		return nil
	}
	slice, ok := fn.Info.TypeOf(call).Underlying().(*types.Slice)
	if !ok || contains(slice.Elem(), isTypeParam) || mentions(call, name) {
		return nil // the declaration would hide the outer name from the call
	}
	capacity := call.Args[len(call.Args)-1]
	length := ""
	if len(call.Args) == 3 {
		if value := fn.Info.Types[call.Args[1]].Value; value == nil || constant.Sign(value) != 0 {
			return nil
		}
		length = "0"
	}
	least, signed, ok := fn.lowerBound(capacity)
	if !ok || 2*least > count || fn.a.Cost(s.Site).Class == cost.Free || fn.hasConstantCopy(s) {
		return nil
	}
	if fn.body().raw || fn.IsRare(s.pos) {
		return nil
	}

	n, init := fn.text(capacity), ""
	if !isShort(capacity) {
		n = fn.freshName("size", fn.scopeOf(at))
		init = n + " := " + fn.text(capacity) + "; "
	}
	test := fmt.Sprintf("%s <= %d", n, count)
	if signed {
		test = "0 <= " + n + " && " + test // make still panics for a negative size
	}
	if length == "" {
		length = n
	}
	typ := fn.text(call.Args[0])
	indent, _ := fn.indent(statement.Pos())
	choice := strings.Join([]string{
		"if " + init + test + " {",
		fmt.Sprintf("\t%s = make(%s, %d)[:%s:%s] // a constant size stays on the stack", name, typ, count, length, n),
		"} else {",
		fmt.Sprintf("\t%s = %s%s)", name, fn.between(call.Pos(), capacity.Pos()), n),
		"}",
	}, "\n"+indent)
	edits := []analysis.TextEdit{checked.Replace(statement.Pos(), statement.End(), "var "+name+" "+typ)}
	// A comment at the end of the line stays with the declaration.
	if next := fn.nextLine(statement.End()); next.IsValid() {
		edits = append(edits, checked.Insert(next, indent+choice+"\n"))
	} else {
		edits[0].NewText = fmt.Appendf(edits[0].NewText, "\n%s%s", indent, choice)
	}
	return &proposal{
		title:   fmt.Sprintf("Use a stack buffer for up to %d elements", count),
		benefit: fmt.Sprintf("a constant capacity keeps up to %d elements on the stack", count),
		edits:   edits,
	}
}

// declaringStatement returns the "name := x" or "var name = x" whose x is at c.
// The name is empty if there is none, or if it is in the header of an if or a loop.
func declaringStatement(c inspector.Cursor) (statement inspector.Cursor, name string) {
	switch parent := c.Parent().Node().(type) {
	case *ast.AssignStmt:
		if parent.Tok == token.DEFINE && len(parent.Lhs) == 1 && listEnd(c.Parent()).IsValid() {
			return c.Parent(), parent.Lhs[0].(*ast.Ident).Name
		}
	case *ast.ValueSpec:
		decl := c.Parent().Parent()
		if len(parent.Names) == 1 && parent.Type == nil && !decl.Node().(*ast.GenDecl).Lparen.IsValid() && listEnd(decl.Parent()).IsValid() {
			return decl.Parent(), parent.Names[0].Name
		}
	}
	return statement, ""
}

func mentions(n ast.Node, name string) bool {
	for n := range ast.Preorder(n) {
		if ident, ok := n.(*ast.Ident); ok && ident.Name == name {
			return true
		}
	}
	return false
}

// isShort reports whether e is x or len(x), which can be repeated.
func isShort(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		if name, ok := call.Fun.(*ast.Ident); !ok || name.Name != "len" {
			return false
		}
		e = call.Args[0]
	}
	_, ok := e.(*ast.Ident)
	return ok
}

// lowerBound returns the least that a size is when none of its variables is
// zero, and whether it can be negative. It fails for a size that may well be
// large, such as a setting, or that takes more than arithmetic to work out.
func (fn *function) lowerBound(e ast.Expr) (least int64, signed, ok bool) {
	tv := fn.Info.Types[e]
	if tv.Value != nil {
		least, ok = constant.Int64Val(constant.ToInt(tv.Value))
		return least, least < 0, ok && least < 1<<16
	}
	basic, ok := tv.Type.Underlying().(*types.Basic)
	if !ok || basic.Kind() == types.Int8 || basic.Kind() == types.Uint8 { // the buffer's size would overflow
		return 0, false, false
	}
	signed = basic.Info()&types.IsUnsigned == 0
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return 1, signed, !checked.IsGlobal(fn.Info.Uses[e])
	case *ast.CallExpr:
		if builtin := fn.builtinOf(e); (builtin == "min" || builtin == "max") && len(e.Args) == 2 {
			x, xSigned, xOK := fn.lowerBound(e.Args[0])
			y, ySigned, yOK := fn.lowerBound(e.Args[1])
			if builtin == "min" {
				return min(x, y), xSigned || ySigned, xOK && yOK
			}
			return max(x, y), xSigned && ySigned, xOK && yOK
		}
		for n := range ast.Preorder(e) {
			if fn.acts(n) {
				return 0, false, false
			}
		}
		return 1, false, fn.builtinOf(e) == "len" && !is[*types.Chan](fn.Info.TypeOf(e.Args[0]))
	case *ast.BinaryExpr:
		x, xSigned, xOK := fn.lowerBound(e.X)
		y, ySigned, yOK := fn.lowerBound(e.Y)
		switch signed, ok = xSigned || ySigned, xOK && yOK && max(x, y) < 1<<16; e.Op {
		case token.ADD:
			return x + y, signed, ok
		case token.MUL:
			return x * y, signed, ok
		case token.SUB:
			return x - y, true, ok
		case token.QUO:
			return 1, signed, ok
		}
	}
	return 0, false, false
}

// runsOnce reports whether the function is one whose allocations nobody counts.
func (fn *function) runsOnce() bool {
	decl := fn.Decl
	return decl.Recv == nil && (decl.Name.Name == "init" || decl.Name.Name == "main" && fn.Pkg.Name() == "main")
}

// isRecursive reports whether a larger frame could be multiplied.
func (fn *function) isRecursive() (recursive bool) {
	recursive = slices.ContainsFunc(fn.a.Graph(fn.top).Funcs(), func(member *ir.Func) bool { return member.Top() != fn.top })
	ir.WalkWithClosures(fn.top.Body, func(n *ir.Node) { recursive = recursive || n.Func == fn.top })
	return recursive
}

// hasConstantCopy reports whether the make gets a constant size where the
// package inlines it. A longer function might no longer be inlined there.
func (fn *function) hasConstantCopy(s *subject) bool {
	if !fn.top.Inlining.Possible {
		return false
	}
	if fn.constantMakes == nil {
		fn.constantMakes = map[token.Pos]bool{}
		for _, graph := range fn.a.GraphsOf(fn.a.Own()...) {
			for site := range graph.Sites() {
				if site.Node.Op == ir.MakeSlice && fn.a.Program.IsCopy(site.Pos()) && !isVariableMake(site) {
					fn.constantMakes[site.Pos().Token()] = true
				}
			}
		}
	}
	return fn.constantMakes[s.pos]
}
