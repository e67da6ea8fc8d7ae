//go:build unix

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A cost is what one run took, its child processes included.
type cost struct {
	wall, cpu time.Duration
	peakMB    int64 // of the largest single process
}

func median(costs []cost) cost {
	return slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })[len(costs)/2]
}

// A tool is a command that takes packages.
type tool struct {
	name    string
	command []string
	// failure reports whether a run did not do its job. Some tools exit with 1
	// both for findings and for errors.
	failure func(status int, output string) bool
}

func anyStatus(status int, _ string) bool { return status != 0 }

func statusAboveOne(status int, _ string) bool { return status != 0 && status != 1 }

// measure runs t in dir, with every cache under caches.
func (t tool) measure(b *testing.B, dir, caches string, patterns ...string) cost {
	cmd := exec.Command(t.command[0], slices.Concat(t.command[1:], patterns)...)
	cmd.Dir = dir
	cmd.Env = append(environment(cmd),
		"GOCACHE="+filepath.Join(caches, "go"),
		"GOVET_ESCAPE_CACHE="+filepath.Join(caches, "govet-escape"),
		"STATICCHECK_CACHE="+filepath.Join(caches, "staticcheck"))
	// A file, unlike a pipe, needs no reader competing for the processors.
	log, err := os.Create(filepath.Join(caches, "output"))
	must(b, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log

	start := time.Now()
	must(b, cmd.Start())
	err = cmd.Wait()
	wall, state := time.Since(start), cmd.ProcessState

	output, readErr := os.ReadFile(log.Name())
	must(b, readErr)
	if t.failure(state.ExitCode(), string(output)) {
		b.Fatalf("%s: %v\n%s", t.name, err, output[max(0, len(output)-2000):])
	}
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) >> 10
	if runtime.GOOS == "darwin" { // bytes, not kilobytes
		peak >>= 10
	}
	return cost{wall, state.UserTime() + state.SystemTime(), peak}
}

// environment leaves out cgo, whose cost is the C compiler's in every tool.
func environment(cmd *exec.Cmd) []string {
	return append(cmd.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=")
}

func goCommand(b *testing.B, dir string, args ...string) string {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = environment(cmd)
	output, err := cmd.Output()
	if err != nil {
		b.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func buildCommand(b *testing.B) tool {
	program := filepath.Join(b.TempDir(), "govet-escape")
	goCommand(b, ".", "build", "-o", program, "example.com/govet-escape/cmd/govet-escape")
	return tool{"`govet-escape`", []string{program}, statusAboveOne}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
