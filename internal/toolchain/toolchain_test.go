package toolchain

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	downloaded := &debug.BuildInfo{Path: "example.com/m/cmd/x", Main: debug.Module{Version: "v1.2.3", Sum: "h1:x"}}
	for _, test := range []struct {
		target, own string
		info        *debug.BuildInfo
		remedy      string
	}{
		{"go1.26.8", "go1.26.0", downloaded, ""},
		{"go1.26.8", "go1.27.3", downloaded, ""},
		{"go1.27.3", "go1.27rc1", downloaded, ""},
		{"", "go1.26.8", downloaded, ""},
		{"go1.27.3 X:jsonv2", "go1.26.8", downloaded, "\tGOTOOLCHAIN=go1.27.3 go install example.com/m/cmd/x@v1.2.3"},
		{"go1.27rc1", "go1.26.8", new(debug.BuildInfo), "\tGOTOOLCHAIN=go1.27rc1 go install ./cmd/govet-escape"},
		{"devel go1.28-abcdef Mon", "go1.27.3", downloaded, "\tgo install example.com/m/cmd/x@v1.2.3"},
	} {
		err := check(release(test.target), release(test.own), test.info)
		if (err == nil) != (test.remedy == "") || err != nil && !strings.Contains(err.Error(), test.remedy) {
			t.Errorf("target %q, built with %q: got %v, want %q", test.target, test.own, err, test.remedy)
		}
	}
	if Check(runtime.Version()) != nil || Check("go1.999.0") == nil {
		t.Error("Check does not compare with this program's own Go")
	}
}

func TestNotice(t *testing.T) {
	for goversion, want := range map[string]bool{
		"go1.26.8": false, "go1.27.3": false, "": false, "go1.28rc1": true, "devel go1.28-abcdef": true,
	} {
		if got := Notice(goversion); (got != "") != want {
			t.Errorf("Notice(%q) = %q", goversion, got)
		}
	}
}
