package synth

import (
	"fmt"
	"slices"
	"strings"
)

// A frame is the function whose body is being written.
type frame struct {
	results []*typ
	named   bool
	loops   []*variable // the labels of the enclosing loops
}

// function returns a signature with names, and a body of that many statements.
func (g *generator) function(t *typ, statements, depth int) string {
	outer := g.frame
	g.frame = frame{results: t.results, named: len(t.results) > 0 && g.oneIn(4)}
	var params, results []string
	body := g.scoped(func() []string {
		params = transform(t.params, g.declare)
		if g.frame.named {
			results = transform(t.results, g.declare)
		}
		g.locals = nil // parameters need not be read
		lines := g.statements(statements, depth)
		if t.isIterator() {
			form := pick(g, []string{"%s(%s)", "if !(%s(%s)) {\nreturn\n}", "for (%s(%s)) {\n}"})
			lines = append(lines, fmt.Sprintf(form, params[0], g.list(t.params[0].params, 0)))
		}
		return lines
	}, func() string {
		if len(t.results) == 0 {
			return ""
		}
		return g.returnStatement(depth)
	})
	g.frame = outer
	return t.signature(params, results) + " {\n" + body + "\n}"
}

func (g *generator) statements(count, depth int) []string {
	return repeat(count, func() string { return g.statement(depth) })
}

// body returns the statements of a nested block. They can use the variables that
// declare, if not nil, declares.
func (g *generator) body(depth int, declare func()) string {
	return g.scoped(func() []string {
		if declare != nil {
			declare()
		}
		return g.statements(1+g.rand.IntN(2), depth-1)
	}, func() string {
		if !g.oneIn(5) {
			return ""
		}
		return g.jump(depth - 1)
	})
}

func (g *generator) statement(depth int) string {
	if depth > 0 && g.oneIn(4) {
		return pick(g, []func(int) string{
			g.ifStatement, g.ifStatement, g.loop, g.loop, g.loop, g.gotoStatement,
			g.valueSwitch, g.typeSwitch, g.selectStatement,
		})(depth)
	}
	switch n := g.rand.IntN(32); {
	case n < 11:
		return g.declaration(depth)
	case n < 21:
		return g.assignment(depth)
	case n < 23:
		return g.builtin(depth)
	}
	call, results := g.anyCall(depth)
	switch n := g.rand.IntN(12); {
	case n == 0:
		return "defer " + call
	case n == 1:
		return "go " + call
	case n < 9 && len(results) > 0:
		return strings.Join(transform(results, g.declare), ", ") + " := " + call
	}
	return call
}

func (g *generator) declaration(depth int) string {
	t := g.randomType()
	if v, ok := g.find(func(v value) bool { return !v.global }); ok && g.oneIn(2) {
		t = v.typ
		if v.access == addressable && !strings.HasPrefix(t.name, "**") && g.oneIn(2) {
			t = pointerTo(t)
		}
	}
	switch g.rand.IntN(8) {
	case 0:
		return fmt.Sprintf("var %s %s", g.declare(t), t)
	case 1, 2:
		initial := g.assignable(t, depth)
		return fmt.Sprintf("var %s %s = %s", g.declare(t), t, initial)
	case 3:
		if source, ok := g.extract(t); ok {
			return fmt.Sprintf("%s, _ := %s", g.declare(t), source)
		}
	}
	initial := g.expr(t, depth)
	return g.declare(t) + " := " + initial
}

func (g *generator) assignment(depth int) string {
	var targets []string
	var types []*typ
	for range pick(g, []int{1, 1, 1, 1, 1, 2}) {
		global := g.oneIn(4)
		v, ok := g.find(func(v value) bool { return v.access != readable && v.global == global })
		if !ok {
			v, _ = g.find(func(v value) bool { return v.access != readable })
		}
		targets, types = append(targets, v.text), append(types, v.typ)
	}
	operator := " = "
	if len(types) == 1 && types[0].kind <= stringKind && g.oneIn(2) {
		operator = " += "
	}
	return strings.Join(targets, ", ") + operator + g.list(types, depth)
}

func (g *generator) builtin(depth int) string {
	v, ok := g.find(func(v value) bool { return v.typ.kind == sliceKind || v.typ.kind == mapKind || v.typ.kind == chanKind })
	switch {
	case !ok || g.oneIn(4):
		return "println(" + g.expr(pointerTo(g.leafType()), depth-1) + ")"
	case v.typ.kind == sliceKind:
		return fmt.Sprintf("copy(%s, %s)", v.use(), g.expr(v.typ, depth-1))
	case v.typ.kind == mapKind:
		return fmt.Sprintf("delete(%s, %s)", v.use(), g.expr(intType(), depth-1))
	}
	return v.use() + " <- " + g.assignable(v.typ.elem, depth)
}

func (g *generator) jump(depth int) string {
	switch {
	case len(g.frame.loops) > 0 && !g.oneIn(3):
		word := pick(g, []string{"break", "continue"})
		if g.oneIn(2) {
			return word
		}
		label := pick(g, g.frame.loops)
		label.read = true
		return word + " " + label.name
	case g.oneIn(4):
		return "panic(" + g.assignable(anyType(), depth) + ")"
	}
	return g.returnStatement(depth)
}

func (g *generator) returnStatement(depth int) string {
	if g.frame.named && g.oneIn(2) {
		return "return"
	}
	if len(g.frame.results) > 1 && depth > 0 {
		for _, f := range g.functions {
			if slices.EqualFunc(f.typ.results, g.frame.results, (*typ).is) {
				return "return " + g.call(f, depth-1)
			}
		}
	}
	return "return " + g.list(g.frame.results, depth)
}

// header makes an expression safe before a block. gofmt removes the parentheses
// where no composite literal needs them.
func header(expr string) string { return "(" + expr + ")" }

func (g *generator) ifStatement(depth int) string {
	text := fmt.Sprintf("if %s {\n%s\n}", header(g.condition(1)), g.body(depth, nil))
	if g.oneIn(3) {
		text += " else {\n" + g.body(depth, nil) + "\n}"
	}
	return text
}

func (g *generator) loop(depth int) string {
	var head string
	label := &variable{name: g.localName("L")}
	g.frame.loops = append(g.frame.loops, label)
	body := g.body(depth, func() { head = g.loopHead(depth) })
	g.frame.loops = g.frame.loops[:len(g.frame.loops)-1]
	text := fmt.Sprintf("for %s {\n%s\n}", head, body)
	if label.read {
		return label.name + ":\n" + text
	}
	return text
}

func (g *generator) loopHead(depth int) string {
	var operand *typ
	var elems []*typ
	switch n, elem := g.rand.IntN(10), g.smallType(); {
	case n == 0 && g.oneIn(2):
		return ""
	case n == 0:
		return header(g.condition(1))
	case n < 4 && g.modern:
		elems = repeat(pick(g, []int{0, 1, 1, 1, 2}), g.smallType)
		if f, ok := g.find(func(v value) bool { return v.typ.isIterator() && len(v.typ.params[0].params) <= 2 }); ok && g.oneIn(2) {
			elems = f.typ.params[0].params
		}
		operand = iteratorOf(elems...)
	case n == 4 && g.modern:
		operand, elems = intType(), []*typ{intType()}
	case n < 8:
		operand, elems = pick(g, []*typ{sliceOf(elem), sliceOf(elem), arrayOf(2, elem), mapOf(elem)}), []*typ{intType(), elem}
	default:
		return fmt.Sprintf("%[1]s := 0; %[1]s < 3; %[1]s++", g.declare(intType()))
	}
	clause := "range " + header(g.expr(operand, depth-1))
	if len(elems) == 0 {
		return clause
	}
	return strings.Join(transform(elems, g.declare), ", ") + " := " + clause
}

func (g *generator) gotoStatement(depth int) string {
	label := g.localName("L")
	jump := func() string { return fmt.Sprintf("if %s {\ngoto %s\n}", header(g.condition(0)), label) }
	if g.oneIn(3) {
		// A goto may not jump over a declaration, so those are in a block.
		return fmt.Sprintf("%s\n{\n%s\n}\n%s:\n%s", jump(), g.body(depth, nil), label, g.statement(0))
	}
	return fmt.Sprintf("%s:\n%s\n%s", label, strings.Join(g.statements(2, 0), "\n"), jump())
}

func (g *generator) valueSwitch(depth int) string {
	tag, first := header(g.expr(intType(), 0)), g.body(depth, nil)
	if g.oneIn(4) {
		first += "\nfallthrough"
	}
	return fmt.Sprintf("switch %s {\ncase 1:\n%s\n%s:\n%s\n}", tag, first, pick(g, []string{"default", "case 2, 300"}), g.body(depth, nil))
}

func (g *generator) typeSwitch(depth int) string {
	iface := pick(g, []*typ{anyType(), g.doer})
	subject, symbol := g.expr(iface, 1), &variable{name: g.localName("v")}
	clause := func(t *typ) string {
		return g.body(depth, func() {
			g.reach(value{text: symbol.name, typ: t, access: addressable, root: symbol}, reachDepth)
		})
	}
	t := g.concreteType(iface)
	clauses := fmt.Sprintf("case %s:\n%s\n%s:\n%s", t, clause(t), pick(g, []string{"default", "case nil"}), clause(iface))
	if !symbol.read {
		clauses += "\n_ = " + symbol.name
	}
	return fmt.Sprintf("switch %s := %s.(type) {\n%s\n}", symbol.name, header(subject), clauses)
}

func (g *generator) selectStatement(depth int) string {
	elem := pointerTo(g.leafType())
	source, received := g.expr(chanOf(elem), 0), ""
	body := g.body(depth, func() { received = g.declare(elem) })
	text := fmt.Sprintf("select {\ncase %s := <-%s:\n%s\n", received, source, body)
	if g.oneIn(2) {
		text += fmt.Sprintf("case %s <- %s:\n", g.expr(chanOf(elem), 0), g.expr(elem, 0))
	}
	if g.oneIn(2) {
		text += "default:\n"
	}
	return text + "}"
}
