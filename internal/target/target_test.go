package target

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

func TestRelease(t *testing.T) {
	for text, want := range map[string]int{
		"go1.26.8": 26, "go1.27rc1": 27, "go1.26.8 X:jsonv2": 26, "go1.27.3-X:jsonv2": 27,
		"devel go1.28-abcdef Mon Jan 2": 28, "1.26": 0, "": 0,
	} {
		if got := release(text); got != want {
			t.Errorf("release(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestNewRejectsPartialTargets(t *testing.T) {
	for _, env := range [][3]string{{"", "amd64", "go1.26"}, {"linux", "", "go1.26"}, {"linux", "amd64", "26"}} {
		if _, err := New(env[0], env[1], env[2]); err == nil {
			t.Errorf("New(%q) succeeded", env)
		}
	}
}

// The target is in the loader's environment only, as it is under gopls.
func TestAnalyzer(t *testing.T) {
	goversion, err := exec.Command("go", "env", "GOVERSION").Output()
	if err != nil {
		t.Fatal(err)
	}
	current := release(string(goversion))
	for _, test := range []struct {
		name, source, env string
		want              Target
	}{
		{"indirect import", `import _ "errors"`, "GOOS=wasip1 GOARCH=wasm", Target{"wasip1", "wasm", current}},
		{"no import", "", "GOOS=linux GOARCH=386", Target{"linux", "386", current}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("GOOS", "linux")
			t.Setenv("GOARCH", "amd64")
			dir := t.TempDir()
			for name, text := range map[string]string{"go.mod": "module m\ngo 1.21", "m.go": "package m\n" + test.source} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			env := append(os.Environ(), strings.Fields(test.env)...)
			pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: dir, Env: env}, ".")
			if err != nil {
				t.Fatal(err)
			}
			graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, pkgs, nil)
			if err != nil {
				t.Fatal(err)
			}
			if got := graph.Roots[0].Result; got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
