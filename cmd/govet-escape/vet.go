package main

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/toolchain"
	"example.com/govet-escape/internal/vetcache"
)

// calledByVet recognises the three ways in which go vet and go fix call a tool:
// "-flags", "-V=full" and "[flags] FILE.cfg".
func calledByVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	if last := args[len(args)-1]; strings.HasSuffix(last, ".cfg") {
		info, err := os.Stat(last) // a package's folder may have such a name too
		return err == nil && !info.IsDir()
	}
	return len(args) == 1 && (args[0] == "-flags" || args[0] == "-V=full")
}

// serveVet answers one call of go vet, and exits.
func serveVet() {
	if !slices.Contains(os.Args, "-V=full") {
		unitchecker.Main(analyzer.Suite()...)
	}
	// This call is made once per run, and vet shows its stderr if it fails.
	out := newConsole(os.Stdout, os.Stderr)
	if err := identify(out, os.Getenv("GOVERSION")); err != nil {
		out.warn("%v", err)
		os.Exit(int(statusFailed))
	}
	os.Exit(int(statusClean))
}

func identify(out *console, goversion string) error {
	if err := toolchain.Check(goversion); err != nil {
		return err
	}
	id, err := vetcache.ToolID(goversion)
	if err != nil {
		return err
	}
	return out.print("govet-escape version devel buildID=" + id + "\n")
}
