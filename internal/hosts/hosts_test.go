//go:build slow

package hosts

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module  = "example.com/govet-escape"
	command = module + "/cmd/govet-escape"
)

// A release is a Go toolchain that the tests select. Whatever go is on PATH
// only launches it.
type release string

const (
	go126 release = "go1.26.8"
	go127 release = "go1.27.3"
)

// scratch holds what the tests share: programs, caches and the repository.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "govet-escape-hosts-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// A shell runs commands in one folder, away from the user's caches and settings.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T, r release, dir string) shell {
	return shell{t, dir, []string{
		"GOTOOLCHAIN=" + string(r), "GOWORK=off", "GOFLAGS=-buildvcs=false",
		"GOVET_ESCAPE_CACHE=" + filepath.Join(scratch, "cache"),
		"GOPLSCACHE=" + filepath.Join(scratch, "gopls-cache"),
		"GOLANGCI_LINT_CACHE=" + filepath.Join(scratch, "golangci-cache"),
		"PRE_COMMIT_HOME=" + filepath.Join(scratch, "pre-commit"),
		"XDG_STATE_HOME=" + filepath.Join(scratch, "state"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
}

// inCopy returns a shell in a new copy of a folder.
func inCopy(t *testing.T, r release, source string) shell {
	sh := newShell(t, r, t.TempDir())
	sh.must(os.CopyFS(sh.dir, os.DirFS(source)))
	return sh
}

func inShop(t *testing.T, r release) shell { return inCopy(t, r, "testdata/shop") }

func (sh shell) with(env ...string) shell { return shell{sh.T, sh.dir, slices.Concat(sh.env, env)} }

func (sh shell) must(err error) {
	sh.Helper()
	if err != nil {
		sh.Fatal(err)
	}
}

// exits runs a command that must end with status, and returns what it printed.
func (sh shell) exits(status int, args ...string) (stdout, stderr string) {
	sh.Helper()
	var out, errs strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = sh.dir, &out, &errs
	cmd.Env = append(cmd.Environ(), sh.env...)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		sh.Fatalf("%s: %v, want status %d\n%s%s", strings.Join(args, " "), err, status, &out, &errs)
	}
	return out.String(), errs.String()
}

func (sh shell) run(args ...string) (stdout string) {
	sh.Helper()
	stdout, _ = sh.exits(0, args...)
	return stdout
}

func (sh shell) read(name string) string {
	content, err := os.ReadFile(filepath.Join(sh.dir, name))
	sh.must(err)
	return string(content)
}

func (sh shell) write(name, content string) {
	name = filepath.Join(sh.dir, name)
	sh.must(os.MkdirAll(filepath.Dir(name), 0o777))
	sh.must(os.WriteFile(name, []byte(content), 0o666))
}

func (sh shell) replace(name, old, new string) {
	sh.Helper()
	sh.wantIn(sh.read(name), old)
	sh.write(name, strings.Replace(sh.read(name), old, new, 1))
}

func (sh shell) wantIn(text string, parts ...string) {
	sh.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			sh.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func (sh shell) wantNotIn(text string, parts ...string) {
	sh.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			sh.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

func (sh shell) commitAll() {
	sh.run("git", "init", "--quiet")
	sh.run("git", "add", "--all")
	sh.run("git", "commit", "--quiet", "--no-verify", "--message=all")
}

// once returns the path of a shared file, which build makes on the first call.
func once(name string, build func(path string)) string {
	path := filepath.Join(scratch, name)
	if _, err := os.Stat(path); err != nil {
		build(path)
	}
	return path
}

// repository returns a git repository of the work tree, uncommitted edits included.
func repository(t *testing.T) string {
	return once("repository", func(path string) {
		from, to := newShell(t, go126, "../.."), newShell(t, go126, path)
		names := from.run("git", "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		for name := range strings.SplitSeq(names, "\x00") {
			if info, err := os.Lstat(filepath.Join(from.dir, name)); err == nil && info.Mode().IsRegular() {
				to.write(name, from.read(name))
			}
		}
		to.commitAll()
	})
}

// tool returns the command, installed from a clone that no longer exists.
func tool(t *testing.T, r release) string {
	return once(filepath.Join(string(r), "govet-escape"), func(path string) {
		sh := newShell(t, r, t.TempDir())
		sh.run("git", "clone", "--quiet", "file://"+repository(t), ".")
		sh.with("GOBIN="+filepath.Dir(path)).run("go", "install", "./cmd/govet-escape")
		sh.must(os.RemoveAll(sh.dir))
	})
}

// documented returns the first block of a language in a page of the manual.
func documented(t *testing.T, page, language, holding string) string {
	text := newShell(t, go126, "../../docs").read(page)
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		if strings.Contains(block[1], holding) {
			return block[1]
		}
	}
	t.Fatalf("%s has no %s block with %q", page, language, holding)
	return ""
}

// place returns a finding in the form in which hosts are compared.
func (sh shell) place(file string, line, column int, message string) string {
	file = strings.TrimPrefix(strings.TrimPrefix(file, sh.dir+"/"), "./")
	return fmt.Sprintf("%s:%d:%d: %s", file, line, column, message)
}

// findings returns what the command reports.
func (sh shell) findings(r release, flags ...string) (found []string) {
	out, _ := sh.exits(1, append([]string{tool(sh.T, r), "-test", "-format=json"}, flags...)...)
	for line := range strings.Lines(out) {
		var f struct {
			File, Message string
			Line, Column  int
		}
		sh.must(json.Unmarshal([]byte(line), &f))
		found = append(found, sh.place(f.File, f.Line, f.Column, f.Message))
	}
	return found
}

// wantSame requires a host's findings to be the command's.
func (sh shell) wantSame(got, want []string) {
	sh.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	if slices.Equal(got, want) {
		return
	}
	only := func(a, b []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) }), "\n")
	}
	sh.Errorf("%d findings, want %d\nextra:\n%s\nmissing:\n%s", len(got), len(want), only(got, want), only(want, got))
}

// eachFixture runs test in a copy of each module on which the hosts must agree.
func eachFixture(t *testing.T, r release, test func(shell)) {
	for _, dir := range []string{"testdata/shop", "../../testdata/src/escape", "../../testdata/src/loops", "../../testdata/src/compiler"} {
		t.Run(string(r)+"/"+filepath.Base(dir), func(t *testing.T) { test(inCopy(t, r, dir)) })
	}
}
