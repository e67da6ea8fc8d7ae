// Package git reads other states of a work tree: a commit, or the index.
//
// It runs only plumbing commands that write nothing; `git diff` and
// `git status` would refresh the index. Paths are absolute and free of links.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repo is a work tree.
type Repo struct {
	Root string
	env  []string
}

// Open returns the work tree that holds dir. Its commands run in the environment
// env, where a hook's GIT_INDEX_FILE names the index that is being committed.
func Open(ctx context.Context, dir string, env []string) (*Repo, error) {
	r := &Repo{Root: dir, env: env}
	root, err := r.run(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r.Root, err = filepath.EvalSymlinks(filepath.FromSlash(strings.TrimSuffix(string(root), "\n")))
	return r, err
}

// WithoutRepo returns env less the variables that bind git to this repository.
// The go command runs git to download modules, which must not use our index.
func (r *Repo) WithoutRepo(env []string) []string {
	local := []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(local, name)
	})
}

// A State is a commit's hash, or Index.
type State string

// Index is the state that the next commit will have.
const Index State = ""

// ErrUnknown says that a revision names no commit.
var ErrUnknown = errors.New("no such commit")

// Commit returns the commit that a revision names.
func (r *Repo) Commit(ctx context.Context, revision string) (State, error) {
	hash, err := r.run(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", fmt.Errorf("%s: %w", revision, ErrUnknown)
	}
	return State(bytes.TrimSpace(hash)), err
}

// Staged lists the files in which the index differs from a commit.
func (r *Repo) Staged(ctx context.Context, commit State) ([]string, error) {
	return r.paths(ctx, "diff-index", "-z", "--cached", "--name-only", "--no-renames", string(commit), "--")
}

// Tracked lists the files of the index that match any pathspec, or all of them.
func (r *Repo) Tracked(ctx context.Context, pathspecs ...string) ([]string, error) {
	return r.paths(ctx, append([]string{"ls-files", "-z", "--"}, pathspecs...)...)
}

func (r *Repo) paths(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, "", args...)
	paths := fields(out)
	for i, path := range paths {
		paths[i] = filepath.Join(r.Root, path)
	}
	return paths, err
}

func fields(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

func (r *Repo) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.Root, r.env, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(stderr.Bytes()), err)
	}
	return out, nil
}
