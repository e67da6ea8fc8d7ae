package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/govet-escape/internal/finding"
)

// A graph is the roots and all that they import.
type graph struct {
	nodes  []*node // each after its imports
	errors []Error // of patterns
}

// A node is one package. The worker that processes it writes its fields, and
// importers read only its summary, after it is published.
type node struct {
	*listed
	path    string // the import path, without the name of a test variant
	root    bool
	only    []string // if set, the files whose findings are wanted
	imports []*node

	inputs map[string]digest // of each file that the result depends on
	size   int               // of those files, in bytes
	key    digest

	parseOnce sync.Once
	parsed    *syntax

	summary  *summary // nil if the package or a dependency is broken
	findings []finding.Finding
	errors   []Error
	analysed atomic.Bool
}

func (n *node) fail(pos finding.Position, message string) {
	n.errors = append(n.errors, Error{n.path, pos, message})
}

// wanted returns the findings that lie in the files that the user named.
func (n *node) wanted(findings []finding.Finding) []finding.Finding {
	if n.only == nil {
		return findings
	}
	own := n.paths(n.GoFiles, n.CgoFiles)
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		// A //line directive may name any file; such a finding is kept.
		return slices.Contains(own, f.Pos.File) && !slices.Contains(n.only, f.Pos.File)
	})
}

// adHocPackage is go list's name for a package made of files on its command line.
const adHocPackage = "command-line-arguments"

func load(ctx context.Context, gocmd *goCommand, config Config) (*graph, error) {
	var patterns, files []string
	for _, pattern := range config.Patterns {
		if isGoFile(gocmd.abs(pattern), config.Overlay) {
			files = append(files, gocmd.abs(pattern))
		} else {
			patterns = append(patterns, pattern)
		}
	}
	if len(files) == 0 {
		return list(ctx, gocmd, patterns, config.Tests)
	}
	if len(patterns) > 0 {
		return nil, fmt.Errorf("name either Go files or packages, not both: %s is not a Go file", patterns[0])
	}

	for _, file := range files {
		patterns = append(patterns, filepath.Dir(file))
	}
	tests := config.Tests || slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
	if g, err := list(ctx, gocmd, patterns, tests); err == nil && g.restrict(files) {
		return g, nil
	}
	// Files outside any module, or tagged "ignore", are a package of their own.
	return list(ctx, gocmd, files, tests)
}

func isGoFile(name string, overlay map[string][]byte) bool {
	if !strings.HasSuffix(name, ".go") {
		return false
	}
	info, err := os.Stat(name) // an import path may end in .go too
	return overlay[name] != nil || err == nil && !info.IsDir()
}

// restrict limits the findings to files, and reports whether each is in a root.
func (g *graph) restrict(files []string) bool {
	covered := map[string]bool{}
	for _, n := range g.nodes {
		if n.root {
			n.only = files
			for _, name := range n.paths(n.GoFiles, n.CgoFiles) {
				covered[name] = true
			}
		}
	}
	return !slices.ContainsFunc(files, func(file string) bool { return !covered[file] })
}

func list(ctx context.Context, gocmd *goCommand, patterns []string, tests bool) (*graph, error) {
	packages, stderr, err := gocmd.list(ctx, []string{"-deps", "-test=" + strconv.FormatBool(tests)}, patterns)
	if err != nil {
		return nil, err
	}
	g := new(graph)
	for line := range strings.SplitSeq(stderr, "\n") {
		if strings.HasSuffix(line, "matched no packages") {
			g.errors = append(g.errors, Error{Message: "pattern " + strings.TrimPrefix(line, "go: warning: ")})
		}
	}
	b := builder{graph: g, gocmd: gocmd, listed: map[string]*listed{}, visited: map[string]*node{}}
	for _, p := range packages {
		b.listed[p.ImportPath] = p
	}
	for _, p := range packages {
		if b.isRoot(p, tests) {
			b.visit(p).root = true
		}
	}
	if len(packages) == 0 && len(g.errors) == 0 {
		g.errors = append(g.errors, Error{Message: strings.TrimSpace("no packages to check\n" + stderr)})
	}
	return g, nil
}

// A builder links listed packages into a graph.
type builder struct {
	*graph
	gocmd   *goCommand
	listed  map[string]*listed
	visited map[string]*node // nil while a package's imports are being visited
}

func (b *builder) isRoot(p *listed, tests bool) bool {
	switch {
	case p.DepOnly, p.ImportPath == "unsafe":
		return false
	case p.Error != nil:
		return true
	case len(p.GoFiles) == 0 && !p.usesCgo():
		return false // it has only tests
	case !tests:
		return true
	}
	tested, isTestMain := strings.CutSuffix(p.ImportPath, ".test")
	if isTestMain && b.listed[tested] != nil && b.listed[tested].Dir == p.Dir {
		return false
	}
	// The variant with test files has all of the package's code.
	return b.listed[p.ImportPath+" ["+p.ImportPath+".test]"] == nil
}

func (b *builder) visit(p *listed) *node {
	if n, seen := b.visited[p.ImportPath]; seen {
		return n
	}
	b.visited[p.ImportPath] = nil
	n := &node{listed: p, path: withoutVariant(p.ImportPath)}
	if p.Error != nil {
		n.fail(b.position(p.Error.Pos), listError(p))
	} else {
		b.link(n)
	}
	b.visited[p.ImportPath] = n
	b.nodes = append(b.nodes, n)
	return n
}

func (b *builder) link(n *node) {
	ids := n.Imports
	if n.usesCgo() {
		ids = slices.Concat(ids, b.cgoImports(n))
	}
	for _, id := range ids {
		if id == "C" || id == "unsafe" {
			continue
		}
		p := b.listed[id]
		if p == nil {
			continue // the type checker will report the import, with its position
		}
		if imported := b.visit(p); imported == nil {
			n.fail(finding.Position{}, fmt.Sprintf("import cycle not allowed: %s imports %s", n.path, withoutVariant(id)))
		} else if !slices.Contains(n.imports, imported) {
			n.imports = append(n.imports, imported)
		}
	}
}

// cgoImports returns what the code that cgo generates for n imports.
func (b *builder) cgoImports(n *node) []string {
	paths := []string{"runtime/cgo", "syscall"}
	switch {
	case n.path == "runtime/cgo":
		return nil
	case n.Standard && strings.HasPrefix(n.path, "runtime/"):
		paths = paths[:1]
	case len(n.SwigFiles)+len(n.SwigCXXFiles) > 0:
		paths = append(paths, "sync")
	}
	for i, path := range paths {
		if variant := path + strings.TrimPrefix(n.ImportPath, n.path); b.listed[variant] != nil {
			paths[i] = variant
		}
	}
	return paths
}

func withoutVariant(id string) string {
	path, _, _ := strings.Cut(id, " [")
	return path
}

func listError(p *listed) string {
	message := strings.TrimSpace(p.Error.Err)
	if strings.HasPrefix(message, "import cycle") {
		return message + ": " + strings.Join(p.Error.ImportStack, " imports ")
	}
	return message
}

var positionSyntax = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// position reads go list's "file:line:column".
func (b *builder) position(text string) finding.Position {
	parts := positionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return finding.Position{}
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3]) // 0 if absent
	return finding.Position{File: b.gocmd.abs(parts[1]), Line: line, Column: column}
}
