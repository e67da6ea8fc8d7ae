package fix_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 1, "how many random programs to fix and run")

// The generated functions mix a variable's escapes with everything that can
// observe a copy: aliases, writes, closures, defers, loops and jumps.
const prelude = `package main

type T struct {
	a, b int
	arr  [4]int
}

var (
	kept       []*int
	later      []func() int
	sum, coins uint64
)

func note(n int) { sum = sum*1000003 + uint64(n) }

func coin() bool {
	coins = coins*6364136223846793005 + 1442695040888963407
	return coins>>63 == 1
}

//go:noinline
func keep(p *int) { kept = append(kept, p) }

//go:noinline
func keepAll(t *T) { kept = append(kept, &t.a, &t.arr[1]) }

func poke() {
	for _, p := range kept {
		*p += 3
	}
}

func (t *T) bump()       { t.a++; t.arr[1]++ }
func (t *T) first() *int { return &t.a }
func (t *T) total() int  { return t.a + t.b + t.arr[1] }
func stop()              { panic("stop") }

func twice(yield func(int) bool) { _ = yield(0) && yield(1) }

func run(name int, f func(T, []T) int) {
	sum = 0
	for seed := uint64(0); seed < 40; seed++ {
		kept, later, coins = nil, nil, seed*0x9e3779b97f4a7c15
		s := []T{{a: 1}, {a: 2, b: 5}, {a: 3}}
		func() {
			defer func() { _ = recover() }()
			note(f(T{a: 7}, s))
		}()
		for i, p := range kept {
			note(*p)
			*p += i
		}
		for _, f := range later {
			note(f())
		}
		note(s[0].total() + 10*s[1].total() + 100*s[2].total())
	}
	println(name, sum)
}
`

type generator struct {
	*rand.Rand
	iterators bool
	indexing  bool // it favours what indexing could fix
	labels    int
	separator string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) block(depth int, inLoop bool) string {
	var list []string
	for range 1 + g.IntN(3) {
		list = append(list, g.statement(depth, inLoop))
	}
	if depth > 0 && g.IntN(2) == 0 {
		exits := []string{"return 1", "return v.a", "stop()"}
		if inLoop {
			exits = append(exits, "continue", "break")
		}
		list = append(list, g.pick(exits...))
	}
	return g.separator + strings.Join(list, g.separator) + g.separator
}

func (g *generator) statement(depth int, inLoop bool) string {
	inner := func(loop bool) string { return g.block(depth+1, loop) }
	switch n := g.IntN(20); {
	case g.indexing:
		return g.pick("best = &v", "best = &v", "if v.a > 1 { best = &v }", "n += best.a", "n += v.total()", "p = &v.b", "n += *p",
			g.pick("s[1].a++", "best.b++", "*p = 4", "s = s[:len(s):len(s)]", "best.bump()", "s[0] = T{}", "if best == &s[1] { n++ }", "s = append(s[:0], T{}, T{})"))
	case n < 5 && depth < 3:
		return "if coin() {" + inner(inLoop) + "}" + g.pick("", "", " else {"+inner(inLoop)+"}")
	case n < 7 && depth < 3:
		switch g.IntN(6) {
		case 0:
			return "for i := 0; i < 2; i++ {" + inner(true) + "}"
		case 1:
			return "for coin() {" + inner(true) + "}"
		case 2:
			return "switch { case coin():" + inner(inLoop) + g.pick("", "fallthrough;") + " default:" + inner(inLoop) + "}"
		case 3:
			g.labels++
			label := fmt.Sprint("again", g.labels)
			return label + ": if coin() {" + inner(inLoop) + "}; if coin() { goto " + label + " }"
		case 4:
			if g.iterators {
				return "for range twice {" + inner(true) + "}"
			}
		}
		return "n += func() int {" + inner(false) + "return 0 }()"
	case n < 12 && (depth > 0 || n == 7):
		return g.pick("keep(&v.a)", "keep(&v.arr[1])", "keep(&v.arr[n&3])", "keepAll(&v)", "keepAll(&v)", "keep(v.first())",
			"later = append(later, func() int { v.b++; return v.total() })", "later = append(later, v.total)")
	case n < 16:
		return g.pick("note(n)", "poke()", "n++", "note(*p)", "*p += 2")
	case n < 19:
		return g.pick("note(v.a)", "v.a++", "v.arr[1] = n", "v.bump()", "note(v.total())", "v = T{b: n}", "note(len(v.arr))")
	}
	return g.pick("p = &v.a", "p = v.first()", "defer v.bump()", "defer func() { note(v.a) }()", "best = &v", "best.bump()")
}

func (g *generator) function(name int) string {
	g.separator, g.indexing = g.pick("\n", "\n", "; "), g.IntN(6) == 0
	body := "_ = v;" + g.block(0, false)
	param := "t"
	switch n := g.IntN(4); {
	case n == 0 || g.indexing:
		body = "for _, v := range s { _ = v;" + g.block(0, true) + "}"
	case n == 1:
		body = "for v := t; n < 3; v.b, n = v.b+1, n+1 {" + strings.ReplaceAll(g.block(0, true), "n +=", "_ =") + "}"
	case n == 2:
		body = "v := t\n" + body
	default:
		param = "v"
	}
	return fmt.Sprintf("\n//go:noinline\nfunc f%d(%s T, s []T) int {\nn, p, best := 0, new(int), new(T)\n%s\nreturn n + *p + best.total()\n}\n", name, param, body)
}

func TestRandomProgramsKeepTheirBehaviour(t *testing.T) {
	t.Parallel()
	const functions = 600
	for seed := range uint64(*seeds) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		files := map[string]string{"new.go": "package main\n", "old.go": "//go:build go1.21\n\npackage main\n", "main.go": prelude + "\nfunc main() {\n"}
		sources := make([]string, functions)
		for i := range functions {
			file := g.pick("new.go", "new.go", "old.go")
			g.iterators = file == "new.go"
			sources[i] = g.function(i)
			files[file] += sources[i]
			files["main.go"] += fmt.Sprintf("\trun(%d, f%[1]d)\n", i)
		}
		files["main.go"] += "}\n"
		m := newModule(t, "1.26", files)
		run := func() []string {
			output, err := exec.Command("go", "run", "-C", m.dir, "-buildvcs=false", ".").CombinedOutput()
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, output)
			}
			return strings.Split(string(output), "\n")
		}
		before, plan, after := run(), m.fix(), run()
		for i, source := range sources {
			if before[i] != after[i] {
				t.Errorf("seed %d: the fix changes the behaviour of%s", seed, source)
			}
		}
		counts := map[string]int{}
		for _, f := range plan.Before.Findings {
			for _, fix := range f.Fixes {
				counts[fix.Message[:6]]++
			}
		}
		if counts["Copy v"] < 30 || counts["Copy t"] < 3 || counts["Point "] < 10 {
			t.Errorf("seed %d: too few fixes to prove anything: %v", seed, counts)
		}
		t.Log(counts)
	}
}
