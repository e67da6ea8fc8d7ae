package yieldloop_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis/analysistest"

	"example.com/govet-escape/passes/yieldloop"
)

func TestFixesMatchGoldenFiles(t *testing.T) {
	t.Parallel()
	analysistest.RunWithSuggestedFixes(t, fixtures(t, "loopfixes"), withRules(t), "./...")
}

// fixed returns a copy of the fixtures in which the golden files are the source.
func fixed(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(fixtures(t, "loopfixes"))))
	goldens, err := filepath.Glob(filepath.Join(dir, "*", "*.golden"))
	must(t, err)
	for _, golden := range goldens {
		must(t, os.Rename(golden, strings.TrimSuffix(golden, ".golden")))
	}
	return dir
}

func TestFixedCodeCompilesAndIsClean(t *testing.T) {
	t.Parallel()
	for _, root := range analyse(t, yieldloop.Analyzer, load(t, fixed(t))) {
		for _, d := range root.Diagnostics {
			t.Errorf("%s: %s", root.Package.Fset.Position(d.Pos), d.Message)
		}
	}
}

// With one processor and no asynchronous preemption, a flagged loop keeps its
// program from ending, and the fix lets it end.
func TestWitnesses(t *testing.T) {
	t.Parallel()
	build := func(dir string) string {
		program := filepath.Join(t.TempDir(), "witness.exe")
		if output, err := exec.Command("go", "build", "-C", dir, "-buildvcs=false", "-o", program, "./witness").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return program
	}
	before, after := build(fixtures(t, "loopfixes")), build(fixed(t))
	for _, kind := range []string{"atomic-poll", "lock-spin", "empty-loop", "done-ignored"} {
		t.Run(kind, func(t *testing.T) {
			if ends(t, before, kind, 500*time.Millisecond) {
				t.Error("the flagged loop let the program end")
			}
			if !ends(t, after, kind, time.Minute) {
				t.Error("the fixed program did not end")
			}
		})
	}
}

// ends reports whether a witness exits within limit of starting to wait.
func ends(t *testing.T, program, kind string, limit time.Duration) bool {
	cmd := exec.Command(program, kind)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	kill := time.AfterFunc(limit, func() { _ = cmd.Process.Kill() })
	err = cmd.Wait()
	if !kill.Stop() {
		return false
	}
	must(t, err)
	return true
}
