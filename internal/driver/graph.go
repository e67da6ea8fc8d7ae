package driver

import (
	"fmt"
	"os"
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

// roots returns the import paths of the roots.
func (g *graph) roots() (paths []string) {
	for _, n := range g.nodes {
		if n.root {
			paths = append(paths, n.path)
		}
	}
	return paths
}

// add puts other beside g. They share no nodes, even for the same package.
func (g *graph) add(other *graph) {
	g.nodes, g.errors = append(g.nodes, other.nodes...), append(g.errors, other.errors...)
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
	// unbuilt holds a root's test files and those of other builds, which a fix must suit.
	unbuilt map[string]digest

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

// link returns the nodes for the roots among packages, and for all that they import.
func (g *goCommand) link(packages []*listed, tests bool) []*node {
	b := builder{gocmd: g, listed: map[string]*listed{}, visited: map[string]*node{}}
	for _, p := range packages {
		b.listed[p.ImportPath] = p
	}
	for _, p := range packages {
		if b.isRoot(p, tests) {
			b.visit(p).root = true
		}
	}
	return b.nodes
}

// A builder links listed packages into a graph.
type builder struct {
	nodes   []*node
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
		n.fail(b.position(p.Error.Pos), b.explain(p))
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

// explain returns go list's error for p, with the cause where that leaves it out.
func (b *builder) explain(p *listed) string {
	message := strings.TrimSpace(p.Error.Err)
	switch {
	case !p.DepOnly && len(p.GoFiles) == 0 && goFileName.MatchString(p.ImportPath):
		return p.ImportPath + ": no such file"
	case strings.HasPrefix(message, "import cycle"):
		return message + ": " + strings.Join(p.Error.ImportStack, " imports ")
	case strings.Contains(message, "main module") && b.gocmd.env.GOMOD == os.DevNull:
		return message + ": there is no go.mod in " + b.gocmd.dir + " or above it"
	case strings.Contains(message, "modules listed in go.work"):
		return message + `; the pattern "work" names all packages of the workspace`
	}
	return message
}

// goFileName leaves out import paths such as example.com/client.go.
var goFileName = regexp.MustCompile(`^((\.*|[^./]+)/.*|[^/]*)\.go$`)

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
