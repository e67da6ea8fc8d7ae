package main

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/toolchain"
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
	// This call is made once per run, and vet shows its stderr if it fails.
	if slices.Contains(os.Args, "-V=full") {
		if err := toolchain.Check(os.Getenv("GOVERSION")); err != nil {
			newConsole(os.Stdout, os.Stderr).warn("%v", err)
			os.Exit(int(statusFailed))
		}
	}
	unitchecker.Main(analyzer.Suite()...)
}
