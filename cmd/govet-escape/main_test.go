package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"

	"example.com/govet-escape/internal/finding"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"govet-escape": main})
}

// TestScripts runs each file of testdata/script. There, $TOOL is the command's
// path, and "exits N ARGS" runs it and requires the status N.
func TestScripts(t *testing.T) {
	params := testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			tool, err := exec.LookPath("govet-escape")
			env.Setenv("TOOL", tool)
			env.Setenv("GOVET_ESCAPE_CACHE", env.WorkDir+"/.cache")
			env.Setenv("GOPROXY", "off")
			return err
		},
	}
	if err := gotooltest.Setup(&params); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, params)
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec("govet-escape", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func TestAnInternalFindingIsAFailure(t *testing.T) {
	if got := statusOf([]finding.Finding{{Rule: "returned"}, {Rule: "internal"}, {Rule: "call"}}); got != statusFailed {
		t.Errorf("status = %d", got)
	}
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	t.Chdir("../..")
	t.Setenv("GOVET_ESCAPE_CACHE", t.TempDir())
	t.Setenv("GOOS", "linux") // the sample gives sizes
	t.Setenv("GOARCH", "amd64")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	c := newConsole(os.Stdout, os.Stderr)
	c.stdout, c.stderr, c.options.Terminal, c.options.Color = &stdout, &stderr, true, false
	got := execute(t.Context(), c, []string{"./testdata/src/example/..."})
	unwrapped := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if got != statusFindings || !strings.Contains(unwrapped(string(readme)), unwrapped("```text "+stdout.String()+"```")) {
		t.Errorf("status %d, and the README lacks:\n%s%s", got, &stdout, &stderr)
	}
}

func TestInterrupt(t *testing.T) {
	t.Setenv("GOVET_ESCAPE_CACHE", "off")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stdout, stderr strings.Builder
	got := execute(ctx, &console{stdout: &stdout, stderr: &stderr}, nil)
	if got != statusInterrupted || stdout.Len() > 0 || stderr.String() != "govet-escape: interrupted\n" {
		t.Errorf("status %d, stdout %q, stderr %q", got, &stdout, &stderr)
	}
}

func TestColourNeedsATerminalThatAllowsIt(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("no pseudo-terminal:", err)
	}
	defer terminal.Close()
	file, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, test := range []struct {
		stdout, stderr          *os.File
		term, noColor           string
		source, color, progress bool
	}{
		{terminal, terminal, "xterm", "", true, true, true},
		{terminal, file, "xterm", "1", true, false, false},
		{terminal, terminal, "dumb", "", true, false, false},
		{file, terminal, "xterm", "", false, false, true},
	} {
		t.Setenv("TERM", test.term)
		t.Setenv("NO_COLOR", test.noColor)
		if c := newConsole(test.stdout, test.stderr); c.options.Terminal != test.source || c.options.Color != test.color || c.showProgress != test.progress {
			t.Errorf("%+v: got %+v", test, c)
		}
	}
}
