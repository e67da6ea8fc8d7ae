//go:build slow

package hosts

import (
	"encoding/json"
	"go/token"
	"strings"
	"testing"
)

// golangciMain is what `golangci-lint custom` builds, without cloning its
// repository. The version makes golangci-lint key its cache by the binary.
const golangciMain = `package main

import (
	"log"

	_ "` + module + `/analyzer/golangci"
	"github.com/golangci/golangci-lint/v2/pkg/commands"
)

func main() {
	if err := commands.Execute(commands.BuildInfo{Version: "(devel)"}); err != nil {
		log.Fatal(err)
	}
}
`

// golangci returns golangci-lint with our plugin, set up as the manual says.
func (sh shell) golangci() string {
	sh.write(".golangci.yml", documented(sh.T, "golangci-lint.md", "yaml", "linters:"))
	return once("custom-gcl", func(path string) {
		build := newShell(sh.T, go126, sh.TempDir())
		build.write("main.go", golangciMain)
		build.run("go", "mod", "init", "custom")
		build.run("go", "mod", "edit", "-require=github.com/golangci/golangci-lint/v2@v2.15.0",
			"-require="+module+"@v0.0.0", "-replace="+module+"="+repository(sh.T))
		build.run("go", "build", "-mod=mod", "-o", path, ".")
	})
}

func (sh shell) lint(program string, status int, flags ...string) (found []string) {
	sh.Helper()
	out, _ := sh.exits(status, append([]string{program, "run", "--allow-parallel-runners", "--default=none",
		"--output.json.path=stdout", "--show-stats=false"}, flags...)...)
	var report struct {
		Issues []struct {
			Text string
			Pos  token.Position
		}
	}
	sh.must(json.Unmarshal([]byte(out), &report))
	for _, issue := range report.Issues {
		_, message, _ := strings.Cut(issue.Text, ": ") // the rule's name
		found = append(found, sh.place(issue.Pos.Filename, issue.Pos.Line, issue.Pos.Column, message))
	}
	return found
}

func TestGolangciAgrees(t *testing.T) {
	eachFixture(t, go126, func(sh shell) { sh.wantSame(sh.lint(sh.golangci(), 1), sh.findings(go126)) })
}

func TestGolangciSettings(t *testing.T) {
	sh := inShop(t, go126)
	program := sh.golangci()
	sh.write("app/more.go", "package app\n\nfunc Asked() *int { return new(int) }\n")
	sh.replace(".golangci.yml", "all: false", "all: true")
	sh.replace(".golangci.yml", "disable: []", "disable: [call, interface]")
	sh.wantSame(sh.lint(program, 1), sh.findings(go126, "-heapescape.all", "-heapescape.disable=call,interface"))

	sh.replace(".golangci.yml", "[call, ", "[cal, ")
	_, stderr := sh.exits(1, program, "run")
	sh.wantIn(stderr, `unknown rule "cal"`)
}

func TestGolangciNolintAndFix(t *testing.T) {
	sh := inShop(t, go126)
	program := sh.golangci()
	sh.replace("app/app.go", "kept := 1", "kept := 1 //nolint:heapescape // on purpose")
	found := strings.Join(sh.lint(program, 1), "\n")
	sh.wantIn(found, "price ")
	sh.wantNotIn(found, ": kept ", "app.go:13:")

	sh.lint(program, 1, "--fix")
	sh.wantFixed(go126)
}
