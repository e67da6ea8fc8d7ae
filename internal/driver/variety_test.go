package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Every project's folder has a space and a non-ASCII letter in its name.

func TestWindowsFiles(t *testing.T) {
	p := newProject(t, chain)
	for _, name := range []string{"app/app.go", "mid/mid.go", "leaf/leaf.go"} {
		p.write(name, "\ufeff"+strings.ReplaceAll(p.read(name), "\n", "\r\n"))
	}
	edit := p.expect(appFinding, leafFinding).Findings[0].Fixes[0].Edits[0]
	if got := p.read("app/app.go")[edit.Start:edit.End]; got != "CheckApp" {
		t.Errorf("the fix replaces %q", got)
	}
}

func TestUnformattedAndNonASCII(t *testing.T) {
	p := newProject(t, chain, "-- app/größe.go --\npackage app;import 中 \"m/mid\";func CheckÄ( ){中.Mid( );}")
	p.Patterns = []string{"./app"}
	p.expect(appFinding, "app/größe.go:1:37: CheckÄ weighs 11")
}

func TestSymlinks(t *testing.T) {
	p := newProject(t, chain)
	elsewhere := filepath.Join(t.TempDir(), "leaf.txt")
	p.must(os.Rename(p.path("leaf/leaf.go"), elsewhere))
	if err := os.Symlink(elsewhere, p.path("leaf/leaf.go")); err != nil {
		t.Skip(err)
	}
	link := filepath.Join(t.TempDir(), "link")
	p.must(os.Symlink(p.root, link))
	p.root, p.Dir = link, link
	p.expect(appFinding, leafFinding)
	p.replace("leaf/leaf.go", "return 1 ", "return 2 ")
	p.expect("app/app.go:5:6: CheckApp weighs 112", leafFinding)
}

func TestLineDirectives(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule m\n-- a.go --\npackage a\n//line grammar.y:40:1\nfunc CheckA() {}\n//line grammar.y:70\nfunc CheckB() {}")
	p.Patterns = []string{"a.go"}
	edit := p.expect("grammar.y:40:6: CheckA weighs 0", "grammar.y:70:0: CheckB weighs 0").Findings[0].Fixes[0].Edits[0]
	if edit.File != p.path("a.go") || p.read("a.go")[edit.Start:edit.End] != "CheckA" {
		t.Errorf("edit = %+v", edit)
	}
}

func TestCgo(t *testing.T) {
	if enabled, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(enabled)) != "1" {
		t.Skip("cgo is off")
	}
	p := newProject(t, `
-- go.mod --
module m
go 1.26
-- c/c.go --
package c

// #include "c.h"
import "C"

func CheckC() (b C.buffer) { return }
-- c/c.h --
typedef struct { char bytes[24]; } buffer;
-- c/plain.go --
package c

func CheckPlain() {}
`)
	const plain = "c/plain.go:3:6: CheckPlain weighs 0"
	findings := p.expect("c/c.go:6:6: CheckC weighs 0, returns 24 B", plain).Findings
	if len(findings[0].Fixes) != 0 || len(findings[1].Fixes) != 1 {
		t.Errorf("only the plain file can be fixed: %+v", findings)
	}
	p.replace("c/c.h", "24", "48")
	p.write("c/c_test.go", "package c\nfunc CheckTest() {}")
	p.Tests, p.Env = true, append(p.Env, "GOFLAGS=-cover")
	p.expect("c/c.go:6:6: CheckC weighs 0, returns 48 B", "c/c_test.go:2:6: CheckTest weighs 0", plain)

	p.replace("c/c.go", "c.h", "missing.h")
	p.expectErrors("missing.h")
}

func TestAssembly(t *testing.T) {
	p := newProject(t, chain, "-- leaf/asm.go --\npackage leaf\n//go:noescape\nfunc asm(*int)\n-- leaf/asm.s --\n")
	p.expect(appFinding, leafFinding)
}

func TestBuildConstraints(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module m
-- a.go --
package a
func CheckWord() (n int) { return }
-- a_windows.go --
package a
func CheckWindows() {}
-- tagged.go --
//go:build one && two

package a
func CheckTagged() {}
`)
	const word, tagged = "a.go:2:6: CheckWord weighs 0, returns 8 B", "tagged.go:4:6: CheckTagged weighs 0"
	p.Env = append(p.Env, "GOOS=linux", "GOARCH=amd64")
	p.expect(word)
	p.Tags = "one,two"
	p.expect(word, tagged)
	p.Tags, p.Env = "", append(p.Env, "GOFLAGS=-tags=one,two")
	p.expect(word, tagged)
	p.Env = append(p.Env, "GOFLAGS=", "GOOS=windows", "GOARCH=386")
	p.expect("a.go:2:6: CheckWord weighs 0, returns 4 B", "a_windows.go:2:6: CheckWindows weighs 0")
}

func TestOverlayInGOFLAGS(t *testing.T) {
	p := newProject(t, chain)
	p.write("other.txt", strings.Replace(p.read("leaf/leaf.go"), "return 1 ", "return 2 ", 1))
	p.write("overlay.json", `{"Replace": {"leaf/leaf.go": "other.txt"}}`)
	p.Env = append(p.Env, "GOFLAGS=-mod=mod -overlay=overlay.json")
	p.expect("app/app.go:5:6: CheckApp weighs 112", leafFinding)

	p.Overlay = map[string][]byte{p.path("mid/mid.go"): []byte(strings.Replace(p.read("mid/mid.go"), "10", "20", 1))}
	p.expect("app/app.go:5:6: CheckApp weighs 122", leafFinding)
}

const usesLib = "package a\nimport \"example.com/lib\"\nfunc CheckA() { lib.F() }\n"

func TestVendor(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module m
go 1.26
require example.com/lib v1.0.0
-- vendor/modules.txt --
# example.com/lib v1.0.0
## explicit; go 1.26
example.com/lib
-- vendor/example.com/lib/lib.go --
package lib
func F() int { return 5 }
func CheckVendored() {}
-- a.go --
`+usesLib)
	p.expect("a.go:3:6: CheckA weighs 5")
	p.replace("vendor/example.com/lib/lib.go", "5", "6")
	p.expect("a.go:3:6: CheckA weighs 6")
}

func TestWorkspace(t *testing.T) {
	p := newProject(t, `
-- go.work --
go 1.26
use ./a
use ./lib
-- lib/go.mod --
module example.com/lib
-- lib/lib.go --
package lib
func F() int { return 5 }
-- a/go.mod --
module a
-- a/a.go --
`+usesLib)
	p.Patterns = []string{"./a/..."}
	p.expect("a/a.go:3:6: CheckA weighs 5")
	p.Patterns = []string{"work"}
	p.expect("a/a.go:3:6: CheckA weighs 5")
	p.Patterns = []string{"./..."}
	p.expectErrors(`the pattern "work"`)
}

func TestTestPackages(t *testing.T) {
	p := newProject(t, chain, `
-- leaf/in_test.go --
package leaf
func ForTests() int { return 1000 }
func CheckInternal() {}
-- leaf/out_test.go --
package leaf_test
import ("m/leaf"; "m/mid")
func CheckExternal() { var _ leaf.T = mid.New(); leaf.ForTests(); mid.Mid() }
-- only/only_test.go --
package only_test
func CheckOnly() {}
`)
	p.expect(appFinding, leafFinding)
	p.Tests = true
	result := p.expect(appFinding, "leaf/in_test.go:3:6: CheckInternal weighs 0", leafFinding,
		"leaf/out_test.go:3:6: CheckExternal weighs 1011", "only/only_test.go:2:6: CheckOnly weighs 0")
	if result.Packages > 7 {
		t.Errorf("%d packages: the generated test mains and their imports are not needed", result.Packages)
	}
}

func TestOldGoLine(t *testing.T) {
	p := newProject(t, chain)
	p.replace("go.mod", "1.26", "1.12")
	p.expect(appFinding, leafFinding)
	p.write("app/new.go", "package app\nfunc G[T interface{}]() {}")
	p.expectErrors("app/new.go:2:8: type parameter requires go1.18")
}

func TestFileArguments(t *testing.T) {
	p := newProject(t, chain, `
-- app/more.go --
package app
func CheckMore() { CheckApp() }
-- app/more_test.go --
package app
func CheckTest() { CheckApp() }
-- app/gen.go --
//go:build ignore

package main
import "m/mid"
func CheckGen() { mid.Mid() }
`)
	p.Patterns = []string{"app/more.go", p.path("leaf/leaf.go")}
	p.expect("app/more.go:2:6: CheckMore weighs 0", leafFinding)
	p.Patterns = []string{"app/more_test.go"}
	p.expect("app/more_test.go:2:6: CheckTest weighs 0")
	p.Patterns = []string{"app/gen.go"}
	p.expect("app/gen.go:5:6: CheckGen weighs 11")
	p.Patterns = []string{"app/gen.go", "app/more.go", "./leaf"}
	p.expect("app/gen.go:5:6: CheckGen weighs 11", "app/more.go:2:6: CheckMore weighs 0", leafFinding)
}

func TestFileOutsideAnyModule(t *testing.T) {
	p := newProject(t, "-- a.go --\npackage main\nfunc CheckA() { for range 3 {} }")
	p.Patterns = []string{"a.go"}
	p.expect("a.go:2:6: CheckA weighs 3")
}

func TestSubfolder(t *testing.T) {
	p := newProject(t, chain)
	p.Dir = p.path("app")
	p.expect(appFinding)
	p.Patterns = []string{"../...", "m/app"}
	p.expect(appFinding, leafFinding)
}
