//go:build slow

package hosts

import (
	"regexp"
	"strings"
	"testing"
)

func TestPreCommit(t *testing.T) {
	ours := newShell(t, go126, repository(t))
	sh := inShop(t, go126)
	// pre-commit installs with a GOPATH of its own, and would download everything again.
	sh = sh.with("GOMODCACHE=" + strings.TrimSpace(sh.run("go", "env", "GOMODCACHE")))
	config := documented(t, "pre-commit.md", "yaml", "repos:")
	config = regexp.MustCompile(`repo: .*`).ReplaceAllLiteralString(config, "repo: file://"+ours.dir)
	config = regexp.MustCompile(`rev: .*\n`).ReplaceAllLiteralString(config, "rev: "+ours.run("git", "rev-parse", "HEAD"))
	sh.write(".pre-commit-config.yaml", config)
	sh.commitAll()
	sh.run("pre-commit", "install")
	commit := func(status int) string {
		_, stderr := sh.exits(status, "git", "commit", "--message=edit")
		return stderr
	}

	// Old findings, an unstaged fault and an untracked one do not stop a commit.
	sh.replace("app/app.go", "func Keep", "// Keep keeps.\nfunc Keep")
	sh.run("git", "add", "app")
	sh.replace("store/store.go", "*p++", "Last = p")
	sh.write("app/draft.go", "package app\n\nfunc Draft(n int) *int { return &n }\n")
	sh.wantIn(commit(0), "govet-escape", "Passed")

	sh.run("git", "add", "store")
	out := commit(1)
	sh.wantIn(out, "Failed", "app/app.go:18:2: counted ")
	sh.wantNotIn(out, ": kept ", "draft.go")

	// In CI nothing is staged, and pre-commit names a range.
	sh.run("git", "commit", "--no-verify", "--message=edit")
	out, _ = sh.exits(1, "pre-commit", "run", "govet-escape", "--from-ref", "HEAD~2", "--to-ref", "HEAD")
	sh.wantIn(out, "counted ")
	sh.wantNotIn(out, ": kept ")
}
