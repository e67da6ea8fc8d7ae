package heapprofile

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

func TestSymbols(t *testing.T) {
	for _, test := range []struct {
		symbol    Symbol
		pkg, name string
		declared  bool
	}{
		{"main.main", "main", "main", true},
		{"net/http.(*conn).serve", "net/http", "conn.serve", true},
		{"gopkg.in/yaml%2ev3.Node.Decode", "gopkg.in/yaml.v3", "Node.Decode", true},
		{"a/b.(*List[...]).Push", "a/b", "List.Push", true},
		{"a/b.Map[go.shape.*c/d.T,go.shape.[]int]", "a/b", "Map", true},
		{"a/b.(*List[go.shape.struct { c/d.x int }]).Push", "a/b", "List.Push", true},
		{"a/b.Sum256", "a/b", "Sum256", true},
		{"a/b.Digest.Sum256", "a/b", "Digest.Sum256", true},
		{"a/b.F.func1", "a/b", "F.func1", false},
		{"a/b.F.func1.2", "a/b", "F.func1.2", false},
		{"a/b.F.gowrap2", "a/b", "F.gowrap2", false},
		{"a/b.F-range1", "a/b", "F-range1", false},
		{"a/b.T.M-fm", "a/b", "T.M-fm", false},
		{"a/b.init", "a/b", "init", false},
		{"a/b.init.0", "a/b", "init.0", false},
		{"a/b.map.init.0", "a/b", "map.init.0", false},
	} {
		if pkg, name := test.symbol.Split(); pkg != test.pkg || name != test.name || test.symbol.Declared() != test.declared {
			t.Errorf("%s: got %q, %q, %t", test.symbol, pkg, name, test.symbol.Declared())
		}
	}
}

func TestUnusableCounts(t *testing.T) {
	for objects, want := range map[int64]string{0: "records no allocation", -1: "negative counts"} {
		var data bytes.Buffer
		p := &profile.Profile{
			SampleType: []*profile.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}},
			Sample:     []*profile.Sample{{Value: []int64{objects, 8 * objects}}},
		}
		if err := p.Write(&data); err != nil {
			t.Fatal(err)
		}
		if _, err := parse(data.Bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d objects: got %v, want %q", objects, err, want)
		}
	}
}

// Hosts link the passes in, and should not get the report's dependencies too.
func TestThePassesDoNotReachPprof(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "../../analyzer/...").Output()
	if err != nil || !bytes.Contains(deps, []byte("/passes/heapescape\n")) {
		t.Fatalf("go list: %v\n%s", err, deps)
	}
	for _, unwanted := range []string{"github.com/google/pprof", "html/template"} {
		if bytes.Contains(deps, []byte(unwanted)) {
			t.Errorf("the passes depend on %s", unwanted)
		}
	}
}
