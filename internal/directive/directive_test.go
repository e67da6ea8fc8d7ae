package directive

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/rule"
)

func parse(t *testing.T, source string) (*token.FileSet, []*ast.File) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	return fset, []*ast.File{file}
}

func describe(d *Directive) string {
	switch {
	case d == nil:
		return "prose"
	case d.Kind == Invalid:
		return d.Problem
	}
	return fmt.Sprintf("%s %v %v %q", d.Kind, d.Rules, d.Names, d.Reason)
}

func comments() map[string]string {
	return map[string]string{
		"//escape:noalloc":                          `noalloc [] [] ""`,
		"//escape:stack // hot":                     `stack [] [] ""`,
		"//escape:noleak a, b c":                    `noleak [] [a b c] ""`,
		"//escape:ignore loop see https://x.test/1": `ignore [loop] [] "see https://x.test/1"`,
		"//escape:ignore loop, call // rare":        `ignore [loop call] [] "rare"`,
		"//escape:ignore yieldloop/lock-spin short": `ignore [lock-spin] [] "short"`,
		"//escape:ignore loop":                      `ignore [loop] [] ""`,
		"//escape:ignore":                           "needs a rule",
		"//escape:ignore retruned why":              "did you mean returned?",
		"//escape:ignore internal why":              "cannot be ignored",
		"//escape:noleak":                           "needs the names",
		"//escape:stack x":                          "takes no arguments",
		"//escape:noaloc":                           "did you mean noalloc?",
		"//escape:fast":                             "the directives are",
		"//escape:":                                 "the directives are",
		"// escape:noalloc":                         "exactly //escape:noalloc",
		"//escape: noalloc":                         "exactly //escape:noalloc",
		"// escape: ignore loop why":                "exactly //escape:ignore",
		"//escpae:stack":                            "exactly //escape:stack",
		"//Escape:NoLeak p":                         "exactly //escape:noleak",
		"/*escape:noalloc*/":                        "exactly //escape:noalloc",
		"//escape noalloc":                          "exactly //escape:noalloc",
		"//escape-noleak p":                         "exactly //escape:noleak",
		"///escape:noalloc":                         "exactly //escape:noalloc",
		"//nolint:errcheck //escape:stack":          "in a comment of its own",
		"//\tx := 1 //escape:stack":                 "prose",
		"// //escape:noalloc":                       "prose",
		"// It is marked //escape:noalloc.":         "prose",
		"// the escape stack":                       "prose",
		"// escape: ignore the quote":               "prose",
		"// escape: stack of open tags":             "prose",
		"//escape: a backslash follows":             "prose",
		"// //escape:noalloc is a contract":         "prose",
		"//go:noescape":                             "prose",
		"//lint:ignore SA5004 why":                  "prose",
		"/**/":                                      "prose",
	}
}

func TestComments(t *testing.T) {
	for text, want := range comments() {
		if got := describe(parseComment(text)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAttachment(t *testing.T) {
	const source = `package p

//escape:noalloc
// More words.
func f() {
	//escape:stack
	a := 1
	var (
		b int //escape:stack
	)
	g := func() { //escape:noleak p
	} //escape:stack
	//escape:noalloc
	c := 1
}

//escape:noalloc

//escape:stack
func g() {}
`
	want := []string{
		"*ast.FuncDecl *ast.FuncDecl", "*ast.AssignStmt <nil>", "*ast.ValueSpec <nil>", "*ast.AssignStmt *ast.FuncLit",
		"invalid", "invalid", "invalid", "invalid",
	}
	for _, newline := range []string{"\n", "\r\n"} {
		var got []string
		for _, d := range Parse(parse(t, strings.ReplaceAll(source, "\n", newline))) {
			if d.Kind == Invalid {
				got = append(got, "invalid")
			} else {
				got = append(got, fmt.Sprintf("%T %T", d.Node, d.Func))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReporter(t *testing.T) {
	fset, files := parse(t, `package p

//escape:ignore empty-loop the whole function
func f() {
	for {}
}

func g() {
	for {} //escape:ignore empty-loop this line only
	for {}
	//escape:ignore empty-loop
outer:
	for {}
	//escape:ignore lock-spin another rule
	for {}
	//escape:ignore returned another analyzer
	//escape:ignore clock-poll a disabled rule
}`)
	var got []string
	pass := &analysis.Pass{Fset: fset, Files: files, Report: func(d analysis.Diagnostic) {
		got = append(got, fmt.Sprint(fset.Position(d.Pos).Line, " ", d.Message))
	}}
	r := NewReporter(pass, Parse(fset, files), rule.Loops(), rule.NewSet(rule.Loops(), rule.ClockPoll))
	for n := range ast.Preorder(files[0]) {
		if _, ok := n.(*ast.ForStmt); ok {
			r.Report(analysis.Diagnostic{Pos: n.Pos(), Category: string(rule.EmptyLoop), Message: "spins"})
			r.Report(analysis.Diagnostic{Pos: n.Pos(), Category: string(rule.ClockPoll), Message: "disabled"})
		}
	}
	r.Finish()
	want := []string{
		"10 spins", "15 spins",
		"11 //escape:ignore empty-loop needs a reason after the rule's name",
		"14 //escape:ignore lock-spin has nothing to ignore here; remove it",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGenerated(t *testing.T) {
	const cgo, other = "// Code generated by cmd/cgo; DO NOT EDIT.\n\n", "// Code generated by x. DO NOT EDIT.\n\n"
	for header, want := range map[string]bool{
		"": false, other: true, cgo: true, cgo + "//line p.go:1:1\n": false, cgo + "//line p.go:1:1\n" + other: true,
	} {
		if _, files := parse(t, header+"package p"); Generated(files[0]) != want {
			t.Errorf("Generated(%q) = %t", header, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range comments() {
		f.Add("package p\n" + text + "\nfunc f() {\nx := 1 " + text + "\n}\n" + text)
	}
	f.Fuzz(func(t *testing.T, source string) {
		fset := token.NewFileSet()
		file, _ := parser.ParseFile(fset, "p.go", source, parser.ParseComments) // hosts also pass broken files
		kept := map[*ast.Comment]bool{}
		for _, d := range Parse(fset, []*ast.File{file}) {
			kept[d.Comment] = true
			complete := map[Kind]bool{
				Invalid: d.Problem != "",
				Ignore:  len(d.Rules) > 0 && d.from <= d.to,
				NoAlloc: d.Func != nil,
				NoLeak:  d.Func != nil && len(d.Names) > 0,
				Stack:   d.Node != nil,
			}
			if !complete[d.Kind] {
				t.Errorf("%q gives %+v", d.Comment.Text, d)
			}
		}
		for _, group := range file.Comments {
			for _, c := range group.List {
				if rest, ok := strings.CutPrefix(c.Text, "//escape:"); ok && rest == strings.TrimSpace(rest) && !kept[c] {
					t.Errorf("%q was dropped", c.Text)
				}
			}
		}
	})
}
