package oracle

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Build says how to run the go command.
type Build struct {
	Dir      string   // where to run; "" is the working folder
	Env      []string // the environment; nil is this process's
	Tags     string   // comma-separated build tags
	NoInline bool     // compile the named packages with -l
}

// A Compilation is what the compiler said about some packages.
type Compilation struct {
	// Output has an entry for each named package that compiled. It holds only
	// the lines that are compared, sorted, with absolute file names.
	Output Output

	sources *sources
}

// Compile compiles the packages that patterns name, without their tests.
//
// If only some of them compile, it returns those together with an error that
// quotes the compiler. Otherwise exactly one of the results is nil.
func Compile(ctx context.Context, build Build, patterns ...string) (*Compilation, error) {
	dir, err := filepath.Abs(build.Dir)
	if err != nil {
		return nil, err
	}
	build.Dir = dir

	var (
		c        = &Compilation{Output: Output{}, sources: newSources(dir)}
		named    []string
		failures []error
	)
	list := []string{"list", "-e", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,Deps,DepOnly,Incomplete,Error"}
	err = stream(ctx, build, list, patterns, func(pkg listedPackage) {
		c.sources.add(pkg)
		if pkg.Error != nil {
			failures = append(failures, errors.New(pkg.Error.Err))
		}
		if !pkg.DepOnly && !pkg.Incomplete && len(pkg.files()) > 0 {
			named = append(named, pkg.ImportPath)
		}
	})
	if err != nil {
		return nil, err
	}
	if len(failures) > 0 {
		// One package that does not load makes go build refuse them all.
		patterns = named
	}
	if len(named) > 0 {
		failures = append(failures, c.compile(ctx, build, named, patterns))
	}
	err = errors.Join(failures...)
	if len(c.Output) > 0 {
		return c, err
	}
	if err == nil {
		err = fmt.Errorf("no package to compile matches %q", patterns)
	}
	return nil, err
}

// A buildEvent is an object that go build -json prints.
type buildEvent struct{ ImportPath, Action, Output string }

// compile fills c.Output for those of the named packages that compile.
func (c *Compilation) compile(ctx context.Context, build Build, named, patterns []string) error {
	// The build cache replays output with paths relative to the folder of the
	// build that filled it. An unused definition makes the folder part of the key.
	gcflags := fmt.Sprintf("-gcflags=-m=2 -env=GOVET_ESCAPE_FOLDER=%x", sha256.Sum256([]byte(build.Dir)))
	if build.NoInline {
		gcflags += " -l"
	}
	// GOFLAGS or a default.pgo must not change the paths or the verdicts.
	args := []string{"build", "-json", "-o", os.DevNull, "-trimpath=false", "-pgo=off", gcflags}

	for _, path := range named {
		c.Output[path] = nil
	}
	var (
		said     = map[string][]string{} // by package
		failed   = map[string]bool{}
		messages []string
	)
	err := stream(ctx, build, args, patterns, func(event buildEvent) {
		path := event.ImportPath
		if event.Action == "build-fail" {
			failed[path] = true
			messages = append(messages, strings.TrimSpace(strings.Join(said[path], "")))
		}
		for raw := range strings.Lines(event.Output) {
			said[path] = complaint(said[path], raw)
			if lines, isNamed := c.Output[path]; isNamed {
				if line, ok := c.remark(path, raw); ok {
					c.Output[path] = append(lines, line)
				}
			}
		}
	})
	if err != nil && len(failed) == 0 {
		clear(c.Output)
		return err
	}
	for path, lines := range c.Output {
		slices.SortFunc(lines, compareLines)
		c.Output[path] = slices.Compact(lines)
		if c.sources.dependsOnAny(path, failed) {
			delete(c.Output, path)
		}
	}
	if len(failed) > 0 {
		slices.Sort(messages)
		return errors.New(strings.Join(messages, "\n"))
	}
	return nil
}

// complaint adds a line of output to what will be quoted if its package fails.
// Errors in the source stop the compiler before it makes any remark; a crash of
// its own may follow megabytes of them.
func complaint(before []string, line string) []string {
	const limit = 40
	switch {
	case strings.Contains(line, ": internal compiler error"):
		return []string{line}
	case len(before) == limit:
		return before
	}
	return append(before, line)
}

// remark parses a line of a package's output, if it is one that we compare.
func (c *Compilation) remark(path, raw string) (Line, bool) {
	line, ok := parseLine(strings.TrimRight(raw, "\r\n"))
	if !ok || !inUserSource(line.File) {
		return Line{}, false
	}
	kind, ok := line.Kind()
	if !ok {
		return Line{}, false
	}
	if kind == Cost && strings.HasPrefix(line.Text, "can inline ") {
		line.Text, _, _ = strings.Cut(line.Text, " as: ")
	}
	line.File = c.sources.printedFile(path, line.File)
	return line, true
}

// stream runs the go command and calls each for every JSON value that it prints.
func stream[T listedPackage | buildEvent](ctx context.Context, build Build, args, patterns []string, each func(T)) error {
	if build.Tags != "" {
		args = append(slices.Clip(args), "-tags="+build.Tags)
	}
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"--"}, patterns)...)
	cmd.Dir, cmd.Env = build.Dir, build.Env
	// With PWD, the go command keeps the symbolic links in the folder's name.
	cmd.Env = append(cmd.Environ(), "PWD="+build.Dir)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("go %s: %w", args[0], err)
	}
	var decodeErr error
	for decoder := json.NewDecoder(stdout); decodeErr == nil && decoder.More(); {
		var value T
		if decodeErr = decoder.Decode(&value); decodeErr == nil {
			each(value)
		}
	}
	_, drainErr := io.Copy(io.Discard, stdout)
	if err := errors.Join(cmd.Wait(), decodeErr, drainErr); err != nil {
		return fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return nil
}
