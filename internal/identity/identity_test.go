package identity

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/govet-escape/internal/finding"
)

type files = map[string]string

var (
	// A mark such as /*returned*/ puts a finding on the code after it.
	mark     = regexp.MustCompile(`/\*([a-z-]+)\*/`)
	funcName = regexp.MustCompile(`(?m)^func (?:/\*[a-z-]+\*/)?(\w+)`)
)

func version(sources files) Version {
	content := func(name string) string { return "package p\n" + sources[name] + "\n" }
	v := Version{ReadFile: func(name string) ([]byte, error) {
		if _, ok := sources[name]; !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(content(name)), nil
	}}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		text := content(name)
		for _, at := range mark.FindAllStringSubmatchIndex(text, -1) {
			before := text[:at[1]]
			line := 1 + strings.Count(before, "\n")
			v.Findings = append(v.Findings, finding.Finding{
				Rule:        text[at[2]:at[3]],
				Message:     fmt.Sprintf("it costs %d B (lines %d, %d)", len(text), line, line+1),
				Pos:         finding.Position{File: name, Line: line, Column: len(before) - strings.LastIndex(before, "\n")},
				Declaration: funcName.FindStringSubmatch(text[strings.LastIndex(before, "\nfunc "):])[1],
			})
		}
	}
	return v
}

func TestAdded(t *testing.T) {
	const (
		f     = "func F() *int {\n/*returned*/x := 1\nreturn &x\n}\n"
		g     = "func G() *int {\n/*returned*/x := 1\nreturn &x\n}\n"
		fixed = "func F() int {\nx := 1\nreturn x\n}\n"
		wait  = "/*atomic-poll*/for {\nif a.Load() { break }\n}\n"
		other = "/*atomic-poll*/for {\nif b.Load() { break }\n}\n"
	)
	one := func(text string) files { return files{"/m/p/a.go": text} }
	for _, test := range []struct {
		name          string
		before, after files
		want          string // the lines of the added findings
	}{
		{"shifted", one(f), one("\n\n// F.\n" + f), ""},
		{"reformatted", one(f), one("func F() *int { /*returned*/x:=1; return &x }"), ""},
		{"CRLF", one(f), one(strings.ReplaceAll(f, "\n", "\r\n")), ""},
		{"file renamed", one(f), files{"/m/p/b.go": f}, ""},
		{"package renamed", one(f), files{"/m/q/a.go": f}, ""},
		{"function renamed", one(f), one(g), ""},
		{"variable renamed", one(f), one(strings.ReplaceAll(f, "x", "y")), ""},
		{"value edited", one(f), one(strings.Replace(f, "1", "2", 1)), ""},
		{"variable renamed and edited", one(f), one(strings.NewReplacer("x", "y", "1", "2").Replace(f)), ""},
		{"function renamed, value edited", one(f), one(strings.Replace(g, "1", "2", 1)), ""},
		{"operand renamed", one("func F(b []byte) { b = append/*noalloc*/(b, 1) }"), one("func F(buf []byte) { buf = append/*noalloc*/(buf, 1) }"), ""},
		{"callee renamed", one("func F(n int) { grow/*noalloc*/(n) }"), one("func F(n int) { widen/*noalloc*/(n) }"), ""},
		{"another cause", one(f), one("func F() {\n/*global*/x := 1\nsink = &x\n}"), ""},
		{"renamed and edited", one(f), one(strings.Replace(g, "return &", "x++\nreturn &", 1)), ""},
		{"moved and edited", one(f), files{"/m/q/a.go": strings.Replace(f, "1", "2", 1)}, ""},
		{"extracted", one(f), one("func F() *int { return G() }\n" + g), ""},
		{"parameter's function renamed", one("func F(/*returned*/n int) *int { return &n }"), one("func G(/*returned*/n int) *int { return &n }"), ""},
		{"contract's function renamed", one("func /*noalloc*/F() { work() }"), one("func /*noalloc*/G() { work() }"), ""},
		{"loop extracted", one("func F() {\n" + wait + "}"), one("func F() { G() }\nfunc G() {\n" + wait + "}"), ""},
		{"loop edited", one("func F() {\n" + wait + "}"), one("func F() {\n" + other + "}"), ""},

		{"untouched line", one(strings.Replace(f, "/*returned*/", "", 1)), one(f), "3"},
		{"copied above", one(f), one(g + f), "3"},
		{"copied to another package", one(f), files{"/m/p/a.go": f, "/m/a/a.go": "\n" + f}, "4"},
		{"one mended, its twin added", one(f), one(fixed + g), "7"},
		{"one mended, its neighbour broken", one("func F() {\n/*global*/a := 1\nb := 1\nsink = &a\n}"), one("func F() {\na := 1\n/*global*/b := 1\nsink = &b\n}"), "4"},
		{"one deleted, another added", one(f), one("func G() *string {\n/*returned*/s := \"\"\nreturn &s\n}"), "3"},
		{"another call", one("func F(n int) { grow/*noalloc*/(n) }"), one("func F(n int) { log/*noalloc*/(\"n\", n) }"), "2"},
		{"loop added above", one("func F() {\n" + wait + "}"), one("func F() {\n" + other + wait + "}"), "3"},
		{"loop mended, another elsewhere", one("func F() {\n" + wait + "}"), one("func F() {}\nfunc G() {\n" + other + "}"), "4"},
		{"contract on an old escape", one(f), one(strings.Replace(f, "/*returned*/", "/*stack*/", 1)), "3"},
		{"failure to analyse", one("func /*internal*/F() {}"), one("func /*internal*/F() {}"), "2"},
	} {
		var lines []string
		for _, added := range Added(version(test.before), version(test.after)) {
			lines = append(lines, fmt.Sprint(added.Pos.Line))
		}
		if got := strings.Join(lines, " "); got != test.want {
			t.Errorf("%s: added at lines %q, want %q", test.name, got, test.want)
		}
	}
}

// A //line directive can put a finding in a file that does not exist.
func TestAddedWithoutSource(t *testing.T) {
	at := func(messages ...string) Version {
		v := version(nil)
		for i, message := range messages {
			v.Findings = append(v.Findings, finding.Finding{Rule: "call", Message: message, Pos: finding.Position{File: "/m/parse.y", Line: i + 1}})
		}
		return v
	}
	added := Added(at("x (8 B), lines 61, 70"), at("y (8 B), lines 61, 70", "x (16 B), lines 65, 74, 80"))
	if len(added) != 1 || added[0].Message[0] != 'y' {
		t.Errorf("added %v, want y alone", added)
	}
}

func TestFingerprints(t *testing.T) {
	const f = "func F() {\n{ /*global*/x := 1; sink = &x }\n{ /*global*/x := 2; sink = &x }\n/*global*/y := 1; sink = &y\n}\n"
	before := Fingerprints(version(files{"/m/a.go": f}))
	after := Fingerprints(version(files{"/elsewhere/b.go": "func E() { /*global*/x := 1; sink = &x }\n" + f}))
	if !slices.Equal(before, after[1:]) {
		t.Errorf("fingerprints changed from %q to %q", before, after[1:])
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(after))); len(distinct) != 4 {
		t.Errorf("fingerprints repeat: %q", after)
	}
}
