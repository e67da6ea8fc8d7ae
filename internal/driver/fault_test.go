package driver

import (
	"os"
	"strings"
	"testing"
)

// expectErrors runs twice, since a cache must not swallow an error, and
// requires one error with each of the given texts.
func (p *project) expectErrors(texts ...string) (result *Result) {
	p.t.Helper()
	for range 2 {
		result = p.run()
		if len(result.Errors) != len(texts) {
			p.t.Fatalf("errors: %v\nwant %q", result.Errors, texts)
		}
		for i, e := range result.Errors {
			if got := p.place(e.Pos.File, e.Pos.Line, e.Pos.Column) + ": " + e.Message; !strings.Contains(got, texts[i]) {
				p.t.Fatalf("error %q lacks %q", got, texts[i])
			}
		}
	}
	return result
}

func TestABrokenPackageCostsOnlyItsImporters(t *testing.T) {
	for name, test := range map[string]struct{ file, want string }{
		"syntax":           {"package mid\nfunc f() { x := }", "mid/bad.go:2:17: expected operand"},
		"syntax in header": {"package mid\nimport (", "mid/bad.go:2:9: expected ')'"},
		"empty file":       {"", "mid/bad.go:1:1: expected 'package'"},
		"UTF-16":           {"\xff\xfep\x00a\x00", "bad.go"},
		"type":             {"package mid\nfunc f() { var _ int = \"\" }", "mid/bad.go:2:24: cannot use"},
		"unused import":    {"package mid\nimport \"m/leaf\"", `mid/bad.go:2:8: "m/leaf" imported and not used`},
		"two packages":     {"package other", "found packages other (bad.go) and mid (mid.go)"},
		"missing module":   {"package mid\nimport _ \"example.com/absent\"", "mid/bad.go:2:8: no required module provides package example.com/absent"},
		"missing package":  {"package mid\nimport _ \"m/absent\"", "mid/bad.go:2:8: package m/absent is not in std"},
		"cycle":            {"package mid\nimport _ \"m/app\"", "import cycle not allowed: m/app imports m/mid imports m/app"},
		"panic":            {"package mid\nfunc PanicInFacts() {}", "weigh failed on m/mid: panic: as asked"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, chain)
			p.write("mid/bad.go", test.file)
			result := p.expectErrors(test.want)
			same(t, "findings", p.findings(result), leafFinding)
			if len(result.Skipped) == 0 {
				t.Error("no importer is said to be skipped")
			}
			p.must(os.Remove(p.path("mid/bad.go")))
			p.expect(appFinding, leafFinding)
		})
	}
}

func TestAPanicInReportingSparesImporters(t *testing.T) {
	p := newProject(t, chain, "-- mid/bad.go --\npackage mid\nfunc PanicInFindings() {}")
	same(t, "findings", p.findings(p.expectErrors("weigher failed on m/mid: panic: as asked")), appFinding, leafFinding)
}

func TestAnErrorIsReportedOnceWithTests(t *testing.T) {
	p := newProject(t, chain, "-- mid/bad.go --\npackage mid\nvar _ = x\n-- mid/mid_test.go --\npackage mid")
	p.Tests = true
	same(t, "skipped", p.expectErrors("mid/bad.go:2:9: undefined: x").Skipped, "m/app")
}

func TestBadPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		"./docs/...":   `pattern "./docs/..." matched no packages`,
		"m/absent/...": `pattern "m/absent/..." matched no packages`,
		"./docs":       "no Go files in",
		"./absent":     "absent: directory not found",
		"./absent/...": "absent",
		"absent.go":    "absent.go",
		"./other":      "build constraints exclude all Go files",
	} {
		t.Run(pattern, func(t *testing.T) {
			p := newProject(t, chain, "-- docs/readme.txt --\n-- other/a.go --\n//go:build never\n\npackage a")
			p.Patterns = []string{pattern, "./leaf"}
			same(t, "findings", p.findings(p.expectErrors(want)), leafFinding)
		})
	}
}

// expectFailure requires a message with the text, from the run or about a pattern.
func (p *project) expectFailure(text string) {
	p.t.Helper()
	if _, err := Run(p.t.Context(), p.Config); err == nil {
		p.expectErrors(text)
	} else if !strings.Contains(err.Error(), text) {
		p.t.Errorf("error %q lacks %q", err, text)
	}
}

func TestNoModule(t *testing.T) {
	p := newProject(t, "-- a.go --\npackage a")
	p.expectFailure("there is no go.mod in")
}

func TestNothingToCheck(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule m\n-- a_test.go --\npackage a")
	p.expectErrors("no Go files to check in ./...; test files need -test")
}

func TestBadSettings(t *testing.T) {
	p := newProject(t, chain)
	env := p.Env
	p.Env = append(env, "GOARCH=z80")
	p.expectFailure("z80")
	p.Env = env
	p.write("go.mod", "modul m")
	p.expectFailure("go.mod:1: unknown directive: modul")
}

func TestNoGoCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Run(t.Context(), Config{}); err == nil || !strings.Contains(err.Error(), "go command is not on PATH") {
		t.Errorf("error = %v", err)
	}
}
