package fix_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/apply"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/passes/heapescape"
)

// sharedCache spares each test the analysis of the standard library.
var sharedCache string

func TestMain(m *testing.M) {
	sharedCache, _ = os.MkdirTemp("", "fix-cache") // without it, nothing is cached
	defer os.RemoveAll(sharedCache)
	m.Run()
}

// A module is a folder that heapescape checks through our driver.
type module struct {
	testing.TB
	dir, cache string
}

func newModule(t testing.TB, language string, files map[string]string) module {
	m := module{t, t.TempDir(), sharedCache}
	tree := fstest.MapFS{"go.mod": {Data: []byte("module fixes\n\ngo " + language + "\n")}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(t, os.CopyFS(m.dir, tree))
	return m
}

func (m module) analyse(ctx context.Context, overlay map[string][]byte) (*driver.Result, error) {
	result, err := driver.Run(ctx, driver.Config{
		Analyzers: []*analysis.Analyzer{heapescape.Analyzer}, Dir: m.dir, Patterns: []string{"./..."}, CacheDir: m.cache, Overlay: overlay,
	})
	if err != nil {
		return nil, err
	}
	for _, problem := range result.Errors {
		m.Error(problem)
	}
	for _, f := range result.Findings {
		if f.Rule == string(rule.Internal) {
			m.Error(f.Pos, f.Message)
		}
	}
	return result, nil
}

func (m module) check() []finding.Finding {
	result, err := m.analyse(m.Context(), nil)
	must(m, err)
	return result.Findings
}

// fix does what -fix does. No fix may be refused, or break the build.
func (m module) fix() *apply.Plan {
	plan, err := apply.Prepare(m.Context(), m.analyse)
	must(m, err)
	for _, refusal := range plan.Refused {
		m.Errorf("%v: %s", refusal.Finding.Pos, refusal.Reason)
	}
	must(m, plan.Write())
	return plan
}

func read(t testing.TB, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func TestHelpExamples(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for _, name := range rule.Escapes() {
		doc, _ := rule.Help(name)
		files[string(name)+"/before/x.go"], files[string(name)+"/after/x.go"] = doc.Before, doc.After
	}
	m := newModule(t, "1.26", files)
	plan := m.fix()
	for _, name := range rule.Escapes() {
		doc, _ := rule.Help(name)
		findings := slices.DeleteFunc(slices.Clone(plan.Before.Findings), func(f finding.Finding) bool {
			return !strings.HasPrefix(f.Package, "fixes/"+string(name)+"/")
		})
		code, _, _ := strings.Cut(doc.Before, "// on the heap")
		if len(findings) != 1 || findings[0].Rule != string(name) || findings[0].Pos.Line != strings.Count(code, "\n")+1 || !strings.HasSuffix(findings[0].Package, "before") {
			t.Errorf("%s: the examples give %+v", name, findings)
			continue
		}
		fixable := name == rule.Avoidable || name == rule.Loop
		got := strings.Replace(read(t, m.dir, string(name), "before/x.go"), "on the heap", "on the stack", 1)
		if len(findings[0].Fixes) > 0 != fixable || fixable && got != doc.After {
			t.Errorf("%s: the fix gives\n%s", name, got)
		}
	}
}

// Editors apply an edit's text as it is.
func TestWindowsFiles(t *testing.T) {
	t.Parallel()
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	names := []string{"branch", "part", "index", "clone", "stringer", "constant", "buffer"}
	files := map[string]string{"clone/names_test.go": read(t, fixtures, "clone/names_test.go")}
	for _, name := range names {
		files[name+"/fixed.go"] = windows(read(t, fixtures, name, "fixed.go"))
	}
	m := newModule(t, "1.26", files)
	for _, f := range m.fix().Before.Findings {
		for _, edit := range f.Fixes[0].Edits {
			if strings.Count(edit.NewText, "\n") != strings.Count(edit.NewText, "\r\n") {
				t.Errorf("%v: an edit has a bare line feed: %q", f.Pos, edit.NewText)
			}
		}
	}
	for _, name := range names {
		if got := read(t, m.dir, name, "fixed.go"); got != windows(read(t, fixtures, name, "fixed.go.golden")) {
			t.Errorf("%s became\n%s", name, got)
		}
	}
}

func TestUnformattedFile(t *testing.T) {
	t.Parallel()
	m := newModule(t, "1.26", map[string]string{"p.go": `package p;import("errors");var(Sink any;limit=1000)
var (
  /* first */ a=1000
  b   =2000 // second
  c=3000 /* third */
)
func F(n int)*int{if n<0{return &n};return nil}
func G(i int)*int{var t[9]int;/* kept */return &t[ i ]}
func H(s []int)int{t:=make([]int,len(s),) /* kept */ ;return len(t)}
func I(b []byte)error{w:=string(b);if w==""{return errors.New(w)};return nil}
func J(){Sink=limit;Sink=a;Sink=b;Sink=c}`})
	m.fix()
	want := `package p;import("errors"; "strings");var(Sink any;limit=1000)
const b =2000 // second

var (
  /* first */ a=1000
  c=3000 /* third */
)
func F(n int)*int{if n<0{n := n; return &n};return nil}
func G(i int)*int{var t[9]int;/* kept */elem := t[ i ]; return &elem}
func H(s []int)int{var t []int
if len(s) <= 64 {
	t = make([]int, 64)[:len(s):len(s)] // a constant size stays on the stack
} else {
	t = make([]int,len(s))
} /* kept */ ;return len(t)}
func I(b []byte)error{w:=string(b);if w==""{return errors.New(strings.Clone(w))};return nil}
func J(){Sink=limit;Sink=a;Sink=b;Sink=c}`
	if got := read(t, m.dir, "p.go"); got != want {
		t.Errorf("the file became\n%s", got)
	}
}

func TestNoCloneBeforeGo118(t *testing.T) {
	t.Parallel()
	doc, _ := rule.Help(rule.Avoidable)
	for language, want := range map[string]int{"1.17": 0, "1.18": 1} {
		if findings := newModule(t, language, map[string]string{"x.go": doc.Before}).check(); len(findings) != want {
			t.Errorf("go %s: %v", language, findings)
		}
	}
}

func TestCachedConstantFixNoticesUnbuiltFiles(t *testing.T) {
	t.Parallel()
	m := newModule(t, "1.26", map[string]string{
		"p.go":       "package p\n\nvar limit = 1000\n\nfunc Limit() any { return limit }\n",
		"p_test.go":  "package p\n",
		"p_plan9.go": "package p\n",
	})
	for _, name := range []string{"p_test.go", "p_plan9.go"} {
		for _, step := range []struct {
			text string
			want int
		}{{"package p\n\nfunc init() { limit = 1 }\n", 0}, {"package p\n", 1}} {
			must(t, os.WriteFile(filepath.Join(m.dir, name), []byte(step.text), 0o666))
			if findings := m.check(); len(findings) != step.want {
				t.Errorf("with %s as %q: %v", name, step.text, findings)
			}
		}
	}
	if result, err := m.analyse(t.Context(), nil); err != nil || len(result.Analysed) > 0 {
		t.Errorf("reading those files kept the findings out of the cache: %v", err)
	}
}

// long returns a function with count variables that a copy fixes, and as many
// that it does not.
func long(count int) map[string]string {
	text := bytes.NewBufferString("package p\n\nvar Last *int\n\nfunc Long(n int) int {\n")
	for i := range count {
		fmt.Fprintf(text, "\ta%d, b%[1]d := n, n\n\tif n == %[1]d {\n\t\tLast = &a%[1]d\n\t\tLast = &b%[1]d\n\t}\n\tn += b%[1]d\n", i)
	}
	return map[string]string{"p.go": text.String() + "\treturn n\n}\n"}
}

func TestLongFunctionIsFixedAtOnce(t *testing.T) {
	t.Parallel()
	const count = 1000
	fixes := 0
	for _, f := range newModule(t, "1.26", long(count)).check() {
		fixes += len(f.Fixes)
	}
	if fixes != count {
		t.Errorf("%d of %d fixes are offered", fixes, count)
	}
}

func BenchmarkLongFunction(b *testing.B) {
	for _, count := range []int{1000, 4000, 16000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			m := newModule(b, "1.26", long(count))
			m.cache = ""
			for b.Loop() {
				m.check()
			}
		})
	}
}
