// Package toolchain compares the Go that builds the user's code with the Go
// that built this program.
//
// The parser and type checker are linked in, so they read the standard library
// of their own release and of older ones, but not of a newer one.
package toolchain

import (
	"fmt"
	"go/version"
	"runtime"
	"runtime/debug"
	"strings"
)

// NewestKnown is the last Go release whose compiler the passes model.
const NewestKnown = "go1.27"

// Check returns an error, with the remedy, if this program cannot read code
// built by goversion, the value of `go env GOVERSION`.
func Check(goversion string) error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	return check(release(goversion), release(runtime.Version()), info)
}

func check(target, own string, info *debug.BuildInfo) error {
	if target == "" || own == "" || version.Compare(version.Lang(target), version.Lang(own)) <= 0 {
		return nil
	}
	install := "go install ./cmd/govet-escape    # in its checkout"
	if info.Main.Sum != "" { // only a downloaded module has a checksum
		install = "go install " + info.Path + "@" + info.Main.Version
	}
	if target != version.Lang(target) { // a development build cannot be selected by name
		install = "GOTOOLCHAIN=" + target + " " + install
	}
	return fmt.Errorf("this code is built with %s, which a govet-escape built with %s cannot read; rebuild it:\n\t%s", target, own, install)
}

// Notice returns what to tell a user whose Go is newer than [NewestKnown], or "".
func Notice(goversion string) string {
	target := release(goversion)
	if version.Compare(version.Lang(target), NewestKnown) <= 0 {
		return ""
	}
	return fmt.Sprintf("%s is newer than any compiler that this govet-escape knows; the code is analysed by the rules of %s", target, NewestKnown)
}

// release returns the version in texts such as "go1.27rc1", "go1.26.8 X:jsonv2"
// and "devel go1.28-abcdef", or "".
func release(goversion string) string {
	for word := range strings.FieldsSeq(goversion) {
		if name, _, _ := strings.Cut(word, "-"); version.IsValid(name) {
			return name
		}
	}
	return ""
}
