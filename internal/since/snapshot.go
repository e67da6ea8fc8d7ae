package since

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/govet-escape/internal/git"
)

// A snapshot is a commit or the index, as an overlay on the work tree: a file's
// content by its name, or nil if the file is absent.
type snapshot map[string][]byte

// takeSnapshot hides the sources among the untracked files. Ignored files, such
// as generated code, stay in every snapshot, since it would not build otherwise.
func takeSnapshot(ctx context.Context, repo *git.Repo, state git.State, untracked []string) (snapshot, error) {
	changes, err := repo.Changes(ctx, state)
	if err != nil {
		return nil, err
	}
	s := snapshot{}
	for _, name := range untracked {
		if isSource(name) && !slices.Contains(folders(repo.Root, name), "vendor") {
			s[name] = nil
		}
	}
	var names, blobs []string
	for _, change := range changes {
		switch {
		case !isSource(change.Path) && !isModuleFile(change.Path):
			if change.Deleted && change.Blob != "" && !exists(change.Path) {
				s[change.Path] = []byte{} // //go:embed only needs it to exist
			}
		case change.Blob == "":
			s[change.Path] = nil
		default:
			names, blobs = append(names, change.Path), append(blobs, change.Blob)
		}
	}
	contents, err := repo.Blobs(ctx, blobs)
	for i, content := range contents {
		s[names[i]] = content
		if onDisk, err := os.ReadFile(names[i]); err == nil && bytes.Equal(onDisk, content) {
			delete(s, names[i])
		}
	}
	return s, err
}

func (s snapshot) readFile(name string) ([]byte, error) {
	content, overlaid := s[name]
	switch {
	case !overlaid:
		return os.ReadFile(name)
	case content == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return content, nil
}

// isSource reports whether a file of this name can be part of a package.
func isSource(name string) bool {
	return slices.Contains([]string{".go", ".s", ".S", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".m"}, filepath.Ext(name))
}

func isModuleFile(name string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, filepath.Base(name))
}

// folders returns the names of the folders between root and a file.
func folders(root, file string) []string {
	return strings.Split(filepath.ToSlash(strings.TrimPrefix(filepath.Dir(file), root)), "/")
}

// hiddenFromGo reports whether patterns such as ./... pass over a file.
func hiddenFromGo(root, file string) bool {
	return slices.ContainsFunc(folders(root, file), func(name string) bool {
		return name == "testdata" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
	})
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
