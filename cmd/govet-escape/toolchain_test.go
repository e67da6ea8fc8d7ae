//go:build slow

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The go on PATH is only a launcher here: GOTOOLCHAIN selects each release.
func TestToolchainSwitching(t *testing.T) {
	const older, newer = "go1.26.8", "go1.27.3"
	with := func(toolchain string, args ...string) (output string, code int) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN="+toolchain, "GOVET_ESCAPE_CACHE=off", "CGO_ENABLED=0")
		text, _ := cmd.CombinedOutput()
		return string(text), cmd.ProcessState.ExitCode()
	}
	builtWith := map[string]string{}
	for _, toolchain := range []string{older, newer} {
		builtWith[toolchain] = filepath.Join(t.TempDir(), "govet-escape")
		if output, code := with(toolchain, "go", "build", "-o", builtWith[toolchain], "."); code != 0 {
			t.Fatalf("building with %s: %s", toolchain, output)
		}
	}

	for _, toolchain := range []string{older, newer} {
		if output, code := with(toolchain, builtWith[newer], "net/http"); code != 0 && code != 1 {
			t.Errorf("checking %s: status %d\n%s", toolchain, code, output)
		}
	}
	for _, command := range [][]string{{builtWith[older]}, {"go", "vet", "-vettool=" + builtWith[older]}} {
		output, code := with(newer, append(command, "errors")...)
		if code == 0 || !strings.Contains(output, "GOTOOLCHAIN="+newer+" go install ") {
			t.Errorf("%s: status %d\n%s", command, code, output)
		}
	}
}
