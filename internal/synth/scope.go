package synth

import "strings"

// A variable is a local one, which Go requires to be read.
type variable struct {
	name string
	read bool
}

type access int

const (
	readable access = iota
	settable        // a map's element
	addressable
)

// A value is a function, a variable, or something selected from a variable.
type value struct {
	text   string // a primary expression
	typ    *typ
	access access
	root   *variable
	global bool
}

// use returns the expression for a context that reads it.
func (v value) use() string {
	if v.root != nil {
		v.root.read = true
	}
	return v.text
}

// reachDepth is how many fields, elements and dereferences deep values go.
const reachDepth = 2

// declare brings a new variable into the innermost block and returns its name.
func (g *generator) declare(t *typ) string {
	v := &variable{name: g.localName("v")}
	g.locals = append(g.locals, v)
	g.reach(value{text: v.name, typ: t, access: addressable, root: v}, reachDepth)
	return v.name
}

// reach adds v, and what can be selected from it, to the values in scope.
func (g *generator) reach(v value, depth int) {
	g.values = append(g.values, v)
	if depth == 0 {
		return
	}
	step := func(text string, t *typ, a access) {
		g.reach(value{text, t, a, v.root, v.global}, depth-1)
	}
	owner, part := v.typ, v.access
	if part == settable {
		part = readable
	}
	switch v.typ.kind {
	case pointerKind:
		step("(*"+v.text+")", v.typ.elem, addressable)
		if v.typ.elem.kind == structKind || v.typ.elem.kind == boxKind {
			owner, part = v.typ.elem, addressable
		}
	case sliceKind:
		step(v.text+"[0]", v.typ.elem, addressable)
	case arrayKind:
		step(v.text+"[0]", v.typ.elem, part)
	case mapKind:
		step(v.text+"[0]", v.typ.elem, settable)
	}
	for _, f := range owner.fields {
		step(v.text+"."+f.name, f.typ, part)
		if f.embedded && f.typ.kind == structKind {
			promoted := f.typ.fields[len(f.typ.fields)-1]
			step(v.text+"."+promoted.name, promoted.typ, part)
		}
	}
	for _, m := range g.methodsOf(owner) {
		if !m.onPointer || part == addressable {
			step(v.text+"."+m.name, m.signature, readable)
		}
	}
}

// find picks a value in scope that satisfies ok. It favours local variables
// themselves, whose fate is what the analysis decides.
func (g *generator) find(ok func(value) bool) (found value, exists bool) {
	total := 0
	for _, v := range g.values {
		if !ok(v) {
			continue
		}
		weight := 1
		if !v.global {
			weight = 4
			if !strings.ContainsAny(v.text, ".[*") {
				weight = 16
			}
		}
		if total += weight; g.rand.IntN(total) < weight {
			found = v
		}
	}
	return found, total > 0
}

// scoped runs write in a new block and returns its lines. The function last,
// if any, supplies the final statement.
func (g *generator) scoped(write func() []string, last func() string) string {
	values, locals := len(g.values), g.locals
	g.locals = nil
	lines, final := write(), ""
	if last != nil {
		final = last()
	}
	for _, v := range g.locals {
		if !v.read {
			lines = append(lines, "_ = "+v.name)
		}
	}
	if final != "" {
		lines = append(lines, final)
	}
	g.values, g.locals = g.values[:values], locals
	return strings.Join(lines, "\n")
}
