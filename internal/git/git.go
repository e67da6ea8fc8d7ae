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
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Repo is a work tree.
type Repo struct {
	Root string
	env  []string
}

// Open returns the work tree that holds dir.
//
// In a hook, the environment names the repository and the index that is being
// committed. Open moves those variables from the process to the Repo, because
// the go command may run git to download a module, and would use our index.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Root: dir, env: os.Environ()}
	for _, name := range []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"} {
		if err := os.Unsetenv(name); err != nil {
			return nil, err
		}
	}
	root, err := r.run(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r.Root, err = filepath.EvalSymlinks(filepath.FromSlash(strings.TrimSuffix(string(root), "\n")))
	return r, err
}

// Top returns the top of the work tree that holds dir, or dir if there is none.
// It does not need git, and keeps the links in dir.
func Top(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
	}
	return dir
}

// A State is a commit's hash, or Index.
type State string

// Index is the state that the next commit will have.
const Index State = ""

// ErrUnknown says that a revision names no commit.
var ErrUnknown = errors.New("no such commit")

// Commit returns the commit that a revision names. As for git diff, "REV..." is
// the commit at which HEAD branched from REV.
func (r *Repo) Commit(ctx context.Context, revision string) (State, error) {
	args := []string{"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"}
	if branch, ok := strings.CutSuffix(revision, "..."); ok {
		tip, err := r.Commit(ctx, branch)
		if err != nil {
			return "", err
		}
		args = []string{"merge-base", string(tip), "HEAD"}
	}
	hash, err := r.run(ctx, "", args...)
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

// Untracked lists the files that are neither in the index nor ignored.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.paths(ctx, "ls-files", "-z", "--others", "--exclude-standard")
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
	switch {
	case err == nil:
		return out, nil
	case stderr.Len() > 0:
		return nil, fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(stderr.Bytes()), err)
	}
	return nil, fmt.Errorf("git %s: %w", args[0], err)
}
