package report

import (
	"encoding/json"
	"io"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/govet-escape/internal/finding"
)

// forCI writes one finding whose file and message are full of what needs escaping.
func forCI(t *testing.T, write func(io.Writer, []finding.Finding, Options) error, errors ...finding.Step) string {
	const source = "\ufeffpackage p\r\nvar 𝛼, é = f()\r\n"
	root := filepath.FromSlash("/repo")
	file := filepath.Join(root, "a,b", "c d#.go")
	at := func(column int) finding.Position { return finding.Position{File: file, Line: 2, Column: column} }
	offset := strings.Index(source, "é")
	findings := []finding.Finding{{
		Analyzer: "heapescape", Rule: "call", Pos: at(11), End: at(13),
		Message: "100% of T{0} goes to f[T](x)\n::error::no",
		Related: []finding.Step{{Pos: at(16), Message: "passed to f"}},
		Fixes:   []finding.Fix{{Message: "rename", Edits: []finding.Edit{{File: file, Start: offset, End: offset + 2, NewText: "e"}}}},
	}}
	var out strings.Builder
	err := write(&out, findings, Options{Dir: filepath.Dir(file), Root: root, Errors: errors, ReadFile: func(name string) ([]byte, error) {
		if name != file {
			return nil, fs.ErrNotExist
		}
		return []byte(source), nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGitHub(t *testing.T) {
	const want = "::error title=govet-escape::no packages\n" +
		"::notice file=a%2Cb/c d#.go,line=2,col=9,endColumn=10,title=heapescape/call::100%25 of T{0} goes to f[T](x)%0A::error::no\n"
	if got := forCI(t, GitHub, finding.Step{Message: "no packages"}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSARIF(t *testing.T) {
	decode := func(text string) sarifRun {
		var log sarifLog
		if err := json.Unmarshal([]byte(text), &log); err != nil {
			t.Fatal(err)
		}
		return log.Runs[0]
	}
	run := decode(forCI(t, SARIF))
	failed := decode(forCI(t, SARIF, finding.Step{Message: "no packages"})).Invocations[0]
	result := run.Results[0]
	rule, place := run.Tool.Driver.Rules[result.RuleIndex], result.Locations[0].PhysicalLocation
	steps := result.CodeFlows[0].ThreadFlows[0].Locations
	for _, test := range []struct{ got, want any }{
		{rule.ID, "call"},
		{strings.Contains(rule.Help.Markdown, "Before:"), true},
		{result.Level, "note"},
		{result.Message.Text, "100% of T{{0}} goes to f\\[T\\](x)\n::error::no"},
		{place.ArtifactLocation, sarifArtifact{"a,b/c%20d%23.go", "%SRCROOT%"}},
		{place.Region, sarifRegion{2, 9, 2, 10}},
		{steps[1].Location.Message.Text, "passed to f"},
		{result.Fixes[0].ArtifactChanges[0].Replacements, []sarifReplacement{{sarifRegion{2, 9, 2, 10}, sarifText{Text: "e"}}}},
		{run.Invocations[0].ExecutionSuccessful, true},
		{failed, sarifInvocation{false, []sarifNotification{{Level: "error", Message: sarifText{Text: "no packages"}}}}},
	} {
		if !reflect.DeepEqual(test.got, test.want) {
			t.Errorf("got %+v, want %+v", test.got, test.want)
		}
	}
}
