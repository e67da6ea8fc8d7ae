//go:build slow

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/govet-escape/internal/oracle"
)

// stdSlice has the runtime's directives, reflection, generics, iterators,
// table-driven initializers and ordinary application code.
func stdSlice() []string {
	return strings.Fields(`runtime reflect sync syscall time fmt strconv slices maps unique
		encoding/json go/parser go/types log/slog math/big net/netip regexp/... text/template/...`)
}

func TestStdAgreesWithTheCompiler(t *testing.T) {
	for _, arch := range []string{"amd64", "arm64", "386"} {
		t.Run(arch, func(t *testing.T) {
			mustAgree(t, compare(t, oracle.Build{Env: []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=" + arch}}, stdSlice()...))
		})
	}
}

// The toolchain's own tests are read where they are, through links.
func TestToolchainTestsAgreeWithTheCompiler(t *testing.T) {
	goroot, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(goroot)), "test", "escape*.go"))
	if len(files) == 0 {
		t.Skip("this toolchain came without its tests")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module tests\n\ngo 1.26\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var patterns []string
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".go")
		if err := os.Mkdir(filepath.Join(dir, name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(file, filepath.Join(dir, name, "case.go")); err != nil {
			t.Fatal(err)
		}
		// Some import internal packages, or are meant to fail.
		build := exec.CommandContext(t.Context(), "go", "build", "-o", os.DevNull, "./"+name)
		if build.Dir = dir; build.Run() == nil {
			patterns = append(patterns, "./"+name)
		}
	}
	for _, noInline := range []bool{false, true} {
		mustAgree(t, compare(t, oracle.Build{Dir: dir, NoInline: noInline}, patterns...))
	}
}

// The engine must be built with a release at least as new as the one that it
// predicts, so the tests run themselves again.
func TestTheNextRelease(t *testing.T) {
	const next = "go1.27.3"
	if runtime.Version() == next {
		t.Skip("this is that run")
	}
	again := exec.CommandContext(t.Context(), "go", "test", "-tags=slow", "-run=Fixtures|Std/amd64|Engine", ".", "../difftest")
	again.Env = append(os.Environ(), "GOTOOLCHAIN="+next)
	if out, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
