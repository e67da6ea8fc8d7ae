package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/trail"
)

// ErrNothingThere is the error for a place that has no site and no loop.
var ErrNothingThere = errors.New("nothing to explain: no allocation, local variable or loop is there")

// A Query asks about a line, or about what is nearest to a column of it.
type Query struct {
	Place  finding.Position // Column may be 0
	Unfold bool             // follow every cause in other modules too
}

// At explains a place. If its package has errors, the survey has only those.
func At(ctx context.Context, r survey.Request, q Query) (*Survey, error) {
	if !strings.HasSuffix(q.Place.File, ".go") {
		return atOrigin(ctx, r, q)
	}
	file, err := openSource(q.Place)
	if err != nil {
		return nil, err
	}
	r.Config.Patterns = []string{q.Place.File}
	s, err := collect(ctx, r, q.Unfold, func(pkg *driver.Package, t *trail.Tracer) []*Entry {
		for _, syntax := range pkg.Files {
			// The adjusted name finds cgo's translation of the file.
			for _, adjusted := range []bool{false, true} {
				if at, err := os.Stat(pkg.Fset.PositionFor(syntax.Package, adjusted).Filename); err == nil && os.SameFile(at, file) {
					return line{pkg, syntax, q.Place, adjusted}.explain(t)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if dir := filepath.Dir(q.Place.File); isAlone(s.Result) && r.Config.Dir != dir {
		r.Config.Dir = dir // the file may be in a module that the working folder's does not know
		return At(ctx, r, q)
	}
	if err := checkIncluded(q.Place.File, r.Config.Tags, s.Result); err != nil {
		return nil, err
	}
	if len(s.Entries) == 0 && len(s.Errors) == 0 {
		return nil, ErrNothingThere
	}
	return s, s.Follow(ctx)
}

// atOrigin explains a place that only a //line directive in its folder can name.
func atOrigin(ctx context.Context, r survey.Request, q Query) (*Survey, error) {
	r.Config.Patterns = []string{filepath.Dir(q.Place.File)}
	s, err := collect(ctx, r, q.Unfold, func(pkg *driver.Package, t *trail.Tracer) (entries []*Entry) {
		for _, syntax := range pkg.Files {
			if l := (line{pkg, syntax, q.Place, true}); l.start().IsValid() {
				entries = append(entries, l.explain(t)...)
			}
		}
		return entries
	})
	if err != nil {
		return nil, err
	}
	if len(s.Entries) == 0 {
		return nil, errors.New("that is not a Go file, and no //line directive in its folder gives it anything to explain")
	}
	return s, s.Follow(ctx)
}

func openSource(place finding.Position) (fs.FileInfo, error) {
	info, err := os.Stat(place.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("that is not a Go file")
	}
	content, err := os.ReadFile(place.File)
	if err != nil {
		return nil, err
	}
	if lines := 1 + bytes.Count(bytes.TrimSuffix(content, []byte("\n")), []byte("\n")); place.Line > lines {
		return nil, fmt.Errorf("the file ends at line %d", lines)
	}
	return info, nil
}

// isAlone reports whether the driver found no package for the file.
func isAlone(result *driver.Result) bool { return result.Dirs["command-line-arguments"] != "" }

// checkIncluded fails for a file that the build leaves out of its package. The
// driver loads such a file by itself, which is right only for a script.
func checkIncluded(file, tags string, result *driver.Result) error {
	if !isAlone(result) {
		return nil
	}
	context := build.Default
	context.GOOS, context.GOARCH = result.Target.GOOS, result.Target.GOARCH
	for _, script := range []string{"", "ignore"} {
		context.BuildTags = append(strings.Split(tags, ","), script)
		if match, err := context.MatchFile(filepath.Split(file)); match || err != nil {
			return nil // the driver has reported what cannot be read
		}
	}
	return fmt.Errorf("build constraints exclude the file on %s/%s; choose a build that has it with -tags, GOOS or GOARCH", context.GOOS, context.GOARCH)
}
