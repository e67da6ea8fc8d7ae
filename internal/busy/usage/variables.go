package usage

import (
	"go/ast"
	"go/token"
	"slices"

	"example.com/govet-escape/internal/checked"
)

func (x *Index) writesOf(variable token.Pos) []mention {
	writes, ok := x.writes[variable]
	if !ok {
		writes = x.mentions(variable, assigned, indexed)
		x.writes[variable] = writes
	}
	return writes
}

// launches returns the places that start a function as a goroutine.
func (x *Index) launches(function token.Pos) (all []site) {
	for _, part := range x.spellings {
		if s, ok := part().literals[function]; ok {
			return []site{s}
		}
	}
	for _, m := range x.mentions(function, launched) {
		all = append(all, m.site)
	}
	return all
}

// Mutable reports whether a variable may change after its initialisation.
func (x *Index) Mutable(variable token.Pos) bool {
	return len(x.writesOf(variable)) > 0 || x.name(variable) == nil
}

// Final reports whether a variable is only ever assigned true.
func (x *Index) Final(variable token.Pos) bool {
	writes := x.writesOf(variable)
	return len(writes) > 0 && !slices.ContainsFunc(writes, func(w mention) bool {
		literal, _ := w.value.(*ast.Ident)
		return w.value != nil && (literal == nil || literal.Name != "true")
	})
}

// Raced reports whether a variable is written by a goroutine other than the one
// that runs a loop of the function host, and not by the loop.
func (x *Index) Raced(variable token.Pos, loop ast.Node, host token.Pos) bool {
	writes := x.writesOf(variable)
	if len(writes) == 0 || slices.ContainsFunc(writes, func(w mention) bool { return checked.Holds(loop, w.pos) }) {
		return false
	}
	launched := len(x.launches(host)) > 0
	return slices.ContainsFunc(writes, func(w mention) bool { return w.in != host && (launched || len(x.launches(w.in)) > 0) })
}

// Fed is stronger evidence than [Index.Raced], and holds even if the loop writes
// the variable too: either goroutine is started by the other, which goes on.
func (x *Index) Fed(variable token.Pos, loop ast.Node, host token.Pos) bool {
	return slices.ContainsFunc(x.writesOf(variable), func(w mention) bool {
		return w.in != host && (slices.ContainsFunc(x.launches(host), func(s site) bool { return s.in == w.in && s.pos < w.pos }) ||
			slices.ContainsFunc(x.launches(w.in), func(s site) bool { return s.in == host && s.pos < loop.Pos() }))
	})
}

// Aliased reports whether two variables may hold one pointer or channel.
func (x *Index) Aliased(a, b token.Pos) bool {
	return a.IsValid() && b.IsValid() && x.traffic().share(x.traffic().origins(a), b)
}
