package git

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// A Change is a tracked file that the work tree may not hold as a state does.
// A file that was only touched can be listed too.
type Change struct {
	Path    string
	Blob    string // the file's hash in the state; empty if the state lacks it
	Deleted bool   // from the work tree
}

// Changes compares a state with the work tree. What the state holds as a link
// or a submodule is left out.
func (r *Repo) Changes(ctx context.Context, state State) ([]Change, error) {
	args := []string{"diff-files", "-z", "--raw", "--no-renames", "--ignore-submodules"}
	if state != Index {
		args[0] = "diff-index"
		args = append(args, string(state), "--")
	}
	out, err := r.run(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for rest := fields(out); len(rest) >= 2; rest = rest[2:] {
		var mode, blob, status, unused string
		if _, err := fmt.Sscanf(rest[0], ":%s %s %s %s %s", &mode, &unused, &blob, &unused, &status); err != nil {
			return nil, fmt.Errorf("reading %q from git %s: %w", rest[0], args[0], err)
		}
		change := Change{Path: filepath.Join(r.Root, rest[1]), Deleted: status == "D"}
		switch {
		case status == "U" && state == Index:
			return nil, fmt.Errorf("%s has a merge conflict; resolve and stage it first", rest[1])
		case mode == "000000":
			changes = append(changes, change)
		case strings.HasPrefix(mode, "100"):
			change.Blob = blob
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// Blobs returns the contents of blobs, in order. None is nil.
func (r *Repo) Blobs(ctx context.Context, hashes []string) ([][]byte, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.Join(hashes, "\n")+"\n", "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(hashes))
	for i, hash := range hashes {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		var size int
		if _, err := fmt.Sscanf(string(header), hash+" blob %d", &size); err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cat-file: %s", header)
		}
		contents[i], out = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}
