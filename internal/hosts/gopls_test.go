//go:build slow

package hosts

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/govet-escape/internal/rule"
)

// gopls returns the language server, built by the installed command, and the
// settings that the command printed.
func gopls(t *testing.T, r release, flags ...string) (program, settings string) {
	sh := newShell(t, r, scratch)
	name := filepath.Join(string(r), "it's gopls"+strings.Join(flags, ""))
	program = once(name, func(path string) {
		sh.write(name+".txt", sh.run(append([]string{tool(t, r), "gopls", "-o", path}, flags...)...))
	})
	return program, sh.read(name + ".txt")
}

// neovim runs a script of testdata in Neovim, set up as the command said.
func (sh shell) neovim(settings, script string, args ...string) string {
	sh.Helper()
	_, lua, _ := strings.Cut(settings, "init.lua:\n")
	init := filepath.Join(sh.TempDir(), "init.lua")
	sh.must(os.WriteFile(init, []byte(lua), 0o666))
	script, err := filepath.Abs(filepath.Join("testdata", script))
	sh.must(err)
	return sh.run(append([]string{"nvim", "--headless", "--clean", "-n", "-u", init, "-l", script}, args...)...)
}

// editorFindings returns our findings as Neovim shows them in all files.
func (sh shell) editorFindings(settings string, count int) (found []string) {
	args := []string{strconv.Itoa(count)}
	sh.must(fs.WalkDir(os.DirFS(sh.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") {
			args = append(args, name)
		}
		return err
	}))
	for line := range strings.Lines(sh.neovim(settings, "list.lua", args...)) {
		var d struct {
			File, Message, Severity string
			Rule                    rule.Name
			Line, Column            int
		}
		sh.must(json.Unmarshal([]byte(line), &d))
		found = append(found, sh.place(d.File, d.Line, d.Column, d.Message))
		want := "WARN"
		if slices.Contains(rule.Escapes(), d.Rule) {
			want = "HINT"
		}
		if d.Severity != want {
			sh.Errorf("want severity %s: %s", want, line)
		}
	}
	return found
}

func TestGoplsAgrees(t *testing.T) {
	for r, version := range map[release]string{go126: "v0.23.0", go127: "v0.24.0"} {
		program, settings := gopls(t, r)
		eachFixture(t, r, func(sh shell) {
			sh.wantIn(sh.run(program, "version"), version+"+govet-escape")
			want := sh.findings(r)
			sh.wantSame(sh.editorFindings(settings, len(want)), want)
		})
	}
}

func TestGoplsHasItsFlagsBuiltIn(t *testing.T) {
	const flag = "-heapescape.disable=returned"
	_, settings := gopls(t, go126, flag)
	sh := inShop(t, go126)
	want := sh.findings(go126, flag)
	sh.wantSame(sh.editorFindings(settings, len(want)), want)
}

func TestGoplsSaysWhenItsGoIsTooOld(t *testing.T) {
	program, _ := gopls(t, go126)
	const remedy = "run govet-escape gopls in this folder"
	sh := inShop(t, go127)
	sh.wantIn(sh.run(program, "check", "app/app.go"), remedy)
	sh = inShop(t, go126)
	out := sh.run(program, "check", "-severity=hint", "app/app.go")
	sh.wantIn(out, "kept ")
	sh.wantNotIn(out, remedy)
}

func TestEditing(t *testing.T) {
	_, settings := gopls(t, go126)
	sh := inShop(t, go126)
	before := sh.read("store/store.go")
	sh.neovim(settings, "edit.lua")
	sh.wantIn(sh.read("app/app.go"), "runtime.Gosched()")
	sh.run("go", "build", "./...")
	if sh.read("store/store.go") != before {
		t.Error("the edit to the dependency was saved")
	}
}
