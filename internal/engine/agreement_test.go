package engine_test

import (
	"os"
	"strings"
	"testing"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/oracle"
	"example.com/govet-escape/internal/survey"
)

// compare runs the compiler and the engine on the same packages.
func compare(t *testing.T, build oracle.Build, patterns ...string) *oracle.Report {
	t.Helper()
	config := driver.Config{Dir: build.Dir, Env: build.Env, Patterns: patterns}
	ours, result, err := survey.Predict(t.Context(), survey.Request{Run: driver.Run, Config: config, NoInline: build.NoInline})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range result.Errors {
		t.Error(e.Message)
	}
	build.Env = append(os.Environ(), build.Env...)
	compiled, err := oracle.Compile(t.Context(), build, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Compare(ours)
}

func mustAgree(t *testing.T, report *oracle.Report) {
	t.Helper()
	if len(report.Disagreements) > 0 || report.Tallies[oracle.Moved].Both == 0 {
		var text strings.Builder
		t.Error(report.Write(&text), "\n", text.String())
	}
}

func TestFixturesAgreeWithTheCompiler(t *testing.T) {
	t.Parallel()
	for _, module := range []string{"compiler", "escape"} {
		for name, noInline := range map[string]bool{"default": false, "noinline": true} {
			t.Run(module+"/"+name, func(t *testing.T) {
				t.Parallel()
				mustAgree(t, compare(t, oracle.Build{Dir: "../../testdata/src/" + module, NoInline: noInline}, "./..."))
			})
		}
	}
}
