package synth

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator holds what has been declared so far, and so may be used.
type generator struct {
	rand   *rand.Rand
	seed   uint64
	serial int

	doer       *typ   // the program's interface, whose method is Do
	doers      []*typ // the types that implement it
	structs    []*typ
	boxName    string // the generic struct
	boxMethods []method
	functions  []value
	generics   []generic
	values     []value // everything that can be reached from a variable in scope

	pkg       string
	modern    bool // whether the file's language version is the module's, or go1.21
	out       strings.Builder
	typeParam *typ // of the declaration being written
	frame     frame
	locals    []*variable // of the innermost block
}

// A generic is a function with the one type parameter T.
type generic struct {
	name      string
	signature *typ
	needsDoer bool
}

// Generate returns the program of a seed.
func Generate(seed uint64) Program {
	g := &generator{rand: rand.New(rand.NewPCG(seed, 0)), seed: seed}
	p := Program{Seed: seed}
	for i, name := range packageNames() {
		g.pkg, g.modern = name, !g.oneIn(8)
		g.out.Reset()
		if i == 0 {
			g.declareInterface()
		}
		g.declarePackage(i == 0)
		p.Files[i] = g.finishFile()
	}
	return p
}

// declarePackage writes one file. Variables with initializers come last, and a
// generic function sees only earlier ones, which rules out cycles of
// initialization and of instantiation.
func (g *generator) declarePackage(first bool) {
	var bodies []func()
	if first || g.oneIn(2) {
		bodies = g.declareStruct()
	}
	if first {
		bodies = append(bodies, g.declareStruct()...)
		g.declareGlobal(pointerTo(intType()), "")
		g.declareGlobal(anyType(), "")
	}
	g.declareGlobal(g.randomType(), "")
	if first {
		g.declareBox()
	}
	if g.oneIn(2) {
		g.declareGeneric()
	}
	for range 2 + g.rand.IntN(2) {
		name, signature := g.globalName(pick(g, []string{"F", "F", "f"})), g.randomSignature()
		self := value{text: name, typ: signature}
		write := func() { g.declareFunc(name, signature, nil) }
		if g.oneIn(5) {
			// Writing the body later lets it take part in recursion.
			bodies = append(bodies, write)
		} else {
			write()
		}
		g.functions = append(g.functions, self)
	}
	for _, write := range bodies {
		write()
	}
	for range g.rand.IntN(3) {
		t := g.randomType()
		g.declareGlobal(t, " = "+g.assignable(t, 2))
	}
	g.functions = slices.DeleteFunc(g.functions, func(f value) bool { return strings.HasPrefix(f.text, g.pkg+".f") })
}

func (g *generator) declareInterface() {
	do := method{name: "Do", signature: funcOf(repeat(1+g.rand.IntN(2), g.smallType), repeat(g.rand.IntN(2), g.smallType), false)}
	g.doer = &typ{kind: interfaceKind, name: g.globalName("Doer"), methods: []method{do}}
	g.printf("type %s interface { Do%s }", g.doer, do.signature.signature(nil, nil))
}

// declareStruct declares a struct that implements the interface, and returns
// the functions that write its methods.
func (g *generator) declareStruct() (bodies []func()) {
	t := &typ{kind: structKind, name: g.globalName("S")}
	if len(g.structs) > 0 && g.oneIn(2) {
		embedded := pick(g, append(slices.Clone(g.structs), g.doer))
		_, name, _ := strings.Cut(embedded.name, ".")
		t.methods = slices.Clone(embedded.methods)
		if embedded.kind == structKind && g.oneIn(2) {
			embedded = pointerTo(embedded)
			for i := range t.methods {
				t.methods[i].onPointer = false
			}
		}
		t.fields = append(t.fields, field{name, embedded, true})
	}
	for range 1 + g.rand.IntN(3) {
		f := field{name: g.localName("X"), typ: g.randomType()}
		if g.oneIn(6) {
			f.typ = pointerTo(t)
		}
		t.fields = append(t.fields, f)
	}
	g.printStruct(t.name, t.fields)
	g.structs = append(g.structs, t)

	declare := func(m method) {
		t.methods = append(t.methods, m)
		bodies = append(bodies, func() { g.declareMethod(t, m) })
	}
	if len(t.methods) == 0 {
		declare(method{"Do", g.doer.methods[0].signature, !g.oneIn(3)})
	}
	if g.oneIn(2) {
		declare(method{g.localName("M"), g.randomSignature(), !g.oneIn(3)})
	}
	g.doers = append(g.doers, pointerTo(t))
	if do := t.methods[0]; !do.onPointer {
		g.doers = append(g.doers, t)
	}
	return bodies
}

func (g *generator) printStruct(name string, fields []field) {
	g.printf("type %s struct {\n%s\n}", name, strings.Join(transform(fields, func(f field) string {
		if f.embedded {
			return f.typ.name
		}
		return f.name + " " + f.typ.name
	}), "\n"))
}

func (g *generator) declareBox() {
	g.boxName, g.typeParam = g.globalName("Box"), &typ{kind: paramKind, name: "T"}
	box := g.boxOf(g.typeParam)
	g.printStruct(g.boxName+"[T any]", box.fields)
	for range g.rand.IntN(2) {
		m := method{g.localName("M"), g.randomSignature(), !g.oneIn(3)}
		g.declareMethod(box, m)
		g.boxMethods = append(g.boxMethods, m)
	}
	g.typeParam = nil
}

func (g *generator) declareGeneric() {
	g.typeParam = &typ{kind: paramKind, name: "T"}
	f, constraint := generic{name: g.globalName("G"), needsDoer: g.oneIn(3)}, anyType()
	if f.needsDoer {
		constraint = g.doer
	}
	g.typeParam.methods = constraint.methods
	f.signature = g.randomSignature()
	g.declareFunc(fmt.Sprintf("%s[T %s]", f.name, constraint), f.signature, nil)
	g.generics = append(g.generics, f)
	g.typeParam = nil
}

func (g *generator) declareMethod(receiver *typ, m method) {
	if m.onPointer {
		receiver = pointerTo(receiver)
	}
	g.declareFunc(fmt.Sprintf("(self %s) %s", receiver, m.name), m.signature, receiver)
}

// declareFunc writes a function. The sizes straddle the inliner's budget.
func (g *generator) declareFunc(head string, signature, receiver *typ) {
	outer := len(g.values)
	if receiver != nil {
		g.reach(value{text: "self", typ: receiver, access: addressable}, reachDepth)
	}
	directive := ""
	if g.oneIn(6) {
		directive = "//go:noinline\n"
	}
	g.printf("%sfunc %s%s", directive, head, g.function(signature, pick(g, []int{0, 1, 1, 2, 2, 3, 4, 6}), 2))
	g.values = g.values[:outer]
}

func (g *generator) declareGlobal(t *typ, initializer string) {
	name := g.globalName("V")
	g.printf("var %s %s%s", name, t, initializer)
	g.reach(value{text: name, typ: t, access: addressable, global: true}, 1)
}

// finishFile puts the package clause and the imports before the declarations.
func (g *generator) finishFile() string {
	body := strings.ReplaceAll(g.out.String(), g.pkg+".", "")
	head := "package " + g.pkg + "\n\n"
	if !g.modern {
		head = "//go:build go1.21\n\n" + head
	}
	for _, name := range packageNames() {
		if strings.Contains(body, name+".") {
			head += fmt.Sprintf("import %q\n", module+"/"+name)
		}
	}
	if strings.Contains(body, "unsafe.") {
		head += "import \"unsafe\"\n"
	}
	formatted, err := format.Source([]byte(head + "\n" + body))
	if err != nil {
		panic(fmt.Sprintf("synth: seed %d: %v\n%s\n%s", g.seed, err, head, body))
	}
	return string(formatted)
}

func (g *generator) printf(format string, args ...any) {
	fmt.Fprintf(&g.out, format+"\n\n", args...)
}

func (g *generator) localName(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

func (g *generator) globalName(prefix string) string {
	return fmt.Sprintf("%s.%s_%d", g.pkg, g.localName(prefix), g.seed)
}

func (g *generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

func pick[T any](g *generator, items []T) T { return items[g.rand.IntN(len(items))] }

func repeat[T any](n int, next func() T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = next()
	}
	return items
}

func transform[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
