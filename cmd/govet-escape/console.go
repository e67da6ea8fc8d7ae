package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/report"
)

// A console is where a command writes: results to stdout, all else to stderr.
type console struct {
	stdout, stderr io.Writer
	options        report.Options // for stdout
	showProgress   bool
}

func newConsole(stdout, stderr *os.File) *console {
	dir, _ := os.Getwd() // without it, paths stay absolute
	capable := os.Getenv("TERM") != "dumb"
	terminal := term.IsTerminal(int(stdout.Fd()))
	return &console{
		stdout:       stdout,
		stderr:       stderr,
		showProgress: capable && term.IsTerminal(int(stderr.Fd())),
		options: report.Options{
			Dir:      dir,
			Terminal: terminal,
			Color:    terminal && capable && os.Getenv("NO_COLOR") == "",
			ReadFile: os.ReadFile,
		},
	}
}

func (c *console) print(text string) error {
	_, err := io.WriteString(c.stdout, text)
	return err
}

// note writes to stderr, whose failure could not be reported anywhere.
func (c *console) note(format string, args ...any) { _, _ = fmt.Fprintf(c.stderr, format, args...) }

// warn writes a line to stderr in the program's name.
func (c *console) warn(format string, args ...any) { c.note("govet-escape: "+format+"\n", args...) }

// Progress appears only in a run long enough to make one wonder.
const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
)

// analyse runs the driver, with progress on a terminal.
func (c *console) analyse(ctx context.Context, config driver.Config) (*driver.Result, error) {
	if !c.showProgress {
		return driver.Run(ctx, config)
	}
	due, shown := time.Now().Add(progressDelay), ""
	config.Progress = func(done, total int) {
		if now := time.Now(); now.After(due) {
			due, shown = now.Add(progressInterval), fmt.Sprintf("analysing: %d of %d packages", done, total)
			c.note("\r%s", shown)
		}
	}
	result, err := driver.Run(ctx, config)
	if shown != "" {
		c.note("\r%s\r", strings.Repeat(" ", len(shown)))
	}
	return result, err
}

// maxSkippedShown is how many unchecked importers are named.
const maxSkippedShown = 5

// reportErrors prints a run's notices and errors, and returns statusFailed if
// some code was left unchecked.
func (c *console) reportErrors(result *driver.Result) status {
	for _, notice := range result.Notices {
		c.warn("%s", notice)
	}
	for _, e := range result.Errors {
		if e.Pos.File == "" {
			c.warn("%s", e.Message)
		} else {
			c.note("%s: %s\n", c.options.Place(e.Pos), e.Message)
		}
	}
	if skipped := result.Skipped; len(skipped) > 0 {
		if more := len(skipped) - maxSkippedShown; more > 0 {
			skipped = append(slices.Clone(skipped[:maxSkippedShown]), fmt.Sprintf("and %d more", more))
		}
		c.warn("not checked, because of errors in their imports: %s", strings.Join(skipped, ", "))
	}
	if len(result.Errors) > 0 {
		return statusFailed
	}
	return statusClean
}
