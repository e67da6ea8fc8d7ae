// Package gopls builds the Go language server with our passes linked in.
//
// gopls loads no outside analyzers, so the build adds them to a temporary
// copy of its module. Our side comes from the source embedded in this binary,
// as a module without requirements: the passes are compiled against the
// versions that gopls pins, and always match the command that built them.
package gopls

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	govetescape "example.com/govet-escape"
	"example.com/govet-escape/internal/target"
)

const (
	goplsModule = "golang.org/x/tools/gopls"
	ownModule   = "example.com/govet-escape"
	ownFolder   = "_govet-escape" // within the copy of gopls
)

// A Config describes a build.
type Config struct {
	Output string // the file to write; by default gopls-escape, where go install puts programs
	// Flags holds values of the passes' flags, by names such as "heapescape.all".
	// No setting of gopls reaches an analyzer's flags, so they are built in.
	Flags    map[string]string
	Progress io.Writer
}

// Build builds gopls with the Go toolchain that is selected in the working
// folder, and returns the absolute path of the program.
func Build(ctx context.Context, config Config) (string, error) {
	tc, err := selectedToolchain(ctx)
	if err != nil {
		return "", err
	}
	version, err := versionFor(tc.GOVERSION)
	if err != nil {
		return "", err
	}
	output, err := filepath.Abs(cmp.Or(config.Output, tc.installed("gopls-escape")))
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(output); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s is a folder; name the program's file", output)
	}
	fmt.Fprintf(config.Progress, "Building gopls %s with %s. The first build takes about a minute.\n", version, tc.GOVERSION)

	work, err := os.MkdirTemp("", "gopls-escape-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := assemble(ctx, tc, work, version, config.Flags); err != nil {
		return "", err
	}
	// Without the temporary folder's name, the next build finds this one in the
	// cache, and gopls, which keys its own cache by its bytes, keeps that too.
	_, err = tc.run(ctx, work, "build", "-mod=readonly", "-trimpath", "-buildvcs=false",
		"-ldflags=-X=main.version="+version+"+govet-escape", "-o", output, ".")
	return output, err
}

// versionFor returns the newest tested gopls that a Go version can build.
func versionFor(goversion string) (string, error) {
	t, err := target.New(runtime.GOOS, runtime.GOARCH, goversion)
	switch {
	case err != nil:
		return "", err
	case t.Release >= 27:
		return "v0.24.0", nil
	case t.Release == 26:
		return "v0.23.0", nil
	}
	return "", fmt.Errorf("building gopls needs Go 1.26 or later, but the go command here is %s", goversion)
}

// assemble fills the empty folder work with the module to build.
func assemble(ctx context.Context, tc toolchain, work, version string, flags map[string]string) error {
	out, err := tc.run(ctx, work, "mod", "download", "-json", goplsModule+"@"+version)
	var module struct{ Dir, Error string }
	if json.Unmarshal(out, &module) == nil && module.Error != "" {
		return fmt.Errorf("downloading gopls: %s", module.Error)
	}
	if err != nil {
		return err
	}
	if err := os.CopyFS(work, os.DirFS(module.Dir)); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(work, ownFolder), govetescape.Source); err != nil {
		return err
	}
	if err := patch(work, flags); err != nil {
		return err
	}
	_, err = tc.run(ctx, work, "mod", "edit", "-require="+ownModule+"@v0.0.0", "-replace="+ownModule+"=./"+ownFolder)
	return err
}

// A toolchain is what `go env` says of itself.
type toolchain struct{ GOROOT, GOVERSION, GOBIN, GOPATH string }

func selectedToolchain(ctx context.Context) (toolchain, error) {
	var tc toolchain
	out, err := output(exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOVERSION", "GOBIN", "GOPATH"))
	if err == nil {
		err = json.Unmarshal(out, &tc)
	}
	return tc, err
}

// installed returns the path at which go install would put a program.
func (tc toolchain) installed(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if paths := filepath.SplitList(tc.GOPATH); tc.GOBIN == "" && len(paths) > 0 {
		return filepath.Join(paths[0], "bin", name)
	}
	return filepath.Join(tc.GOBIN, name)
}

// run runs the toolchain's go command in dir, for this machine, and without the
// settings that the user made for their own project.
func (tc toolchain) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(tc.GOROOT, "bin", "go"), args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOROOT="+tc.GOROOT, "GOTOOLCHAIN=local", "GO111MODULE=on", "GOWORK=off",
		"GOFLAGS=-mod=readonly", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	return output(cmd)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = errors.New(strings.TrimSpace(fmt.Sprintf("go %s: %v\n%s", cmd.Args[1], err, &stderr)))
	}
	return out, err
}
