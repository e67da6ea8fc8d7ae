package rank

import (
	"strings"
	"testing"

	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/heapprofile"
	"example.com/govet-escape/internal/inspect"
)

// Real profiles are ranked in the command's tests. These are the layouts that
// would take too long to build.

// surveyed has two commands and a library, each with a site on line 5 of F.
func surveyed() *inspect.Survey {
	s := new(inspect.Survey)
	for _, root := range []struct{ path, name string }{{"m/cmd/a", "main"}, {"m/cmd/b", "main"}, {"m/lib.v2", "lib"}} {
		dir := "/here/" + strings.TrimPrefix(root.path, "m/")
		file := dir + "/f.go"
		s.Roots = append(s.Roots, inspect.Package{
			Path: root.path, Name: root.name, Dir: dir, Files: []string{file},
			Funcs: map[string]inspect.Span{"F": {File: file, First: 3, Last: 9}},
		})
		s.Entries = append(s.Entries, &inspect.Entry{
			Pos: finding.Position{File: file, Line: 5, Column: 2}, Package: root.path, Message: "site of " + root.path,
			Frames: []engine.Position{{File: file, Line: 5}},
		})
	}
	return s
}

func frame(symbol heapprofile.Symbol, file string, line int) heapprofile.Frame {
	return heapprofile.Frame{Symbol: symbol, File: file, Line: line, StartLine: 3}
}

func sample(objects int64, stack ...heapprofile.Frame) heapprofile.Sample {
	return heapprofile.Sample{Stack: stack, Objects: objects, Bytes: 8 * objects}
}

func TestFilesAreFoundWhereverTheyWereBuilt(t *testing.T) {
	inlined := frame("m/lib%2ev2.F", "m/lib.v2/f.go", 5)
	inlined.Inlined = true
	for want, stacks := range map[string][][]heapprofile.Frame{
		"m/cmd/a": {{frame("main.F", "/there/cmd/a/f.go", 5)}},
		"m/cmd/b": {{frame("main.F", "m/cmd/b/f.go", 5)}, {frame("main.F", "C:/src/cmd/b/f.go", 5)}},
		"m/lib.v2": {
			{frame("m/lib%2ev2.F", "/go/pkg/mod/m@v1.2.3/lib.v2/f.go", 5)},
			{frame("m/lib%2ev2.F", "/app/vendor/m/lib.v2/f.go", 5)},
			{inlined, frame("m/lib%2ev2.BenchmarkF", "m/lib.v2/f_test.go", 20)},
			{frame("main.F.F.func1", "m/lib.v2/f.go", 5), frame("m/lib%2ev2.F", "m/lib.v2/f.go", 7)},
		},
	} {
		for _, stack := range stacks {
			r, err := Rank(surveyed(), []heapprofile.Sample{sample(1, stack...)})
			if err != nil {
				t.Errorf("%v: %v", stack, err)
			} else if got := r.Rows[0].Message(); got != "site of "+want {
				t.Errorf("%v: %s", stack, got)
			}
		}
	}
}

func TestEverySampleIsCountedOnce(t *testing.T) {
	moved := frame("main.F", "m/cmd/a/f.go", 5)
	moved.StartLine = 2
	r, err := Rank(surveyed(), []heapprofile.Sample{
		sample(100, frame("m/lib%2ev2.F", "m/lib.v2/f.go", 5), moved),
		sample(20, frame("other.G", "other/f.go", 5)),
		sample(3, moved),
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Rows) != 1 || r.Rows[0].Objects != 100 || r.Outside.Objects != 20 || r.Changed.Objects != 3 || r.Total.Objects != 123 || len(r.Changes) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestMismatches(t *testing.T) {
	moved := frame("main.F", "m/cmd/a/f.go", 5)
	moved.StartLine = 2
	for want, f := range map[string]heapprofile.Frame{
		"the source has it at line 3":       moved,
		"the source has no such function":   frame("m/lib%2ev2.Gone", "m/lib.v2/gone.go", 5),
		"the source has it in f.go":         frame("m/lib%2ev2.F", "m/lib.v2/old.go", 5),
		"spans lines 3 to 9":                frame("m/lib%2ev2.F", "m/lib.v2/f.go", 12),
		"on line 6, where nothing does":     frame("m/lib%2ev2.F", "m/lib.v2/f.go", 6),
		"or under them; it has other/thing": frame("other/thing.F", "other/thing/f.go", 5),
	} {
		if _, err := Rank(surveyed(), []heapprofile.Sample{sample(1, f)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
