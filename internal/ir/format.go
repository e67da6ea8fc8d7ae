package ir

import (
	"strconv"
	"strings"

	"example.com/govet-escape/internal/layout"
)

// String returns an expression in abbreviated Go syntax, on one line.
func (n *Node) String() string { return n.Text("") }

// Text is String without the qualifier of the package with the given name.
func (n *Node) Text(pkg string) string { return n.format(pkg, 5) }

func (v *Var) String() string {
	if v.Name == "" {
		return ".autotmp"
	}
	return v.Name
}

func (n *Node) format(pkg string, depth int) string {
	if depth == 0 {
		return "..."
	}
	unqualified := func(name string) string { return strings.TrimPrefix(name, pkg+".") }
	sub := func(n *Node) string {
		if n == nil {
			return ""
		}
		return n.format(pkg, depth-1)
	}
	list := func(nodes []*Node, separator string) string {
		var texts []string
		for _, n := range nodes {
			if len(texts) == 4 {
				texts = append(texts, "...")
				break
			}
			texts = append(texts, sub(n))
		}
		return strings.Join(texts, separator)
	}
	switch n.Op {
	case Const:
		return n.formatConst()
	case Nil:
		return "nil"
	case Blank:
		return "_"
	case Local:
		return n.Var.String()
	case Global:
		return unqualified(n.Name)
	case FuncRef:
		if n.Func != nil {
			return unqualified(n.Func.Display)
		}
	case Unary:
		return n.Token().String() + sub(n.X)
	case Binary:
		return sub(n.X) + " " + n.Token().String() + " " + sub(n.Y)
	case Concat:
		return list(n.List, " + ")
	case AddrOf, PointerLit:
		if n.Has(Implicit) {
			return n.X.format(pkg, depth)
		}
		return "&" + sub(n.X)
	case Deref:
		return "*" + sub(n.X)
	case Field, FieldOfPtr, MethodValue:
		return sub(n.X) + "." + n.Name
	case Index, MapIndex:
		return sub(n.X) + "[" + sub(n.Y) + "]"
	case Slice:
		return sub(n.X) + "[" + list(n.List[:2], ":") + "]"
	case Assert:
		return sub(n.X) + ".(" + n.Type.Text(pkg) + ")"
	case Receive:
		return "<-" + sub(n.X)
	case Reinterpret, ToInterface:
		return n.X.format(pkg, depth)
	case ConvertNumber, BytesToString, RunesToString, RuneToString, StringToBytes, StringToRunes, SliceToArray, SliceToPointer:
		return n.Type.Text(pkg) + "(" + sub(n.X) + ")"
	case StructLit, ArrayLit, SliceLit, MapLit:
		if n.Has(Implicit) {
			return "... argument"
		}
		if len(n.List) == 0 {
			return n.Type.Text(pkg) + "{}"
		}
		return n.Type.Text(pkg) + "{...}"
	case Closure:
		return "func literal"
	case New:
		return "new(" + n.Type.Elem().Text(pkg) + ")"
	case MakeSlice, MakeMap, MakeChan:
		operands := n.Type.Text(pkg)
		if n.Op == MakeSlice || n.X.Op != Const || n.X.Int != 0 {
			operands += ", " + sub(n.X)
		}
		if n.Y != nil {
			operands += ", " + sub(n.Y)
		}
		return "make(" + operands + ")"
	case Call:
		return sub(n.X) + "(...)"
	case InterfaceCall:
		return sub(n.X) + "." + n.Name + "(...)"
	case Inlined:
		return unqualified(n.Func.Display) + "(...)"
	case Append:
		return "append"
	case Len:
		return n.Name + "(" + sub(n.X) + ")"
	case Copy, MinMax, UnsafeView, Builtin:
		return n.Name + "(" + list(n.List, ", ") + ")"
	}
	return "..."
}

func (n *Node) formatConst() string {
	switch {
	case n.Type.Is(layout.String) && int(n.Int) > len(n.Name):
		return strconv.Quote(n.Name + "...")
	case n.Type.Is(layout.String):
		return strconv.Quote(n.Name)
	case n.Type.Is(layout.Bool):
		return strconv.FormatBool(n.Int != 0)
	case n.Type.IsInteger():
		return strconv.FormatInt(n.Int, 10)
	}
	return "a constant"
}
