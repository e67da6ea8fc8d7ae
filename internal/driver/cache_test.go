package driver

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/passes/heapescape"
	"example.com/govet-escape/passes/yieldloop"
)

func TestAnEditCostsOnlyWhatItChanges(t *testing.T) {
	p := newProject(t, chain)
	p.Patterns = []string{"./app"}
	all := []string{"m/app", "m/leaf", "m/mid"}
	weighs := func(weight int) string { return fmt.Sprint("app/app.go:5:6: CheckApp weighs ", weight) }

	same(t, "cold", p.expect(weighs(111)).Analysed, all...)
	same(t, "unchanged", p.expect(weighs(111)).Analysed)

	p.replace("leaf/leaf.go", "package leaf", "// A comment.\n\npackage leaf\nfunc private() {}")
	same(t, "shifted lines", p.expect(weighs(111)).Analysed, "m/leaf")

	p.replace("leaf/leaf.go", "_ = 7", "_ = 8")
	same(t, "a fact that mid does not pass on", p.expect(weighs(111)).Analysed, "m/leaf", "m/mid")

	p.replace("leaf/leaf.go", "return 1 ", "return 2 ")
	same(t, "a fact that mid passes on", p.expect(weighs(112)).Analysed, all...)

	p.replace("leaf/leaf.go", "return 100", "return 200")
	same(t, "an object fact", p.expect(weighs(212)).Analysed, all...)

	p.must(p.Analyzers[0].Requires[0].Flags.Set("scale", "2"))
	same(t, "a required analyzer's flag", p.expect(weighs(424)).Analysed, all...)

	p.must(p.Analyzers[0].Flags.Set("verb", "is"))
	same(t, "a reporting flag", p.expect("app/app.go:5:6: CheckApp is 424").Analysed, "m/app")

	// What was cached for a dependency has no findings, and must not pass for none.
	p.Patterns = []string{"./leaf"}
	p.expect("leaf/leaf.go:12:6: CheckLeaf is 16")
}

func TestAnUnexportedFieldReachesIndirectImporters(t *testing.T) {
	p := newProject(t, chain, "-- mid/r.go --\npackage mid\nimport \"m/leaf\"\ntype R struct{ t leaf.T }")
	p.Patterns = []string{"./app"}
	p.write("app/app.go", "package app\nimport \"m/mid\"\nfunc CheckSize() (r mid.R) { return }")
	p.expect("app/app.go:3:6: CheckSize weighs 0, returns 12 B")
	p.replace("leaf/leaf.go", "[3]int32", "[5]int32")
	p.expect("app/app.go:3:6: CheckSize weighs 0, returns 20 B")
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	p := newProject(t, chain)
	then := time.Now().Add(-time.Hour)
	p.must(os.Chtimes(p.path("leaf/leaf.go"), then, then))
	p.expect(appFinding, leafFinding)
	p.replace("leaf/leaf.go", "return 1 ", "return 2 ")
	p.must(os.Chtimes(p.path("leaf/leaf.go"), then, then))
	p.expect("app/app.go:5:6: CheckApp weighs 112", leafFinding)
}

func TestAnEditDuringTheRunIsNotCached(t *testing.T) {
	p := newProject(t, chain)
	p.expect(appFinding, leafFinding)
	p.replace("leaf/leaf.go", "package leaf", "package leaf // edited")
	p.replace("app/app.go", "package app", "package app // edited")
	scanned := p.read("app/app.go")

	facts := p.Analyzers[0].Requires[0]
	weigh := facts.Run
	facts.Run = func(pass *analysis.Pass) (any, error) {
		if pass.Pkg.Name() == "leaf" {
			p.replace("app/app.go", "mid.Mid(); ", "")
		}
		return weigh(pass)
	}
	p.run()
	facts.Run = weigh
	p.write("app/app.go", scanned)
	p.expect(appFinding, leafFinding)
}

// A model is a module of packages p0, p1, ..., each importing the one before it
// and perhaps an earlier one, in terms of what an edit can change.
type model []struct {
	comments, private, exported, method, fields, also, escape, poll int
	pointer, noInline, extraFile, broken                            bool
}

func (m model) write(p *project) {
	for i, pkg := range m {
		var imports, field, calls, result string
		if i > 0 {
			imports = fmt.Sprintf("import prev \"m/p%d\"\nimport also \"m/p%d\"\n", i-1, pkg.also%i)
			field, calls = "Prev prev.T", " + prev.F() + also.F()"
		}
		if i > 1 {
			calls += " + prev.T{}.Prev.M()"
		}
		if result = "T"; pkg.pointer {
			result = "*T"
		}
		if pkg.broken {
			result = "undefined"
		}
		p.write(fmt.Sprintf("p%d/p.go", i), fmt.Sprintf(`%spackage p
%s
type T struct { hidden [%d]int64; %s }
type R = %s
func (T) M() int { return %d }
func private() int { return %d }
func F() int { return %d%s }
func Check() (r R) { _ = 0%[9]s; return }
`, strings.Repeat("// comment\n", pkg.comments), imports, pkg.fields, field, result, pkg.method, pkg.private, pkg.exported, calls))
		p.write(fmt.Sprintf("p%d/flow.go", i), m.flow(i))
		p.write(fmt.Sprintf("p%d/tagged.go", i), "//go:build extra\n\npackage p\nfunc CheckTagged() {}\n")
		extra := fmt.Sprintf("p%d/extra.go", i)
		if pkg.extraFile {
			p.write(extra, "package p\nfunc CheckExtra() (t T) { return }\n")
		} else {
			p.must(os.RemoveAll(p.path(extra)))
		}
	}
}

// flow returns code for the real analyzers, whose findings depend on bodies in
// the packages below: whether they keep a pointer, are inlined, or block.
func (m model) flow(i int) string {
	pkg := m[i]
	imports, pass, apply, poll := "", "return p", "f(p)", "return Flag"
	if i > 0 {
		imports = fmt.Sprintf("import prev \"m/p%d\"", i-1)
		pass, apply, poll = "return prev.Pass(p)", "prev.Apply(f, p)", "return prev.Poll()"
	}
	directive := ""
	if pkg.noInline {
		directive = "//go:noinline"
	}
	return fmt.Sprintf(`%spackage p
%s
var (Sink *int; Flag bool; C chan bool)
func Pass(p *int) *int { %s }
%s
func Apply(f func(*int), p *int) { %s }
func Poll() bool { %s }
func passed() int { x := 0; return *Pass(&x) }
func applied() { y := 0; Apply(func(*int) {}, &y) }
func sized() *T { var t T; return &t }
func made() *int { return new(int) }
func wait() { for !Poll() {} }
`, strings.Repeat("// comment\n", pkg.comments), imports,
		[]string{"", "Sink = p; ", "p = nil; "}[pkg.escape]+pass, directive, apply, []string{"", "", "<-C; "}[pkg.poll]+poll)
}

// edit makes one random change. Values are few, so that old states recur.
func (m model) edit(p *project, random *rand.Rand) string {
	i, value := random.IntN(len(m)), random.IntN(3)
	pkg := &m[i]
	for i := range m {
		m[i].broken = false
	}
	edits := map[string]func(){
		"comments":     func() { pkg.comments = value },
		"private body": func() { pkg.private = value },
		"body":         func() { pkg.exported = value },
		"method":       func() { pkg.method = value },
		"fields":       func() { pkg.fields = value },
		"imports":      func() { pkg.also = value },
		"escape":       func() { pkg.escape = value },
		"inlining":     func() { pkg.noInline = !pkg.noInline },
		"blocking":     func() { pkg.poll = value },
		"all flag":     func() { p.must(p.Analyzers[1].Flags.Set("all", strconv.FormatBool(value == 0))) },
		"signature":    func() { pkg.pointer = !pkg.pointer },
		"files":        func() { pkg.extraFile = !pkg.extraFile },
		"type error":   func() { pkg.broken = true },
		"fact flag":    func() { p.must(p.Analyzers[0].Requires[0].Flags.Set("scale", strconv.Itoa(value+1))) },
		"report flag":  func() { p.must(p.Analyzers[0].Flags.Set("verb", strconv.Itoa(value))) },
		"tags":         func() { p.Tags = []string{"", "extra", "other"}[value] },
		"target":       func() { p.Env = append(p.Env, "GOOS=linux", "GOARCH="+[]string{"amd64", "386", "arm64"}[value]) },
		"roots":        func() { p.Patterns = []string{[]string{"./...", "./...", fmt.Sprintf("./p%d", i)}[value]} },
	}
	name := sortedKeys(edits)[random.IntN(len(edits))]
	edits[name]()
	return fmt.Sprintf("%s of p%d", name, i)
}

func TestCachedEqualsUncached(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newProject(t, "-- go.mod --\nmodule m\ngo 1.26")
			random, m := rand.New(rand.NewPCG(seed, 0)), make(model, 5)
			p.Analyzers = append(p.Analyzers, heapescape.New(heapescape.Config{}), yieldloop.New(yieldloop.Config{}))
			spared, reporters := 0, map[string]bool{}
			for step := range 60 {
				edit := m.edit(p, random)
				m.write(p)
				cached := p.run()
				fresh := *p
				fresh.CacheDir = ""
				uncached := fresh.run()
				spared += len(uncached.Analysed) - len(cached.Analysed)
				for _, f := range cached.Findings {
					reporters[f.Analyzer] = true
				}
				cached.Analysed, uncached.Analysed = nil, nil
				if !reflect.DeepEqual(cached, uncached) {
					t.Fatalf("step %d, %s:\n  cached %+v\nuncached %+v", step, edit, cached, uncached)
				}
				if failed := len(cached.Errors) > 0; failed && !strings.HasPrefix(edit, "type error") || !failed && len(cached.Findings) == 0 {
					t.Fatalf("step %d, %s: %+v", step, edit, cached)
				}
			}
			same(t, "analyzers with findings", sortedKeys(reporters), "heapescape", "weigher", "yieldloop")
			if spared < 40 {
				t.Errorf("the cache spared only %d analyses", spared)
			}
		})
	}
}

// entries returns the cache's files, and their contents.
func (p *project) entries() map[string][]byte {
	entries := map[string][]byte{}
	p.must(filepath.WalkDir(p.CacheDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			entries[name], err = os.ReadFile(name)
		}
		return err
	}))
	return entries
}

// A kill or a full disk leaves a file missing or cut short.
func TestADamagedEntryIsAMiss(t *testing.T) {
	for name, damage := range map[string]func(file string, content []byte) error{
		"deleted":   func(file string, _ []byte) error { return os.Remove(file) },
		"cut short": func(file string, content []byte) error { return os.Truncate(file, int64(len(content)/2)) },
		"flipped": func(file string, content []byte) error {
			content = slices.Clone(content)
			content[len(content)/2] ^= 1
			return os.WriteFile(file, content, 0o666)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, chain)
			p.Patterns = []string{"./app"}
			p.expect(appFinding)
			entries := p.entries()
			for i, file := range sortedKeys(entries) {
				p.must(damage(file, entries[file]))
				p.expect(appFinding)
				// An edit makes the run read the types and facts too.
				original := p.read("app/app.go")
				p.write("app/app.go", fmt.Sprintln(original, "//", i))
				p.expect(appFinding)
				p.write("app/app.go", original)
				p.must(os.WriteFile(file, entries[file], 0o666))
			}
		})
	}
}

func TestLostFactsAreRebuiltAndStored(t *testing.T) {
	p := newProject(t, chain)
	p.expect(appFinding, leafFinding)
	for file, content := range p.entries() {
		if bytes.Contains(content, []byte(";# ")) {
			p.must(os.Remove(file))
		}
	}
	p.write("app/app.go", p.read("app/app.go")+"// one\n")
	same(t, "analysed", p.expect(appFinding, leafFinding).Analysed, "m/app", "m/leaf", "m/mid")
	p.write("app/app.go", p.read("app/app.go")+"// two\n")
	same(t, "analysed", p.expect(appFinding, leafFinding).Analysed, "m/app")
}

func TestAnUnusableCacheChangesNothing(t *testing.T) {
	p := newProject(t, chain)
	p.expect(appFinding, leafFinding)
	// Folders in place of the entries refuse reads and writes, even by root.
	for file := range p.entries() {
		p.must(os.Remove(file))
		p.must(os.Mkdir(file, 0o777))
	}
	p.expect(appFinding, leafFinding)

	p.CacheDir = p.path("go.mod")
	p.expect(appFinding, leafFinding)
}

func TestRunsShareACache(t *testing.T) {
	p := newProject(t, chain)
	var runs sync.WaitGroup
	for range 6 {
		runs.Go(func() {
			if result, err := Run(t.Context(), p.Config); err != nil {
				t.Error(err)
			} else {
				same(t, "findings", p.findings(result), appFinding, leafFinding)
			}
		})
	}
	runs.Wait()
	same(t, "analysed", p.expect(appFinding, leafFinding).Analysed)
}

func TestTheCacheTrimsItself(t *testing.T) {
	p := newProject(t, chain)
	p.expect(appFinding, leafFinding)
	before, lastMonth := p.entries(), time.Now().AddDate(0, -1, 0)
	for file := range before {
		p.must(os.Chtimes(file, lastMonth, lastMonth))
	}
	p.must(os.Remove(filepath.Join(p.CacheDir, "trim.txt"))) // the time of the last trim
	p.Patterns = []string{"./leaf"}
	p.expect(leafFinding)
	if after := p.entries(); len(after) > len(before)/2 {
		t.Errorf("%d of %d files are left", len(after), len(before))
	}
	same(t, "analysed", p.expect(leafFinding).Analysed)
}

func FuzzDecoders(f *testing.F) {
	plan, err := newPlan([]*analysis.Analyzer{newWeigher()})
	if err != nil {
		f.Fatal(err)
	}
	f.Add((&summary{exportData: []byte("types"), objectFacts: []byte("facts")}).encode())
	f.Add(appendFields(nil, []byte{0}, nil, []byte(" F=1;")))
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, ok := decodeSummary(data); ok {
			if again, _ := decodeSummary(s.encode()); !reflect.DeepEqual(s, again) {
				t.Errorf("%+v came back as %+v", s, again)
			}
		}
		if facts, err := plan.decodeFacts(data, nil); (facts == nil) == (err == nil) {
			t.Errorf("facts %v with error %v", facts, err)
		}
	})
}
