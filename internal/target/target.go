// Package target tells which platform and Go release the analysed code is
// built for, which need not be those that built this tool.
//
// Hosts do not agree on a way to say so. The answer comes from the first of:
//
//  1. the go command, if the host has asked it;
//  2. constants of the standard library's internal packages, which every
//     importer passes on in its package fact;
//  3. $GOOS, $GOARCH and $GOVERSION, which go vet sets;
//  4. this program's own build, corrected by the package's word size and
//     language version.
package target

import (
	"fmt"
	"go/version"
	"strconv"
	"strings"
)

// A Target is a platform and a Go release.
type Target struct {
	GOOS    string
	GOARCH  string
	Release int // the minor version: 26 for Go 1.26.8
}

// New returns the target that `go env GOOS GOARCH GOVERSION` describes.
func New(goos, goarch, goversion string) (Target, error) {
	t := Target{goos, goarch, release(goversion)}
	if goos == "" || goarch == "" || t.Release == 0 {
		return Target{}, fmt.Errorf("GOOS=%q, GOARCH=%q and GOVERSION=%q do not describe a Go target", goos, goarch, goversion)
	}
	return t, nil
}

// String returns a text such as linux/amd64/go1.26.
func (t Target) String() string { return fmt.Sprintf("%s/%s/go1.%d", t.GOOS, t.GOARCH, t.Release) }

// release returns the minor version in texts such as "go1.27rc1",
// "go1.26.8 X:jsonv2" and "devel go1.28-abcdef", or 0.
func release(goversion string) int {
	for word := range strings.FieldsSeq(goversion) {
		if minor, ok := strings.CutPrefix(version.Lang(word), "go1."); ok {
			n, _ := strconv.Atoi(minor) // Lang has checked it
			return n
		}
	}
	return 0
}
