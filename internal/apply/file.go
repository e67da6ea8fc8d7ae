package apply

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/govet-escape/internal/finding"
)

// A file is one that some fix edits.
type file struct {
	name     string // for the user, who may reach its folder through a link
	path     string // without symbolic links
	info     fs.FileInfo
	original []byte

	content   []byte // with the fixes so far
	hash      [sha256.Size]byte
	generated bool
	comments  []replacement // each one's range and text
}

func readFile(path, name string) (*file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if link, err := os.Lstat(name); err == nil && link.Mode()&fs.ModeSymlink != 0 {
		name = path // a diff cannot be applied to a link
	}
	f := &file{name: name, path: path, info: info}
	if f.original, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	f.setContent(f.original)
	return f, nil
}

func (f *file) changed() bool { return !bytes.Equal(f.content, f.original) }

func (f *file) setContent(content []byte) {
	f.content, f.hash, f.comments = content, sha256.Sum256(content), nil
	// What has the hash of an edit was parsed by the analysis, without error.
	syntax, _ := parser.ParseFile(token.NewFileSet(), f.name, content, parser.ParseComments|parser.SkipObjectResolution)
	f.generated = ast.IsGenerated(syntax)
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			f.comments = append(f.comments, replacement{int(c.Pos() - syntax.FileStart), int(c.End() - syntax.FileStart), c.Text})
		}
	}
}

// objection returns the reason why an edit of fix must not be made, if any.
func (f *file) objection(edit finding.Edit, fix finding.Fix) string {
	switch {
	case f.generated:
		return "the file is generated"
	case f.info.Mode()&0o200 == 0:
		return "the file is read-only"
	}
	for _, comment := range f.comments {
		if comment.start >= edit.Start && comment.start < edit.End && !slices.ContainsFunc(fix.Edits, func(e finding.Edit) bool {
			return strings.Contains(withLineEnds(e.NewText, "\n"), comment.text)
		}) {
			return "it would delete a comment"
		}
	}
	return ""
}

// ErrChanged means that a file is no longer what was analysed.
var ErrChanged = errors.New("changed after it was analysed")

func changedError(name string) error {
	return fmt.Errorf("%s %w; no file was fixed, so run again", name, ErrChanged)
}

// Write replaces the plan's files. The fixes were checked together, so it first
// writes every new version beside the old one, and replaces none unless all were
// written and no original has changed.
func (p *Plan) Write() error {
	files := p.changedFiles()
	var staged []string
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // gone already, unless there is an error to report
		}
	}()
	for _, f := range files {
		name, err := f.stage()
		if name != "" {
			staged = append(staged, name)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so no file was fixed: %w", f.name, err)
		}
	}
	for _, f := range files {
		if now, err := os.ReadFile(f.name); err != nil || !bytes.Equal(now, f.original) {
			return errors.Join(changedError(f.name), err)
		}
	}
	for i, f := range files {
		if err := os.Rename(staged[i], f.path); err != nil {
			return fmt.Errorf("%d of %d files were fixed: %w", i, len(files), err)
		}
	}
	return nil
}

// stage writes the new content to a file that the go command ignores, should a
// kill leave it behind.
func (f *file) stage() (name string, err error) {
	temp, err := os.CreateTemp(filepath.Dir(f.path), ".govet-escape-*.tmp")
	if err != nil {
		return "", err
	}
	_, err = temp.Write(f.content)
	copyOwner(temp, f.info)
	return temp.Name(), errors.Join(err, temp.Chmod(f.info.Mode()), temp.Sync(), temp.Close())
}
