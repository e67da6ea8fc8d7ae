package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"
)

// A goCommand runs the go command with one configuration.
type goCommand struct {
	dir        string // absolute
	settings   []string
	buildFlags []string
	env        goEnv
	overlay    map[string][]byte
	scratch    string // holds the overlay's files, if any
}

func newGoCommand(ctx context.Context, config Config) (*goCommand, error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	// These override GOFLAGS and defaults. With a profile, go list would repeat
	// every dependency per main package; with coverage, it would rewrite files.
	g := &goCommand{dir: dir, settings: config.Env, buildFlags: []string{"-pgo=off", "-cover=false", "-buildvcs=false"}}
	if config.Tags != "" {
		g.buildFlags = append(g.buildFlags, "-tags="+config.Tags)
	}
	if err := g.readEnv(ctx); err != nil {
		return nil, err
	}
	if err := g.useOverlay(config.Overlay); err != nil {
		g.close()
		return nil, fmt.Errorf("overlay: %w", err)
	}
	return g, nil
}

func (g *goCommand) close() {
	_ = os.RemoveAll(g.scratch) // a leftover temporary folder does no harm
}

// abs resolves a file name as the go command does.
func (g *goCommand) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(g.dir, name)
}

func (g *goCommand) run(ctx context.Context, args ...string) (stdout []byte, stderr string, err error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = g.dir
	cmd.Env = append(cmd.Environ(), g.settings...)
	cmd.WaitDelay = time.Second // a C compiler may outlive an interrupted go command
	var complaints strings.Builder
	cmd.Stderr = &complaints
	stdout, err = cmd.Output()
	stderr = strings.TrimSpace(complaints.String())
	switch {
	case err == nil:
		return stdout, stderr, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, "", errors.New("the go command is not on PATH; it is needed to find the packages")
	case stderr != "":
		return nil, "", errors.New(stderr)
	}
	return nil, "", fmt.Errorf("go %s: %w", args[0], err)
}

// goEnv is the part of `go env` that go list does not show.
type goEnv struct {
	GOOS, GOARCH, GOVERSION, GOEXPERIMENT, GOFLAGS, GOMOD string

	CC       string
	CFlags   string `json:"CGO_CFLAGS"`
	CPPFlags string `json:"CGO_CPPFLAGS"`
}

func (g *goCommand) readEnv(ctx context.Context) error {
	stdout, _, err := g.run(ctx, "env", "-json",
		"GOOS", "GOARCH", "GOVERSION", "GOEXPERIMENT", "GOFLAGS", "GOMOD", "CC", "CGO_CFLAGS", "CGO_CPPFLAGS")
	if err != nil {
		return err
	}
	return json.Unmarshal(stdout, &g.env)
}

// A listed is a package as go list describes it.
type listed struct {
	ImportPath string // with " [p.test]" after a variant built for p's tests
	Name       string
	Dir        string
	ForTest    string
	DepOnly    bool
	Standard   bool
	Module     *analysis.Module
	Imports    []string
	ImportMap  map[string]string
	Error      *struct {
		ImportStack []string
		Pos, Err    string
	}

	GoFiles, CgoFiles, CompiledGoFiles           []string
	CFiles, CXXFiles, HFiles, SFiles             []string
	SwigFiles, SwigCXXFiles                      []string
	IgnoredGoFiles, IgnoredOtherFiles            []string
	TestGoFiles, XTestGoFiles, MFiles, SysoFiles []string
}

// listedFields spares go list the work for the fields that are not read.
const listedFields = "ImportPath,Name,Dir,ForTest,DepOnly,Standard,Module,Imports,ImportMap,Error," +
	"GoFiles,CgoFiles,CompiledGoFiles,CFiles,CXXFiles,HFiles,SFiles,SwigFiles,SwigCXXFiles," +
	"IgnoredGoFiles,IgnoredOtherFiles,TestGoFiles,XTestGoFiles,MFiles,SysoFiles"

func (g *goCommand) list(ctx context.Context, flags, patterns []string) (packages []*listed, stderr string, err error) {
	args := slices.Concat([]string{"list", "-e", "-json=" + listedFields}, g.buildFlags, flags, []string{"--"}, patterns)
	stdout, stderr, err := g.run(ctx, args...)
	if err != nil {
		return nil, "", err
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		p := new(listed)
		if err := decoder.Decode(p); err != nil {
			return nil, "", fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, stderr, nil
}

// paths returns the absolute names of some of the package's files.
func (p *listed) paths(lists ...[]string) []string {
	names := slices.Concat(lists...)
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(p.Dir, name)
		}
	}
	return names
}

func (p *listed) usesCgo() bool { return len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0 }

func (p *listed) otherFiles() []string {
	return p.paths(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles, p.SysoFiles)
}
