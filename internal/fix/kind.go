package fix

import (
	"fmt"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
	"example.com/govet-escape/internal/rule"
)

// adviceByKind covers the values that cannot simply be held by value: slices,
// maps, strings, closures and boxes. It returns "" for any other.
func adviceByKind(s *subject) string {
	cause := explain.Rule(s.flows[0])
	if cause == rule.TooLarge {
		return ""
	}
	returned := cause == rule.Returned
	switch n := s.Node; {
	case n.Op == ir.Append && returned:
		return "make the slice with its final capacity, or append to one that the caller passes in"
	case n.Op == ir.Append:
		return "reserve the capacity once, with make or slices.Grow, and reuse the array by slicing it to [:0]"
	case n.Op == ir.SliceLit && n.Has(ir.Implicit):
		return "pass a slice that lives longer, as s..., or let the callee copy the elements that it keeps"
	case n.Op == ir.MakeSlice, n.Op == ir.SliceLit, n.Op == ir.StringToBytes, n.Op == ir.StringToRunes:
		if returned {
			return appendAdvice
		}
		return "reuse a slice that lives longer, in a struct or a sync.Pool"
	case n.Op == ir.MakeMap, n.Op == ir.MapLit:
		if returned {
			return "let the caller pass in the map, or return nil while there are no entries"
		}
		return "make the map when its first entry is stored, or reuse one with clear"
	case isFreshString(n):
		return stringAdvice(s.flows[0], returned)
	case n.Op == ir.Closure && n.Func.Kind == ir.RangeBody:
		return iteratorAdvice
	case n.Op == ir.Closure && cause == rule.Goroutine:
		return workerAdvice
	case n.Op == ir.Closure, n.Op == ir.MethodValue:
		return "create the function value once and keep it, or let it capture nothing and pass what it needs as arguments"
	case n.Op == ir.ToInterface:
		return boxAdvice(n.X.Type, s.flows[0].Last().Callee)
	}
	return ""
}

func stringAdvice(flow escape.Flow, returned bool) string {
	switch {
	case returned:
		return "append the text to a []byte that the caller passes in"
	case flow.Last().Blame().Cause == ir.KeyedMap:
		return "look the key up first and store only a new one, or key the map by a struct of the parts"
	}
	return "keep the text in a []byte that is reused, or share equal strings with unique.Make"
}

// boxAdvice is for a value that is copied into an interface for callee, which may be nil.
func boxAdvice(boxed *layout.Type, callee *ir.Func) string {
	var library string
	if callee != nil {
		library = callee.Package
	}
	switch {
	case library == "sort", library == "internal/reflectlite":
		return "use the generic functions of package slices, which take no interface"
	case library == "sync" && boxed.Is(layout.Slice):
		return "put a pointer to the slice in the interface, as a pointer needs no box"
	case library == "fmt" && boxed.Is(layout.String):
		return "write or append the string itself, without fmt"
	case library == "fmt":
		return "format it without fmt: strconv's Append functions take no interface"
	}
	return "keep it as its concrete type, or use a pointer to a value that lives longer"
}

// operationAdvice is for what allocates although nothing escapes.
func (f *fixer) operationAdvice(n *ir.Node) string {
	switch n.Op {
	case ir.MakeSlice:
		return "give it a constant capacity, or use a constant one when the size is small"
	case ir.Append:
		return "make the slice with its final capacity, which needs no heap if that is a constant"
	case ir.Local: // a slice that leaves its stack buffer
		return appendAdvice
	case ir.AssignOp:
		return fmt.Sprintf("build %s in a strings.Builder, grown once to its final size", explain.Expression(f.a, n.X))
	case ir.Concat:
		return "append the parts to a []byte that is reused, or that has a constant capacity"
	case ir.BytesToString, ir.StringToBytes:
		return "keep the text in one type: packages bytes and strings have the same functions"
	case ir.StringToRunes, ir.RunesToString:
		return "range over the string, or use package unicode/utf8, in place of a []rune"
	case ir.MapIndex, ir.MakeMap, ir.MapLit:
		return "make the map once, with its final size, and reuse it with clear"
	case ir.MakeChan:
		return "make the channel once and reuse it"
	case ir.Go:
		return workerAdvice
	case ir.Defer:
		return deferAdvice
	}
	return ""
}

func isVariableMake(site escape.Site) bool {
	if site.Node.Op != ir.MakeSlice {
		return false
	}
	_, constant := escape.ConstantCapacity(site.Node)
	return !constant
}

// isFreshString reports whether n makes a string that has a buffer on the stack
// unless it escapes.
func isFreshString(n *ir.Node) bool {
	return n.Op == ir.BytesToString || n.Op == ir.RunesToString || n.Op == ir.RuneToString || n.Op == ir.Concat
}
