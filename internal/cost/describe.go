package cost

import (
	"fmt"
	"strings"

	"example.com/govet-escape/internal/ir"
)

// A Namer puts sites into words. It drops the qualifier of the package with this
// name, and never shows a temporary of the compiler's.
type Namer string

func namerOf(fn *ir.Func) Namer {
	pkg, _, _ := strings.Cut(fn.Top().Display, ".")
	return Namer(pkg)
}

// Site names a site.
func (pkg Namer) Site(s Site) string {
	if s.Node.Op != ir.Local || !s.Silent() {
		return pkg.Node(s.Node)
	}
	if s.Node.Var.Declared() {
		return "handing on the slice " + s.Node.Var.Name
	}
	return "handing on a slice"
}

// Node names the node of a site, with its size if it is a variable: "table (40 B)".
func (pkg Namer) Node(n *ir.Node) string {
	switch n.Op {
	case ir.Local:
		return fmt.Sprintf("%s (%d B)", pkg.Variable(n.Var), n.Type.Size())
	case ir.Closure:
		switch n.Func.Kind {
		case ir.RangeBody:
			return "the body of a range-over-func loop"
		case ir.Thunk:
			return "the closure that holds a call's operands"
		}
		return "a func literal"
	case ir.SliceLit:
		if n.Has(ir.Implicit) {
			return "the slice of variadic arguments"
		}
	case ir.Append:
		return "the array that append may grow into"
	case ir.ToInterface:
		return "the interface's copy of " + pkg.Expression(n.X)
	case ir.MapIndex:
		return "the store into " + pkg.Expression(n.X)
	case ir.AssignOp:
		return "+= on " + pkg.Expression(n.X)
	case ir.Range:
		return "the interface's copy of a value of the range clause"
	case ir.Go:
		return "the go statement"
	case ir.Defer:
		return "the defer statement"
	}
	return pkg.Expression(n)
}

// Variable names a variable.
func (pkg Namer) Variable(v *ir.Var) string {
	switch {
	case v.Declared():
		return v.Name
	case strings.HasPrefix(v.Name, "#rv"):
		return "an unnamed result"
	case strings.HasPrefix(v.Name, "#"):
		return "the state of a range-over-func loop"
	}
	return "an unnamed " + v.Type.Text(string(pkg))
}

// Expression returns short source text for n.
func (pkg Namer) Expression(n *ir.Node) string {
	text := n.Text(string(pkg))
	if strings.Contains(text, ".autotmp") ||
		strings.ContainsAny(text, "~#") && ir.Any(n, func(n *ir.Node) bool { return n.Var != nil && !n.Var.Declared() }) {
		return "a value of type " + n.Type.Text(string(pkg))
	}
	return text
}
