package report

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"example.com/govet-escape/internal/finding"
)

// written returns the output for one finding at x in the second line of source.
func written(t *testing.T, format string, options Options, source, message string) string {
	t.Helper()
	options.Dir = t.TempDir()
	file := filepath.Join(options.Dir, "a.go")
	options.ReadFile = func(string) ([]byte, error) {
		if source == "" {
			return nil, fs.ErrNotExist
		}
		return []byte("package a\n" + source), nil
	}
	pos := finding.Position{File: file, Line: 2, Column: max(1, strings.Index(source, "x")+1)}
	f := finding.Finding{
		Analyzer: "heapescape", Rule: "returned", Message: message, Pos: pos, Package: "m", Declaration: "F",
		Related: []finding.Step{{Pos: pos, Message: "step"}},
		Fixes:   []finding.Fix{{Message: "copy it", Edits: []finding.Edit{{File: file, Start: 3, End: 4, NewText: "&y"}}}},
	}
	var chosen Format
	var out strings.Builder
	if err := chosen.Set(format); err != nil {
		t.Fatal(err)
	}
	if err := chosen.Write(&out, []finding.Finding{f}, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	const origin, fix = " (heapescape/returned)\n", "    fix: copy it\n"
	terminal := Options{Terminal: true}
	for name, test := range map[string]struct {
		options               Options
		source, message, want string
	}{
		"pipe":      {Options{}, "\tvar x int\n", "x moves", "a.go:2:6: x moves" + origin},
		"terminal":  {terminal, "\tvar x int\r\n", "m", "a.go:2:6: m" + origin + "    var x int\n        ^\n" + fix},
		"wide":      {terminal, "é,\t中, x\n", "m", "a.go:2:10: m" + origin + "    é, 中, x\n           ^\n" + fix},
		"no source": {terminal, "", "m", "a.go:2:1: m" + origin + fix},
		"controls":  {terminal, "x // \x1b[2J\n", "a\nb", `a.go:2:1: a\nb` + origin + `    x // \x1b[2J` + "\n    ^\n" + fix},
		"long": {terminal, strings.Repeat("a", 500) + "x" + strings.Repeat("b", 500), "m", "a.go:2:501: m" + origin +
			"    ..." + strings.Repeat("a", 80) + "x" + strings.Repeat("b", 79) + "...\n" + strings.Repeat(" ", 87) + "^\n" + fix},
		"colour": {Options{Color: true}, "x", "m", "\x1b[1ma.go:2:1:\x1b[0m m \x1b[2m(heapescape/returned)\x1b[0m\n"},
	} {
		if got := written(t, "text", test.options, test.source, test.message); got != test.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, test.want)
		}
	}
}

func TestJSON(t *testing.T) {
	const want = `{"analyzer":"heapescape","rule":"returned","file":"a.go","line":2,"column":1,"message":"\"<-c\"\n",` +
		`"package":"m","declaration":"F","related":[{"file":"a.go","line":2,"column":1,"message":"step"}],` +
		`"fixes":[{"message":"copy it","edits":[{"file":"a.go","start":3,"end":4,"new":"&y"}]}]}` + "\n"
	if got := written(t, "json", Options{Terminal: true, Color: true}, "x", "\"<-c\"\n"); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestPlace(t *testing.T) {
	options := Options{Dir: filepath.FromSlash("/home/user/m/app")}
	for pos, want := range map[finding.Position]string{
		{File: "/home/user/m/lib/a.go", Line: 1, Column: 2}: "../lib/a.go:1:2",
		{File: "/home/user/m/app/a.y", Line: 7}:             "a.y:7",
		{File: "/go/src/fmt/a.go", Line: 1, Column: 2}:      "/go/src/fmt/a.go:1:2",
		{}: "-",
	} {
		pos.File = filepath.FromSlash(pos.File)
		if got := filepath.ToSlash(options.Place(pos)); got != want {
			t.Errorf("Place(%v) = %q, want %q", pos, got, want)
		}
	}
}
