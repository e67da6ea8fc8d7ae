//go:build slow

package cost_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/passes/heapescape"
)

// measuredClean lists functions that the standard library's own tests call under
// testing.AllocsPerRun, expecting zero. Those after "|" allocate for other inputs,
// or have a path that allocates and that only their values rule out.
func measuredClean() map[string]string {
	return map[string]string{
		"net/netip": `AddrFrom4 AddrFrom16 IPv6LinkLocalAllNodes IPv6LinkLocalAllRouters IPv6Loopback IPv6Unspecified
			Addr.isZero Addr.BitLen Addr.Zone Addr.Compare Addr.Less Addr.Is4 Addr.Is6 Addr.Is4In6 Addr.Unmap
			Addr.IsGlobalUnicast Addr.IsInterfaceLocalMulticast Addr.IsLinkLocalMulticast Addr.IsLinkLocalUnicast
			Addr.IsLoopback Addr.IsMulticast Addr.IsPrivate Addr.IsUnspecified Addr.As16 Addr.As4 Addr.Next Addr.Prev
			AddrPortFrom PrefixFrom Prefix.Contains Prefix.isZero Prefix.IsSingleIP
			| Prefix.Overlaps Prefix.Masked ParseAddr MustParseAddr Addr.WithZone Addr.Prefix ParseAddrPort MustParseAddrPort ParsePrefix MustParsePrefix`,
		"sort":         "SearchInts SearchFloat64s SearchStrings IntSlice.Search Float64Slice.Search StringSlice.Search",
		"unicode/utf8": "| RuneCount",
		"strings":      "IndexRune",
		"bytes":        "IndexRune",
		"path":         "| Clean",
		"time":         "Now Time.UnixNano Time.UnixMilli Time.UnixMicro",
		"strconv":      "| AppendInt AppendFloat ParseFloat",
		"log/slog": `Int64Value Uint64Value Float64Value BoolValue StringValue DurationValue
			Value.Int64 Value.Uint64 Value.Float64 Value.Bool Value.Duration Value.Time | TimeValue AnyValue Value.Any Value.String`,
		"crypto/md5":    "| Sum",
		"crypto/sha1":   "| Sum",
		"crypto/sha256": "| Sum256 Sum224",
	}
}

func declaredName(fn *ast.FuncDecl) string {
	if fn.Recv == nil {
		return fn.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") + "." + fn.Name.Name
}

func TestContractsOnTheStandardLibrary(t *testing.T) {
	overlay, expected := map[string][]byte{}, map[string]bool{}
	for pkg, list := range measuredClean() {
		passing, _, _ := strings.Cut(list, "|")
		for _, name := range strings.Fields(goCommand(t, "list", "-f={{range .GoFiles}}{{$.Dir}}/{{.}} {{end}}", pkg)) {
			source, err := os.ReadFile(name)
			must(t, err)
			file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
			must(t, err)
			for _, decl := range slices.Backward(file.Decls) {
				if fn, ok := decl.(*ast.FuncDecl); ok && slices.Contains(strings.Fields(list), declaredName(fn)) {
					source = slices.Insert(source, int(fn.Pos()-file.FileStart), []byte("//escape:noalloc\n")...)
					overlay[name], expected[pkg+"."+declaredName(fn)] = source, slices.Contains(strings.Fields(passing), declaredName(fn))
				}
			}
		}
	}
	result, err := driver.Run(t.Context(), driver.Config{
		Analyzers: []*analysis.Analyzer{heapescape.Analyzer}, Patterns: slices.Collect(maps.Keys(measuredClean())), Overlay: overlay,
	})
	if must(t, err); len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	broken := map[string]string{}
	for _, f := range slices.Backward(result.Findings) {
		if slices.Contains(rule.Contracts(), rule.Name(f.Rule)) {
			broken[f.Package+"."+f.Declaration] = f.Message
		}
	}
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		if passes := broken[name] == ""; passes != expected[name] {
			t.Errorf("%s: passes = %v %s", name, passes, broken[name])
		} else if !passes {
			t.Log(broken[name])
		}
	}
	t.Logf("%d of %d pass", len(expected)-len(broken), len(expected))
}
