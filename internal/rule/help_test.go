package rule_test

import (
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/govet-escape/internal/rule"
)

func TestEveryRuleHasHelp(t *testing.T) {
	for _, name := range rule.All() {
		doc, ok := rule.Help(name)
		if !ok || doc.Summary == "" || doc.Explanation == "" || doc.Remedy == "" {
			t.Errorf("%s: incomplete help: %+v", name, doc)
		}
		if name != rule.Internal && doc.Before == doc.After {
			t.Errorf("%s: the examples show no change", name)
		}
		for _, example := range []string{doc.Before, doc.After} {
			if formatted, err := format.Source([]byte(example)); err != nil || string(formatted) != example {
				t.Errorf("%s: an example is not formatted (%v):\n%s", name, err, example)
			}
		}
	}
	if files, _ := filepath.Glob("help/*"); len(files) != len(rule.All()) {
		t.Errorf("%d help files for %d rules", len(files), len(rule.All()))
	}
}

func TestUnknownRuleHasNoHelp(t *testing.T) {
	for _, name := range []rule.Name{"", "Returned", "../help/loop", "nonesuch"} {
		if _, ok := rule.Help(name); ok {
			t.Errorf("Help(%q) found a rule", name)
		}
	}
}

// Every example compiles. In heapescape's, the line marked "on the heap" has a
// heap site, the one marked "on the stack" has none, and the remedy leaves no
// variable on the heap.
func TestExamplesAgreeWithCompiler(t *testing.T) {
	module := fstest.MapFS{"go.mod": {Data: []byte("module examples\n\ngo 1.26\n")}}
	for _, name := range slices.Concat(rule.Escapes(), rule.Contracts(), rule.Loops()) {
		doc, _ := rule.Help(name)
		module[string(name)+"/before/x.go"] = &fstest.MapFile{Data: []byte(doc.Before)}
		module[string(name)+"/after/x.go"] = &fstest.MapFile{Data: []byte(doc.After)}
	}
	build := exec.Command("go", "build", "-trimpath", "-gcflags=-m", "./...")
	build.Dir = t.TempDir()
	if err := os.CopyFS(build.Dir, module); err != nil {
		t.Fatal(err)
	}
	output, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	says := func(name rule.Name, side, line, message string) bool {
		return regexp.MustCompile(fmt.Sprintf(`(?m)(^|/)%s/%s/x\.go:%s:\d+: (%s)`, name, side, line, message)).
			MatchString(filepath.ToSlash(string(output)))
	}

	const onHeap = "moved to heap|.* escapes to heap"
	for _, name := range append(rule.Escapes(), rule.NoAlloc, rule.Stack, rule.NoLeak) {
		doc, _ := rule.Help(name)
		if !says(name, "before", markedLine(t, doc.Before, "// on the heap"), onHeap) {
			t.Errorf("%s: the compiler finds no heap site on the marked line", name)
		}
		if says(name, "after", markedLine(t, doc.After, "// on the stack"), onHeap) || says(name, "after", `\d+`, "moved to heap") {
			t.Errorf("%s: the remedy does not work", name)
		}
	}
}

func markedLine(t *testing.T, source, mark string) string {
	t.Helper()
	before, _, ok := strings.Cut(source, mark)
	if !ok {
		t.Fatalf("no line is marked %q in:\n%s", mark, source)
	}
	return fmt.Sprint(strings.Count(before, "\n") + 1)
}
