package apply_test

import (
	"context"
	"errors"
	"go/ast"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/apply"
	"example.com/govet-escape/internal/driver"
)

// mover rewrites calls by the name of their function:
//
//	old(x)    lib.New(x), as one edit, with an import
//	other(x)  lib2.New(x), with another import at the same place
//	bad(x)    missing(x), which does not compile
//	again(x)  again(+x), for ever
//	line(x)   x, with a new line at the end of this one
func mover() *analysis.Analyzer {
	return &analysis.Analyzer{Name: "mover", Doc: "a source of fixes", Run: func(pass *analysis.Pass) (any, error) {
		for _, file := range pass.Files {
			lines := pass.Fset.File(file.Pos())
			source, err := pass.ReadFile(lines.Name())
			if err != nil {
				return nil, err
			}
			for node := range ast.Preorder(file) {
				call, ok := node.(*ast.CallExpr)
				if !ok {
					continue
				}
				text := func(n ast.Node) string { return string(source[lines.Offset(n.Pos()):lines.Offset(n.End())]) }
				var edits []analysis.TextEdit
				replace := func(before, after string) {
					edits = append(edits, analysis.TextEdit{Pos: call.Pos(), End: call.End(), NewText: []byte(before + text(call.Args[0]) + after)})
				}
				use := func(name string) {
					replace(name+".New(", ")")
					if path := `"m/` + name + `"`; !strings.Contains(string(source), path) {
						edits = append(edits, analysis.TextEdit{Pos: file.Name.End(), NewText: []byte("\n\nimport " + path)})
					}
				}
				switch text(call.Fun) {
				case "old":
					use("lib")
				case "other":
					use("lib2")
				case "bad":
					replace("missing(", ")")
				case "again":
					replace("again(+(", "))")
				case "line":
					replace("", "")
					end := lines.LineStart(lines.Line(call.Pos())+1) - 1
					edits = append(edits, analysis.TextEdit{Pos: end, NewText: []byte("\nvar  _ ")}, analysis.TextEdit{Pos: end, NewText: []byte("int")})
				default:
					continue
				}
				pass.Report(analysis.Diagnostic{Pos: call.Pos(), Message: text(call.Fun), SuggestedFixes: []analysis.SuggestedFix{{Message: "move", TextEdits: edits}}})
			}
		}
		return nil, nil
	}}
}

const declarations = "package p\n\nvar old, other, bad, again, line func(int) int\n"

func module(t *testing.T, files map[string]string) string {
	t.Helper()
	all := map[string]string{
		"go.mod":      "module m\n\ngo 1.26\n",
		"decls.go":    declarations,
		"lib/lib.go":  "package lib\n\nfunc New(n int) int { return n }\n",
		"lib2/lib.go": "package lib2\n\nfunc New(n int) int { return n }\n",
	}
	maps.Copy(all, files)
	fsys := fstest.MapFS{}
	for name, text := range all {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fsys))
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func analysisOf(dir string, patterns ...string) apply.Analysis {
	return func(ctx context.Context, overlay map[string][]byte) (*driver.Result, error) {
		return driver.Run(ctx, driver.Config{
			Analyzers: []*analysis.Analyzer{mover()}, Dir: dir, Patterns: append(patterns, "./..."), Overlay: overlay,
		})
	}
}

func prepare(t *testing.T, dir string, patterns ...string) *apply.Plan {
	t.Helper()
	plan, err := apply.Prepare(t.Context(), analysisOf(dir, patterns...))
	must(t, err)
	return plan
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

const (
	simple      = "package p\n\nvar _ = old(1) // one\n"
	simpleFixed = "package p\n\nimport \"m/lib\"\n\nvar _ = lib.New(1) // one\n"
)

func TestFixesKeepTheFilesManner(t *testing.T) {
	t.Parallel()
	const aligned, realigned = "package p\n\nvar (\n\t_ = old(1) // one\n\t_ = 2      // two\n)\n",
		"package p\n\nimport \"m/lib\"\n\nvar (\n\t_ = lib.New(1) // one\n\t_ = 2          // two\n)\n"
	tests := map[string][2]string{
		"formatted.go":   {aligned, realigned},
		"crlf.go":        {crlf(aligned), crlf(realigned)},
		"bom crlf é.go":  {"\ufeff" + crlf(aligned), "\ufeff" + crlf(realigned)},
		"unformatted.go": {"package p\nvar _=old( 1+1 )  ;var _=2", "package p\n\nimport \"m/lib\"\nvar _=lib.New(1+1)  ;var _=2"},
		"mixed.go":       {"package p\nvar _ = line(1)\r\nvar _ = line(2)\n\n", "package p\nvar _ = 1\r\nvar  _ int\r\nvar _ = 2\nvar  _ int\n\n"},
		"directive.go":   {"package p\n\n//line x.y:7\nvar _ = old(1)\n", "package p\n\nimport \"m/lib\"\n\n//line x.y:7\nvar _ = lib.New(1)\n"},
		"imports.go": {
			"package p\n\nvar _ = old(1) + old(2) + other(3)\n",
			"package p\n\nimport \"m/lib2\"\n\nimport \"m/lib\"\n\nvar _ = lib.New(1) + lib.New(2) + lib2.New(3)\n",
		},
		"nested.go": {
			"package p\n\nvar _ = old(old(old(1 /* kept */ + 2)))\n",
			"package p\n\nimport \"m/lib\"\n\nvar _ = lib.New(lib.New(lib.New(1 /* kept */ + 2)))\n",
		},
	}
	files := map[string]string{}
	for name, test := range tests {
		files[name] = test[0]
	}
	dir, patched := module(t, files), module(t, files)
	plan := prepare(t, dir)
	if got := read(t, dir, "crlf.go"); got != files["crlf.go"] {
		t.Errorf("preparing wrote %q", got)
	}

	var diff strings.Builder
	must(t, plan.Diff(&diff, filepath.Base))
	git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply")
	git.Dir, git.Stdin = patched, strings.NewReader(diff.String())
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s\n%s", err, output, &diff)
	}
	must(t, plan.Write())
	for name, test := range tests {
		if written, fromDiff := read(t, dir, name), read(t, patched, name); written != test[1] || fromDiff != test[1] {
			t.Errorf("%s:\nwritten %q\npatched %q\nwant    %q", name, written, fromDiff, test[1])
		}
	}
	if plan.Applied != 13 || len(plan.After.Findings) > 0 || len(plan.Files()) != len(tests) {
		t.Errorf("%d fixes in %v leave %v", plan.Applied, plan.Files(), plan.After.Findings)
	}
	if second := prepare(t, dir); second.Applied > 0 || len(second.Files()) > 0 {
		t.Errorf("a second run changes %v", second.Files())
	}
}

func TestRefusedFixesLeaveTheOthers(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"go.mod":       "module m\n\ngo 1.26\n\nrequire dep v0.0.0\n\nreplace dep => ./dep\n",
		"dep/go.mod":   "module dep\n\ngo 1.26\n",
		"dep/dep.go":   declarations + "\nvar _ = line(1)\n\n",
		"broken/b.go":  "package b\n\nvar _ = nonesuch\n",
		"generated.go": "// Code generated by a test. DO NOT EDIT.\n\n" + simple,
		"locked.go":    simple,
		"comment.go":   "package p\n\nvar _ = old(1 /* lost */)\n",
		"bad.go":       "package p\n\nvar _ = bad(1)\n",
		"a.go":         simple,
		"z.go":         simple,
	}
	dir := module(t, files)
	must(t, os.Chmod(filepath.Join(dir, "locked.go"), 0o444))
	plan := prepare(t, dir, "dep")
	must(t, plan.Write())

	reasons := map[string]string{}
	for _, r := range plan.Refused {
		reasons[filepath.Base(r.Finding.Pos.File)] = r.Reason
	}
	want := map[string]string{
		"dep.go":       "the package is a dependency",
		"locked.go":    "the file is read-only",
		"comment.go":   "it would delete a comment",
		"bad.go":       "the result would not compile: undefined: missing",
		"generated.go": "the file is generated",
	}
	if !maps.Equal(reasons, want) {
		t.Errorf("refused %q, want %q", reasons, want)
	}
	files["a.go"], files["z.go"] = simpleFixed, simpleFixed
	for name, want := range files {
		if got := read(t, dir, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestModeAndLinksSurvive(t *testing.T) {
	t.Parallel()
	dir := module(t, map[string]string{"_shared/real.go": simple, "q/decls.go": declarations})
	target, links := filepath.Join(dir, "_shared", "real.go"), []string{filepath.Join(dir, "link.go"), filepath.Join(dir, "q", "link.go")}
	must(t, os.Chmod(target, 0o751))
	for _, link := range links {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	plan := prepare(t, dir)
	if files := plan.Files(); len(files) != 1 || filepath.Base(files[0]) != "real.go" {
		t.Errorf("the plan changes %v", files)
	}
	must(t, plan.Write())
	for _, link := range links {
		if info, err := os.Lstat(link); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			t.Errorf("%s is no longer a link: %v", link, err)
		}
	}
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o751 || read(t, target) != simpleFixed {
		t.Errorf("mode %v, content %q, %v", info.Mode(), read(t, target), err)
	}
}

func TestAFileThatChangedStopsEverything(t *testing.T) {
	t.Parallel()
	const typed = simple + "// typed meanwhile\n"
	// The file changes after the first analysis, or after the last.
	for _, moment := range []int{1, 2} {
		dir, calls := module(t, map[string]string{"a.go": simple, "z.go": simple}), 0
		plan, err := apply.Prepare(t.Context(), func(ctx context.Context, overlay map[string][]byte) (*driver.Result, error) {
			result, err := analysisOf(dir)(ctx, overlay)
			if calls++; calls == moment {
				must(t, os.WriteFile(filepath.Join(dir, "z.go"), []byte(typed), 0o666))
			}
			return result, err
		})
		if err == nil {
			err = plan.Write()
		}
		if !errors.Is(err, apply.ErrChanged) || !strings.Contains(err.Error(), "z.go") {
			t.Errorf("moment %d: %v", moment, err)
		}
		if left, _ := filepath.Glob(filepath.Join(dir, ".*")); len(left) > 0 || read(t, dir, "a.go") != simple || read(t, dir, "z.go") != typed {
			t.Errorf("moment %d: files were touched, or left behind: %v", moment, left)
		}
	}
}

func TestAFolderThatCannotBeWrittenStopsEverything(t *testing.T) {
	t.Parallel()
	dir := module(t, map[string]string{"a.go": simple, "q/decls.go": declarations, "q/z.go": simple})
	plan := prepare(t, dir)
	must(t, os.RemoveAll(filepath.Join(dir, "q")))
	if err := plan.Write(); err == nil || !strings.Contains(err.Error(), "z.go, so no file was fixed") || read(t, dir, "a.go") != simple {
		t.Errorf("got %v, and %q", err, read(t, dir, "a.go"))
	}
}

func TestAFixThatNeverSettlesIsAnError(t *testing.T) {
	t.Parallel()
	dir := module(t, map[string]string{"a.go": "package p\n\nvar _ = again(1)\n\nvar b = bad(1)\n"})
	if _, err := apply.Prepare(t.Context(), analysisOf(dir)); err == nil || !strings.Contains(err.Error(), "does not remove its finding") {
		t.Errorf("got %v", err)
	}
}
