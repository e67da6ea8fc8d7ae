package cost

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/ir"
)

const (
	readInPlace = "as the bytes are read in place"
	builtAsOne  = "as its parts are copied straight into the result"
)

// waiveOperands notes the operands of n that the compiler never materialises.
// It matches syntax, as the compiler does: a variable in between spoils it.
func (b *body) waiveOperands(n *ir.Node) {
	switch n.Op {
	case ir.Binary: // string(b) == s
		if n.Token().Precedence() == token.EQL.Precedence() {
			b.waive(n.X, ir.BytesToString, readInPlace)
			b.waive(n.Y, ir.BytesToString, readInPlace)
		}
	case ir.Concat: // "<" + string(b)
		if slices.ContainsFunc(n.List, func(part *ir.Node) bool { return part.Op == ir.Const && part.Int > 0 }) {
			for _, part := range n.List {
				b.waive(part, ir.BytesToString, readInPlace)
			}
		}
	case ir.MapIndex:
		b.waiveKey(n.Y)
	case ir.Builtin: // delete(m, string(b)), which a later pass matches
		if n.Name == "delete" && len(n.List) == 2 && n.List[0].Type.Elem().Size() <= maxInlineEntry {
			b.waive(n.List[1], ir.BytesToString, readInPlace)
		}
	case ir.Switch:
		if n.X != nil && n.X.Op == ir.BytesToString && !slices.ContainsFunc(n.List, hasVariableCase) {
			b.waive(n.X, ir.BytesToString, readInPlace)
		}
	case ir.Range:
		b.waive(n.X, ir.StringToBytes, readInPlace)
	case ir.Len:
		if n.Name == "len" {
			b.waive(n.X, ir.BytesToString, "as only its length is used")
			b.waive(n.X, ir.StringToRunes, "as only its length is used")
		}
	case ir.AssignOp: // s += a + b
		b.waive(n.Y, ir.Concat, builtAsOne)
	case ir.StringToBytes: // []byte(a + b)
		if n.X.Op == ir.Concat && b.waived[n] == "" && b.verdict(n).Mutated {
			b.waive(n.X, ir.Concat, builtAsOne)
		}
	case ir.Append: // append(s, make([]T, n)...)
		if last := n.List[len(n.List)-1]; n.Has(ir.Spread) && last.Op == ir.MakeSlice && last.Y == nil && b.fitsInt(last.X) {
			b.waive(last, ir.MakeSlice, "as append extends the slice in its place")
		}
	}
}

func (b *body) waive(n *ir.Node, op ir.Op, reason string) {
	if n.Op == op {
		set(&b.waived, n, reason)
	}
}

// waiveKey covers m[string(b)] and m[key{string(b), 1}].
func (b *body) waiveKey(key *ir.Node) {
	switch key.Op {
	case ir.StructLit, ir.ArrayLit:
		for _, element := range key.List {
			b.waiveKey(element)
		}
	case ir.KeyValue:
		b.waiveKey(key.Y)
	default:
		b.waive(key, ir.BytesToString, readInPlace)
	}
}

func hasVariableCase(clause *ir.Node) bool {
	return slices.ContainsFunc(clause.Y.List, func(value *ir.Node) bool { return value.Op != ir.Const })
}

func (b *body) fitsInt(n *ir.Node) bool {
	return n.Op == ir.Const || n.Type.Size() <= b.program.Types.WordSize
}
