package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
	"example.com/govet-escape/internal/checked"
)

// Analyzer exports the package's fact. Its result serves [For].
var Analyzer = &analysis.Analyzer{
	Name:       "yieldloopfacts",
	Doc:        "summarise the functions that a busy loop in another package can pass through",
	FactTypes:  []analysis.Fact{new(fact)},
	ResultType: reflect.TypeFor[*result](),
	Run:        run,
}

type result struct {
	imports  Imports
	failures []Failure
}

// For returns a new catalog for a pass that requires [Analyzer].
func For(pass *analysis.Pass) *Catalog {
	r := pass.ResultOf[Analyzer].(*result)
	c := New(sourceOf(pass), r.imports)
	c.Failures = slices.Clone(r.failures)
	return c
}

func sourceOf(pass *analysis.Pass) checked.Source {
	return checked.Source{Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo}
}

// A fact holds entries in the order of their keys.
type fact struct{ Entries []Entry }

func (*fact) AFact()           {}
func (f *fact) String() string { return fmt.Sprintf("%d routines", len(f.Entries)) }

// An Entry is one transparent function.
type Entry struct {
	Key     flow.Key
	Traits  Traits
	Callees []flow.Key
	Routine []byte // JSON, decoded only if a loop calls it
}

// Imports holds the entries of each direct import.
type Imports [][]Entry

// from returns the entries whose keys are not less than key.
func from(entries []Entry, key flow.Key) []Entry {
	i, _ := slices.BinarySearchFunc(entries, key, func(e Entry, key flow.Key) int { return cmp.Compare(e.Key, key) })
	return entries[i:]
}

func (imports Imports) find(key flow.Key) *Entry {
	for _, entries := range imports {
		if rest := from(entries, key); len(rest) > 0 && rest[0].Key == key {
			return &rest[0]
		}
	}
	return nil
}

func run(pass *analysis.Pass) (any, error) {
	var imports Imports
	for _, imported := range pass.Pkg.Imports() {
		var f fact
		if pass.ImportPackageFact(imported, &f) {
			imports = append(imports, f.Entries)
		}
	}
	if modelled(pass) {
		return &result{imports: imports}, nil
	}
	c := New(sourceOf(pass), imports)
	if entries := c.Export(); len(entries) > 0 {
		pass.ExportPackageFact(&fact{entries})
	}
	return &result{imports, c.Failures}, nil
}

// modelled reports whether a package is in a part of the standard library of which a
// loop needs to know only what package effect says. Containers and iterators
// are not among them.
func modelled(pass *analysis.Pass) bool {
	root, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	if pass.Module != nil && pass.Module.Path == root {
		return false // a user's module with such a name
	}
	switch root {
	case "archive", "compress", "crypto", "database", "debug", "encoding", "fmt", "go", "hash", "html", "image",
		"internal", "io", "log", "math", "mime", "net", "os", "reflect", "regexp", "runtime", "sync", "syscall",
		"testing", "text", "time", "unicode", "vendor":
		return true
	}
	return false
}

// Export returns the entries that importers may need.
func (c *Catalog) Export() []Entry {
	x := &exporter{c, map[flow.Key]Entry{}, map[*types.TypeName]bool{}}
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.IsExported() {
				c.Protect(decl.Name.Pos(), func() { x.function(decl) })
			}
		}
	}
	scope := c.Pkg.Scope()
	for _, name := range scope.Names() {
		switch object := scope.Lookup(name).(type) {
		case *types.Var:
			if object.Exported() {
				x.foreignMethods(object.Type())
			}
		case *types.TypeName:
			x.foreignMethods(object.Type()) // an alias
			if fields, ok := object.Type().Underlying().(*types.Struct); ok {
				for field := range fields.Fields() {
					if field.Exported() {
						x.foreignMethods(field.Type())
					}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(x.entries), func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
}

type exporter struct {
	*Catalog
	entries map[flow.Key]Entry
	exposed map[*types.TypeName]bool
}

// maxUnknowns keeps out of facts the many functions that are transparent only
// through an early return. One that is made for polling calls little else.
const maxUnknowns = 2

func (x *exporter) function(decl *ast.FuncDecl) {
	fn := x.Info.Defs[decl.Name].(*types.Func)
	for result := range fn.Signature().Results().Variables() {
		x.foreignMethods(result.Type())
	}
	if effect.ByConvention(fn) != effect.Unknown {
		return // the convention says more than a body cut off from its package
	}
	traits := x.Of(fn)
	if traits.Transparent && traits.Unknowns <= maxUnknowns && traits.Size < maxSize &&
		(traits.Polls || traits.Drives || !traits.Acts && !traits.CallsValue && isProbe(fn, decl)) {
		key := flow.KeyOf(fn)
		x.local[key] = fn
		x.add(key)
	}
}

// isProbe reports whether a function that only reads could serve a loop as its
// test or its pause: Len, Has, Front, a delay loop, or one with an empty body.
func isProbe(fn *types.Func, decl *ast.FuncDecl) bool {
	signature := fn.Signature()
	if signature.Results().Len() == 0 {
		return signature.Params().Len() == 0 || slices.ContainsFunc(decl.Body.List, isDelay)
	}
	if signature.Params().Len()+len(decl.Body.List) > 2 || signature.Params().Len() > 0 && !isTest(signature) {
		return false
	}
	if receiver := signature.Recv(); receiver != nil {
		if _, shared := types.Unalias(receiver.Type()).(*types.Pointer); !shared {
			return false
		}
	}
	switch result := signature.Results().At(0).Type().Underlying().(type) {
	case *types.Basic:
		return result.Info()&(types.IsBoolean|types.IsInteger) != 0
	case *types.Chan, *types.Pointer:
		return true
	}
	return false
}

// isTest reports whether a method answers yes or no about a number or a string.
func isTest(signature *types.Signature) bool {
	_, plain := signature.Params().At(0).Type().Underlying().(*types.Basic)
	return plain && signature.Recv() != nil && signature.Results().At(0).Type() == types.Typ[types.Bool]
}

func isDelay(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ForStmt:
		return len(s.Body.List) == 0
	case *ast.RangeStmt:
		return len(s.Body.List) == 0
	}
	return false
}

// foreignMethods passes on the methods of another package's type, which an
// importer can call without importing that package.
func (x *exporter) foreignMethods(t types.Type) {
	named := effect.Named(t)
	if named == nil || named.Pkg() == nil || named.Pkg() == x.Pkg || x.exposed[named] {
		return
	}
	x.exposed[named] = true
	prefix := flow.MethodsOf(named)
	for _, entries := range x.imports {
		for _, entry := range from(entries, prefix) {
			if !strings.HasPrefix(string(entry.Key), string(prefix)) {
				break
			}
			x.add(entry.Key)
		}
	}
}

// add includes a function and its callees, as far as they are transparent.
func (x *exporter) add(key flow.Key) {
	if _, ok := x.entries[key]; ok {
		return
	}
	var entry Entry
	if fn := x.local[key]; fn != nil {
		routine := x.Routine(key)
		if routine == nil {
			return
		}
		encoded, err := json.Marshal(routine)
		if err != nil {
			panic(err)
		}
		entry = Entry{key, x.Of(fn), callees(routine), encoded}
	} else if imported := x.imports.find(key); imported != nil {
		entry = *imported
	} else {
		return
	}
	x.entries[key] = entry
	for _, callee := range entry.Callees {
		x.add(callee)
	}
}

func callees(routine *flow.Routine) []flow.Key {
	var keys []flow.Key
	for i := range routine.Instrs {
		if key := routine.Instrs[i].Callee; key != "" {
			keys = append(keys, key)
		}
	}
	for _, closure := range routine.Closures {
		keys = append(keys, callees(closure)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
