package driver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"hash"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/govet-escape/internal/finding"
)

// scan digests the files of every package. Contents decide, never times.
func (r *run) scan(nodes []*node) {
	inParallel(len(nodes), func() func(int) {
		h, buffer := sha256.New(), make([]byte, 128<<10)
		return func(i int) {
			n := nodes[i]
			if len(n.errors) > 0 {
				return
			}
			n.inputs = map[string]digest{}
			for _, name := range append(n.paths(n.GoFiles, n.CgoFiles), n.otherFiles()...) {
				h.Reset()
				size, err := r.hashFile(h, name, buffer)
				if err != nil {
					n.fail(finding.Position{}, err.Error())
				}
				n.inputs[name] = digest(h.Sum(buffer[:0]))
				n.size += size
			}
			if !n.root {
				return
			}
			n.unbuilt = map[string]digest{}
			for _, name := range n.paths(n.IgnoredGoFiles, n.IgnoredOtherFiles, n.TestGoFiles, n.XTestGoFiles) {
				h.Reset()
				if _, err := r.hashFile(h, name, buffer); err == nil { // a pass that reads it gets the error
					n.unbuilt[name] = digest(h.Sum(buffer[:0]))
				}
			}
		}
	})
}

func (r *run) hashFile(h hash.Hash, name string, buffer []byte) (size int, err error) {
	if content := r.gocmd.overlay[name]; content != nil {
		return h.Write(content)
	}
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	copied, err := io.CopyBuffer(h, struct{ io.Reader }{file}, buffer) // File.WriteTo would ignore the buffer
	return int(copied), err
}

// inParallel does jobs 0 to count-1 on all processors. Each goroutine calls
// newWorker once, so that it can have buffers of its own.
func inParallel(count int, newWorker func() func(job int)) {
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			work := newWorker()
			for job := int(next.Add(1)) - 1; job < count; job = int(next.Add(1)) - 1 {
				work(job)
			}
		})
	}
	group.Wait()
}

// A syntax is a parsed package.
type syntax struct {
	fset    *token.FileSet
	files   []*ast.File
	sources map[string]source // by file name
	errors  []Error
	// stale is set if a file changed after the scan. The results are then right
	// for what was read, but not for the cache key.
	stale bool
}

// A source is the content of a file, as parsed.
type source struct {
	content []byte
	digest  digest
}

func (r *run) parse(ctx context.Context, n *node) *syntax {
	s := &syntax{fset: token.NewFileSet(), sources: map[string]source{}}
	names, err := r.compiledFiles(ctx, n)
	if err != nil {
		s.errors = []Error{{Package: n.path, Message: err.Error()}}
		return s
	}
	// Each file is parsed in a set of its own, at the place that it will have in
	// the package's, so that positions do not depend on which finishes first.
	sets := make([]*token.FileSet, len(names))
	base := s.fset.Base()
	for i, name := range names {
		content, err := r.gocmd.readFile(name)
		if err != nil {
			s.errors = []Error{{Package: n.path, Message: err.Error()}}
			return s
		}
		s.sources[name] = source{content, sha256.Sum256(content)}
		if scanned, ok := n.inputs[name]; ok && scanned != s.sources[name].digest {
			s.stale = true
		}
		sets[i] = token.NewFileSet()
		sets[i].AddFile("", base, 0)
		base += len(content) + 2
	}
	s.files = make([]*ast.File, len(names))
	errs := make([]error, len(names))
	inParallel(len(names), func() func(int) {
		return func(i int) {
			s.files[i], errs[i] = parser.ParseFile(sets[i], names[i], s.sources[names[i]].content, parser.ParseComments|parser.SkipObjectResolution)
		}
	})
	for i, file := range s.files {
		if list, ok := errors.AsType[scanner.ErrorList](errs[i]); ok {
			// The errors after a file's first mostly follow from it.
			s.errors = append(s.errors, Error{n.path, plain(list[0].Pos), list[0].Msg})
			continue
		}
		s.fset.AddExistingFiles(sets[i].File(file.FileStart))
	}
	return s
}

// compiledFiles returns the Go files that the compiler would get. Those that
// cgo writes are asked for only now, since that runs the C compiler.
func (r *run) compiledFiles(ctx context.Context, n *node) ([]string, error) {
	names := n.paths(n.GoFiles)
	if !n.usesCgo() {
		return names, nil
	}
	// Test files cannot use cgo, so a test variant shares the plain package's output.
	patterns := []string{n.path}
	if n.path == adHocPackage {
		patterns = n.paths(n.GoFiles, n.CgoFiles)
	}
	packages, stderr, err := r.gocmd.list(ctx, []string{"-compiled"}, patterns)
	if err != nil {
		return nil, err
	}
	for _, p := range packages {
		if p.Error != nil {
			stderr = strings.TrimSpace(p.Error.Err)
			break
		}
		generated := slices.DeleteFunc(p.paths(p.CompiledGoFiles), func(name string) bool {
			_, original := n.inputs[name]
			return original
		})
		if len(generated) > 0 {
			return append(names, generated...), nil
		}
	}
	return nil, fmt.Errorf("cgo failed on %s: %s", n.path, stderr)
}

func plain(p token.Position) finding.Position {
	return finding.Position{File: p.Filename, Line: p.Line, Column: p.Column}
}
