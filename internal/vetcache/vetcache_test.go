package vetcache

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestRequest(t *testing.T) {
	for command, want := range map[string]string{
		"go vet -vettool=/a/tool ./app":              "vet ./app",
		"go -C /a/b vet --vettool /a/tool -json . x": "vet -json . x",
		"go fix -C=/a -fixtool=tool -diff":           "fix -diff",
		"sh wrapper.sh -V=full":                      "",
		"":                                           "",
	} {
		args, ok := request(strings.Fields(command))
		if ok != (want != "") || ok && strings.Join(args, " ") != want {
			t.Errorf("request(%q) = %q, %t; want %q", command, args, ok, want)
		}
	}
}

func TestPlaceIgnoresTheCheckout(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "go.mod"), []byte("module example.com/m\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := place(filepath.Join(root, "lib")); got != "example.com/m/lib" {
		t.Errorf("place = %q", got)
	}
}

func TestCommandLine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems lose the bounds of arguments")
	}
	if got := commandLine(os.Getpid()); !slices.Equal(got, os.Args) {
		t.Errorf("commandLine = %q, want %q", got, os.Args)
	}
}

func TestSalt(t *testing.T) {
	for _, fixed := range []string{"go1.27rc1", "go1.27.3 X:jsonv2", "go1.28.0"} {
		if got := salt(fixed); got != "" {
			t.Errorf("salt(%q) = %q, want none", fixed, got)
		}
	}
	// The parent is not go vet.
	if first, second := salt("go1.26.8"), salt("go1.26.8"); first == second {
		t.Errorf("two runs of unknown commands share the salt %q", first)
	}
}
