package synth_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/oracle"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/synth"
)

// writeShapes writes a module with a package for each shape.
func writeShapes(tb testing.TB, size int, shapes ...synth.Shape) string {
	tb.Helper()
	module := fstest.MapFS{"go.mod": {Data: []byte("module large\n\ngo 1.26\n")}}
	for _, shape := range shapes {
		module[shape.Name+"/large.go"] = &fstest.MapFile{Data: []byte(shape.Source(size))}
	}
	dir := tb.TempDir()
	if err := os.CopyFS(dir, module); err != nil {
		tb.Fatal(err)
	}
	return dir
}

func TestEveryShapeCompilesAndMovesAVariable(t *testing.T) {
	c, err := oracle.Compile(t.Context(), oracle.Build{Dir: writeShapes(t, 4, synth.Shapes()...)}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, shape := range synth.Shapes() {
		if !slices.ContainsFunc(c.Output["large/"+shape.Name], func(l oracle.Line) bool {
			kind, _ := l.Kind()
			return kind == oracle.Moved
		}) {
			t.Errorf("%s: nothing moves", shape.Name)
		}
	}
}

// BenchmarkLarge checks each shape at a quarter of its size and at all of it. If
// the cost is linear, the two have the same ns/unit.
func BenchmarkLarge(b *testing.B) {
	for _, shape := range synth.Shapes() {
		for _, size := range []int{shape.Size / 4, shape.Size} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, size), func(b *testing.B) {
				config := driver.Config{Analyzers: analyzer.Suite(), Dir: writeShapes(b, size, shape), Patterns: []string{"./..."}}
				b.ReportAllocs()
				for b.Loop() {
					result, err := driver.Run(b.Context(), config)
					if err != nil {
						b.Fatal(err)
					}
					if len(result.Errors) > 0 {
						b.Fatal(result.Errors[0])
					}
					for _, f := range result.Findings {
						if rule.Name(f.Rule) == rule.Internal {
							b.Fatal(f.Message)
						}
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/unit")
			})
		}
	}
}
