package golangci

import (
	"go/token"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

func TestBadSettingsAreNamed(t *testing.T) {
	for _, test := range []struct {
		linter   string
		settings map[string]any
		want     string
	}{
		{"heapescape", map[string]any{"disable": []string{"retruned"}}, `unknown rule "retruned"`},
		{"heapescape", map[string]any{"al": true}, `unknown field "al"`},
		{"yieldloop", map[string]any{"all": true}, `unknown field "all"`},
	} {
		newPlugin, err := register.GetPlugin(test.linter)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := newPlugin(test.settings); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %v: error %v, want %s", test.linter, test.settings, err, test.want)
		}
	}
}

func TestAdaptKeepsOnlyAWholeFix(t *testing.T) {
	fset := token.NewFileSet()
	here, there := fset.AddFile("a.go", -1, 10).Pos(0), fset.AddFile("b.go", -1, 10).Pos(0)
	local := analysis.SuggestedFix{Message: "local", TextEdits: []analysis.TextEdit{{Pos: here}}}
	wide := analysis.SuggestedFix{Message: "wide", TextEdits: []analysis.TextEdit{{Pos: here}, {Pos: there}}}
	d := analysis.Diagnostic{Pos: here, Category: "returned", Message: "x moves", Related: []analysis.RelatedInformation{{Pos: here}}}

	d.SuggestedFixes = []analysis.SuggestedFix{local, wide}
	got := adapt(fset, d)
	if got.Message != "returned: x moves" || got.Related != nil || len(got.SuggestedFixes) != 1 || got.SuggestedFixes[0].Message != "local" {
		t.Errorf("adapt = %+v", got)
	}
	d.SuggestedFixes = []analysis.SuggestedFix{wide}
	if got := adapt(fset, d); len(got.SuggestedFixes) != 0 {
		t.Errorf("a fix of two files was kept: %+v", got)
	}
}
