package rank

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/govet-escape/internal/heapprofile"
	"example.com/govet-escape/internal/inspect"
)

// A file is named alike in every checkout, and with or without -trimpath.
type file struct{ pkg, base string }

// A line is a line of a file.
type line struct {
	file
	number int
}

// fileOf counts a package's external tests with it, since they share its folder.
func fileOf(pkg, name string) file {
	return file{strings.TrimSuffix(pkg, "_test"), path.Base(filepath.ToSlash(name))}
}

// A source relates a profile's frames to the root packages.
type source struct {
	roots   []inspect.Package
	local   map[file]string   // the absolute names of the roots' files
	folders map[string]string // import paths, by the profile's folder
	located map[string]bool   // the values of folders
	changed map[file]string   // how each differs from what was profiled
}

func newSource(roots []inspect.Package, samples []heapprofile.Sample) *source {
	s := &source{roots: roots, local: map[file]string{}, folders: map[string]string{}, located: map[string]bool{}, changed: map[file]string{}}
	for _, root := range roots {
		for _, name := range root.Files {
			s.local[fileOf(root.Path, name)] = name
		}
	}
	// A closure is named after the function that it was inlined into, which may be
	// in another package. Only a declared function tells whose a folder is.
	seen := map[heapprofile.Frame]bool{}
	for _, sample := range samples {
		for _, frame := range sample.Stack {
			if !seen[frame] && frame.Symbol.Declared() && strings.HasSuffix(frame.File, ".go") {
				seen[frame] = true
				pkg := s.packageOf(frame)
				s.folders[path.Dir(frame.File)] = pkg
				s.check(pkg, frame)
			}
		}
	}
	for _, pkg := range s.folders {
		s.located[pkg] = true
	}
	return s
}

func (s *source) lineOf(frame heapprofile.Frame) line {
	pkg, known := s.folders[path.Dir(frame.File)]
	if frame.Symbol.Declared() {
		pkg = s.packageOf(frame)
	} else if !known {
		pkg = s.ownerOfClosure(frame)
	}
	return s.line(pkg, frame.File, frame.Line)
}

// line drops the path of a package that is no root, as a profile may not tell it.
func (s *source) line(pkg, name string, number int) line {
	f := fileOf(pkg, name)
	if s.local[f] == "" && s.changed[f] == "" {
		f.pkg = ""
	}
	return line{f, number}
}

// ownerOfClosure is for a folder from which only closures were sampled, such as
// an iterator's. It returns "" if that is no root's.
func (s *source) ownerOfClosure(frame heapprofile.Frame) (pkg string) {
	if named := s.packageOf(frame); !s.located[named] {
		return named
	}
	best := 0
	for _, root := range s.roots {
		if score := likeness(frame, root); score > best && s.local[fileOf(root.Path, frame.File)] != "" {
			pkg, best = root.Path, score
		}
	}
	return pkg
}

// likeness counts the elements that a frame's folder and a root's end with.
func likeness(frame heapprofile.Frame, root inspect.Package) int {
	folder := path.Dir(frame.File)
	return max(commonSuffix(folder, root.Path), commonSuffix(folder, filepath.ToSlash(root.Dir)))
}

// packageOf returns the import path in a frame's symbol. Every command is "main"
// there, so among those with such a file, the one with the likest path is chosen.
func (s *source) packageOf(frame heapprofile.Frame) string {
	pkg, name := frame.Symbol.Split()
	if pkg != "main" {
		return pkg
	}
	best := -1
	for _, root := range s.roots {
		if _, ok := s.local[fileOf(root.Path, frame.File)]; !ok || root.Name != "main" {
			continue
		}
		score := 2 * likeness(frame, root)
		if _, declares := root.Funcs[name]; declares {
			score++
		}
		if score > best {
			pkg, best = root.Path, score
		}
	}
	return pkg
}

// commonSuffix counts the elements that two paths end with.
func commonSuffix(a, b string) (count int) {
	x, y := strings.Split(a, "/"), strings.Split(b, "/")
	for count < min(len(x), len(y)) && x[len(x)-1-count] == y[len(y)-1-count] {
		count++
	}
	return count
}

// check records a file as changed if a declared function is not where a frame
// has it. An edit that moves no line of a sampled function goes unnoticed.
func (s *source) check(pkg string, frame heapprofile.Frame) {
	index := slices.IndexFunc(s.roots, func(root inspect.Package) bool { return root.Path == pkg })
	f := fileOf(pkg, frame.File)
	_, present := s.local[f]
	// Test files are there only on request, and cgo's own never are.
	if index < 0 || s.changed[f] != "" || !present && (strings.HasSuffix(f.base, "_test.go") || strings.HasPrefix(f.base, "_")) {
		return
	}
	_, name := frame.Symbol.Split()
	span, declared := s.roots[index].Funcs[name]
	short := frame.Symbol.Short()
	switch {
	case !declared:
		s.changed[f] = fmt.Sprintf("the profile has %s in %s, and the source has no such function", short, f.base)
	case span == inspect.Span{}:
	case filepath.Base(span.File) != f.base:
		s.changed[f] = fmt.Sprintf("the profile has %s in %s, and the source has it in %s", short, f.base, filepath.Base(span.File))
	case frame.StartLine != 0 && frame.StartLine != span.First:
		s.changed[f] = fmt.Sprintf("the profile has %s at %s:%d, and the source has it at line %d", short, f.base, frame.StartLine, span.First)
	case frame.Line != 0 && (frame.Line < span.First || frame.Line > span.Last):
		s.changed[f] = fmt.Sprintf("the profile has line %d of %s in %s, which in the source spans lines %d to %d", frame.Line, f.base, short, span.First, span.Last)
	}
}
