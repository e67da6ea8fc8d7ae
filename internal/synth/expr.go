package synth

import (
	"fmt"
	"slices"
	"strings"
)

// Every function here marks the variables that its result reads, so a result
// must never be dropped. A depth of zero or less allows no further nesting.

// assignable returns an expression that can be assigned to t, perhaps through an
// implicit conversion.
func (g *generator) assignable(t *typ, depth int) string {
	switch {
	case t.kind == interfaceKind && !g.oneIn(3):
		return g.expr(g.concreteType(t), depth-1)
	case t.hasNil() && g.oneIn(16):
		return "nil"
	}
	return g.expr(t, depth)
}

// expr returns an expression of exactly the type t.
func (g *generator) expr(t *typ, depth int) string {
	n := g.rand.IntN(16)
	if n < 5 && depth > 0 {
		if f, ok := g.callee(t); ok {
			return g.call(f, depth-1)
		}
	}
	if n == 5 && depth > 0 {
		if text, ok := g.extract(t); ok {
			return text
		}
	}
	if n < 12 {
		if v, ok := g.find(func(v value) bool { return v.typ.is(t) && (!v.global || n < 3) }); ok {
			return v.use()
		}
	}
	return g.construct(t, depth)
}

// extract takes a t out of a channel or an interface.
func (g *generator) extract(t *typ) (string, bool) {
	v, ok := g.find(func(v value) bool { return v.typ.is(anyType()) || v.typ.kind == chanKind && v.typ.elem.is(t) })
	switch {
	case !ok:
		return "", false
	case v.typ.kind == chanKind:
		return "<-" + v.use(), true
	}
	return fmt.Sprintf("%s.(%s)", v.use(), t), true
}

// construct makes a new t.
func (g *generator) construct(t *typ, depth int) string {
	if depth < -1 {
		return zero(t)
	}
	switch t.kind {
	case intKind:
		return g.integer(depth)
	case stringKind:
		return g.text(depth)
	case boolKind:
		return g.condition(depth)
	case pointerKind:
		return g.pointer(t, depth)
	case sliceKind:
		return g.slice(t, depth)
	case arrayKind, structKind, boxKind:
		return g.literal(t, depth)
	case mapKind:
		if g.oneIn(2) {
			return g.literal(t, depth)
		}
		return fmt.Sprintf("make(%s)", t)
	case chanKind:
		return fmt.Sprintf("make(%s, 1)", t)
	case interfaceKind:
		return fmt.Sprintf("%s(%s)", t, g.expr(g.concreteType(t), depth-1))
	case funcKind:
		if i := slices.IndexFunc(g.functions, func(f value) bool { return f.typ.is(t) }); i >= 0 && g.oneIn(2) {
			return g.functions[i].text
		}
		return "func" + g.function(t, g.rand.IntN(2+max(depth, -1)), depth-1)
	}
	return zero(t)
}

func zero(t *typ) string {
	switch {
	case t.hasNil():
		return fmt.Sprintf("(%s)(nil)", t)
	case t.kind == intKind:
		return "0"
	case t.kind == stringKind:
		return `""`
	case t.kind == boolKind:
		return "false"
	case t.kind == paramKind:
		return "*new(T)"
	}
	return t.name + "{}"
}

func (g *generator) integer(depth int) string {
	if depth > 0 && g.oneIn(3) {
		return g.expr(intType(), depth-1) + " + " + g.expr(intType(), depth-1)
	}
	if v, ok := g.find(func(v value) bool { return v.typ.kind == sliceKind || v.typ.kind == stringKind }); ok && g.oneIn(4) {
		return "len(" + v.use() + ")"
	}
	return pick(g, []string{"1", "2", "300", "9000"}) // 9,000 words are too many to make on the stack
}

func (g *generator) text(depth int) string {
	switch n := g.rand.IntN(6); {
	case depth > 0 && n < 2:
		return g.expr(stringType(), depth-1) + " + " + g.expr(stringType(), depth-1)
	case depth > 0 && n == 2:
		return fmt.Sprintf("string([]%s(%s))", pick(g, []string{"byte", "rune"}), g.expr(stringType(), depth-1))
	}
	return `"s"`
}

func (g *generator) condition(depth int) string {
	switch n := g.rand.IntN(12); {
	case n == 0:
		return pick(g, []string{"true", "false"})
	case n < 3 && depth > 0:
		return g.condition(depth-1) + pick(g, []string{" && ", " || "}) + g.condition(depth-1)
	case n == 3 && depth > 0:
		return "!(" + g.condition(depth-1) + ")"
	case n < 8:
		if v, ok := g.find(func(v value) bool { return v.typ.hasNil() && v.access != readable }); ok {
			return v.use() + " != nil"
		}
	}
	return g.expr(intType(), depth-1) + " > 1"
}

func (g *generator) pointer(t *typ, depth int) string {
	if !g.oneIn(5) {
		if v, ok := g.find(func(v value) bool { return v.access == addressable && !v.global && v.typ.is(t.elem) }); ok {
			return "&" + v.use()
		}
	}
	switch n := g.rand.IntN(12); {
	case n < 8 && (t.elem.kind == structKind || t.elem.kind == boxKind):
		return "&" + g.literal(t.elem, depth)
	case n == 8 && g.modern:
		return "new(" + g.expr(t.elem, depth-1) + ")"
	case n == 9 && depth > 0:
		form := pick(g, []string{"(%s)(unsafe.Pointer(%s))", "(%s)(unsafe.Pointer(uintptr(unsafe.Pointer(%s)) + 8))"})
		return fmt.Sprintf(form, t, g.expr(pointerTo(g.leafType()), depth-1))
	}
	return fmt.Sprintf("new(%s)", t.elem)
}

func (g *generator) slice(t *typ, depth int) string {
	switch n := g.rand.IntN(8); {
	case n < 3:
		if v, ok := g.find(func(v value) bool {
			return v.typ.is(t) || v.typ.kind == arrayKind && v.typ.elem.is(t.elem) && v.access == addressable
		}); ok {
			return v.use() + pick(g, []string{"[:]", "[1:]", "[0:1:1]"})
		}
	case n == 3:
		return fmt.Sprintf("append(%s, %s)", g.expr(t, depth-1), g.assignable(t.elem, depth-1))
	case n == 4:
		return fmt.Sprintf("append(%s, %s...)", g.expr(t, depth-1), g.expr(t, depth-1))
	case n == 5:
		return fmt.Sprintf("make(%s, %s%s)", t, pick(g, []string{"", "0, "}), g.expr(intType(), depth-1))
	}
	return g.literal(t, depth)
}

func (g *generator) literal(t *typ, depth int) string {
	var elems []string
	switch t.kind {
	case structKind, boxKind:
		for _, f := range t.fields {
			if g.oneIn(2) {
				elems = append(elems, f.name+": "+g.assignable(f.typ, depth-1))
			}
		}
	case mapKind:
		elems = append(elems, "0: "+g.assignable(t.elem, depth-1))
	default:
		elems = append(elems, g.assignable(t.elem, depth-1))
	}
	return t.name + "{" + strings.Join(elems, ", ") + "}"
}

// callee picks something to call. Unless result is nil, it returns just that.
func (g *generator) callee(result *typ) (value, bool) {
	fits := func(f value) bool {
		return f.typ.kind == funcKind && (result == nil || len(f.typ.results) == 1 && f.typ.results[0].is(result))
	}
	candidates := slices.Clone(g.functions)
	for _, f := range g.generics {
		candidates = append(candidates, g.instantiate(f, result))
	}
	if len(g.doers) > 0 && g.oneIn(4) {
		receiver, do := pick(g, append(slices.Clone(g.doers), g.doer)), g.doer.methods[0].signature
		signature := funcOf(append([]*typ{receiver}, do.params...), do.results, false)
		candidates = append(candidates, value{text: fmt.Sprintf("(%s).Do", receiver), typ: signature})
	}
	candidates = slices.DeleteFunc(candidates, func(f value) bool { return !fits(f) })
	if len(candidates) > 0 && g.oneIn(2) {
		return pick(g, candidates), true
	}
	if f, ok := g.find(func(f value) bool { return fits(f) && !f.global }); ok || len(candidates) == 0 {
		return f, ok
	}
	return pick(g, candidates), true
}

// instantiate chooses a type argument, one that may yield the result if not nil.
func (g *generator) instantiate(f generic, result *typ) value {
	argument := g.smallType()
	switch {
	case f.needsDoer:
		argument = g.concreteType(g.doer)
	case result != nil && result.elem != nil && g.oneIn(2):
		argument = result.elem
	case result != nil:
		argument = result
	}
	return value{text: fmt.Sprintf("%s[%s]", f.name, argument), typ: g.substitute(f.signature, argument)}
}

func (g *generator) call(f value, depth int) string {
	params, spread := f.typ.params, ""
	if f.typ.variadic {
		if g.oneIn(4) {
			spread = "..."
		} else {
			last := len(params) - 1
			params = slices.Concat(params[:last], slices.Repeat([]*typ{params[last].elem}, g.rand.IntN(3)))
		}
	}
	return f.use() + "(" + g.list(params, depth) + spread + ")"
}

// anyCall returns a call with any results, perhaps of a function literal.
func (g *generator) anyCall(depth int) (text string, results []*typ) {
	f, ok := g.callee(nil)
	if !ok || depth > 0 && g.oneIn(6) {
		f = value{typ: funcOf(repeat(g.rand.IntN(2), g.smallType), repeat(g.rand.IntN(2), g.smallType), false)}
		f.text = "func" + g.function(f.typ, min(max(depth, 0), 1+g.rand.IntN(2)), depth-1)
	}
	return g.call(f, depth-1), f.typ.results
}

func (g *generator) list(types []*typ, depth int) string {
	return strings.Join(transform(types, func(t *typ) string { return g.assignable(t, depth) }), ", ")
}
