//go:build slow

package hosts

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	modules "golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// The other tests use a command installed from a clone; this one installs it
// as a published module.
func TestInstallFromAProxy(t *testing.T) {
	const version = "v0.1.0"
	proxy := newShell(t, go126, t.TempDir())
	var archive bytes.Buffer
	proxy.must(zip.CreateFromDir(&archive, modules.Version{Path: module, Version: version}, repository(t)))
	proxy.write(module+"/@v/list", version+"\n")
	proxy.write(module+"/@v/"+version+".zip", archive.String())
	proxy.write(module+"/@v/"+version+".info", `{"Version":"`+version+`"}`)
	proxy.write(module+"/@v/"+version+".mod", newShell(t, go126, repository(t)).read("go.mod"))

	sh, bin := inShop(t, go126), t.TempDir()
	want, _ := sh.exits(1, tool(t, go126))
	// The made-up version must stay out of the user's module cache, which can
	// still serve the dependencies and the toolchain.
	goEnv := func(name string) string { return strings.TrimSpace(sh.run("go", "env", name)) }
	goCommand := filepath.Join(goEnv("GOROOT"), "bin", "go")
	sh = sh.with("GOPROXY=file://"+proxy.dir+",file://"+goEnv("GOMODCACHE")+"/cache/download,"+goEnv("GOPROXY"),
		"GOSUMDB=off", "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw", "GOBIN="+bin, "GOTOOLCHAIN=local")

	sh.run(goCommand, "install", command+"@"+version)
	sh.run(goCommand, "get", "-tool", command+"@latest")
	installed := filepath.Join(bin, "govet-escape")
	sh.wantIn(sh.run(installed, "version"), version)
	for _, args := range [][]string{{installed}, {goCommand, "tool", "govet-escape"}} {
		if got, _ := sh.exits(1, args...); got != want {
			t.Errorf("%s printed:\n%swant:\n%s", args, got, want)
		}
	}
	_, stderr := sh.exits(1, goCommand, "vet", "-vettool="+strings.TrimSpace(sh.run(goCommand, "tool", "-n", "govet-escape")), "./store")
	sh.wantIn(stderr, "price ")
}
