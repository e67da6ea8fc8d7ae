package synth

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	intKind kind = iota
	stringKind
	boolKind
	paramKind // the type parameter T
	arrayKind
	structKind
	boxKind // an instance of the program's generic struct

	// The kinds from here on have nil as a value.
	pointerKind
	sliceKind
	mapKind
	chanKind
	funcKind
	interfaceKind
)

// A typ is a Go type. Two are identical if their names are. Declared names are
// always qualified; a file drops its own qualifier when it is complete.
type typ struct {
	kind            kind
	name            string
	elem            *typ // of a box, its type argument
	length          int
	params, results []*typ
	variadic        bool
	fields          []field
	methods         []method // with the promoted ones
}

type field struct {
	name     string
	typ      *typ
	embedded bool
}

type method struct {
	name      string
	signature *typ
	onPointer bool
}

func (t *typ) String() string { return t.name }
func (t *typ) is(u *typ) bool { return t.name == u.name }
func (t *typ) hasNil() bool   { return t.kind >= pointerKind }

func intType() *typ    { return &typ{kind: intKind, name: "int"} }
func stringType() *typ { return &typ{kind: stringKind, name: "string"} }
func boolType() *typ   { return &typ{kind: boolKind, name: "bool"} }
func anyType() *typ    { return &typ{kind: interfaceKind, name: "any"} }

func pointerTo(t *typ) *typ { return &typ{kind: pointerKind, name: "*" + t.name, elem: t} }
func sliceOf(t *typ) *typ   { return &typ{kind: sliceKind, name: "[]" + t.name, elem: t} }
func mapOf(t *typ) *typ     { return &typ{kind: mapKind, name: "map[int]" + t.name, elem: t} }
func chanOf(t *typ) *typ    { return &typ{kind: chanKind, name: "chan " + t.name, elem: t} }

func arrayOf(length int, t *typ) *typ {
	return &typ{kind: arrayKind, name: fmt.Sprintf("[%d]%s", length, t), elem: t, length: length}
}

// funcOf returns a function type. If it is variadic, its last parameter is a slice.
func funcOf(params, results []*typ, variadic bool) *typ {
	t := &typ{kind: funcKind, params: params, results: results, variadic: variadic}
	t.name = "func" + t.signature(nil, nil)
	return t
}

// signature prints a function type without "func", with names if there are any.
func (t *typ) signature(paramNames, resultNames []string) string {
	list := func(types []*typ, names []string, variadic bool) string {
		items := make([]string, len(types))
		for i, t := range types {
			items[i] = t.name
			if variadic && i == len(types)-1 {
				items[i] = "..." + t.elem.name
			}
			if names != nil {
				items[i] = names[i] + " " + items[i]
			}
		}
		return "(" + strings.Join(items, ", ") + ")"
	}
	// gofmt removes the parentheses of results that need none.
	return list(t.params, paramNames, t.variadic) + list(t.results, resultNames, false)
}

func iteratorOf(elems ...*typ) *typ {
	return funcOf([]*typ{funcOf(elems, []*typ{boolType()}, false)}, nil, false)
}

func (t *typ) isIterator() bool {
	return t.kind == funcKind && len(t.params) == 1 && t.params[0].kind == funcKind && t.is(iteratorOf(t.params[0].params...))
}

func (g *generator) boxOf(t *typ) *typ {
	box := &typ{kind: boxKind, name: fmt.Sprintf("%s[%s]", g.boxName, t), elem: t}
	box.fields = []field{{name: "Value", typ: t}, {name: "Ref", typ: pointerTo(t)}, {name: "Next", typ: pointerTo(box)}}
	return box
}

// methodsOf returns the methods that can be selected from a variable of type t.
func (g *generator) methodsOf(t *typ) []method {
	if t.kind != boxKind {
		return t.methods
	}
	methods := slices.Clone(g.boxMethods)
	for i, m := range methods {
		methods[i].signature = g.substitute(m.signature, t.elem)
	}
	return methods
}

// substitute replaces the type parameter in t.
func (g *generator) substitute(t, argument *typ) *typ {
	switch t.kind {
	case paramKind:
		return argument
	case arrayKind:
		return arrayOf(t.length, g.substitute(t.elem, argument))
	case boxKind:
		return g.boxOf(g.substitute(t.elem, argument))
	case pointerKind:
		return pointerTo(g.substitute(t.elem, argument))
	case sliceKind:
		return sliceOf(g.substitute(t.elem, argument))
	case mapKind:
		return mapOf(g.substitute(t.elem, argument))
	case chanKind:
		return chanOf(g.substitute(t.elem, argument))
	case funcKind:
		each := func(t *typ) *typ { return g.substitute(t, argument) }
		return funcOf(transform(t.params, each), transform(t.results, each), t.variadic)
	}
	return t
}

// leafType returns a type from a set small enough that values often meet a
// place of their own type.
func (g *generator) leafType() *typ {
	switch n := g.rand.IntN(12); {
	case n < 5 && g.typeParam != nil:
		return g.typeParam
	case n < 7:
		return intType()
	case n < 10 && len(g.structs) > 0:
		return pick(g, g.structs)
	case n == 10:
		return stringType()
	}
	return pointerTo(intType())
}

func (g *generator) randomType() *typ {
	leaf := g.leafType()
	switch n := g.rand.IntN(32); {
	case n < 8:
		return leaf
	case n < 18:
		return pointerTo(leaf)
	case n < 21:
		return sliceOf(leaf)
	case n < 23:
		return anyType()
	case n < 25 && g.doer != nil:
		return g.doer
	case n < 27:
		return funcOf(repeat(g.rand.IntN(2), g.smallType), repeat(g.rand.IntN(2), g.smallType), false)
	case n == 27:
		return arrayOf(pick(g, []int{1, 2, 17}), leaf) // 17 words are too many to capture by value
	case n == 28:
		return mapOf(g.smallType())
	case n == 29:
		return chanOf(pointerTo(leaf))
	case n == 30 && g.boxName != "":
		return g.boxOf(leaf)
	}
	return iteratorOf(g.smallType())
}

func (g *generator) smallType() *typ {
	if g.oneIn(2) {
		return pointerTo(g.leafType())
	}
	return g.leafType()
}

func (g *generator) randomSignature() *typ {
	params := repeat(g.rand.IntN(4), g.randomType)
	variadic := g.oneIn(10)
	if variadic {
		params = append(params, sliceOf(pick(g, []*typ{anyType(), g.smallType()})))
	}
	result := func() *typ {
		if len(params) > 0 && g.oneIn(2) {
			return pick(g, params)
		}
		return g.randomType()
	}
	// Tags have room for five results.
	count := pick(g, []int{0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 6})
	return funcOf(params, repeat(count, result), variadic)
}

// concreteType returns a type that can be converted to an interface.
func (g *generator) concreteType(iface *typ) *typ {
	switch {
	case len(iface.methods) == 0:
		return g.randomType()
	case g.typeParam != nil && len(g.typeParam.methods) > 0 && g.oneIn(2):
		return g.typeParam
	}
	return pick(g, g.doers)
}
