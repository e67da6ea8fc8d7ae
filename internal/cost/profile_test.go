//go:build slow

package cost_test

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/survey"
)

var (
	profileDir      = flag.String("dir", ".", "a `folder` in the module that provides the packages")
	profilePackages = flag.String("packages", "text/template/parse,go/parser,encoding/xml", "the `packages` to profile")
	profileBench    = flag.String("benchmarks", ".", "the `pattern` of the benchmarks to run")
)

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = *profileDir, t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

var (
	rawSample = regexp.MustCompile(`^ *(\d+) +\d+ +\d+ +\d+: ([\d ]+)$`)
	rawFrame  = regexp.MustCompile(`^ *(?:(\d+): 0x\w+ (?:M=\d+ )?)?(.*) (\S+:\d+):\d+ s=\d+`)
)

// allocationsByLine runs a package's benchmarks and counts the objects that each
// line allocates. Inlined code counts for its outermost call and a loop's body for
// itself, as a site does.
func allocationsByLine(t *testing.T, pkg string) map[string]int {
	scratch := t.TempDir()
	profile := filepath.Join(scratch, "heap")
	goCommand(t, "test", "-run=^$", "-bench="+*profileBench, "-benchtime=20x", "-memprofilerate=1", "-memprofile="+profile, "-o="+scratch, pkg)

	type frame struct{ function, line string }
	frames, stacks, location := map[string]frame{}, map[string]int{}, ""
	for line := range strings.SplitSeq(goCommand(t, "tool", "pprof", "-raw", "-symbolize=none", profile), "\n") {
		if m := rawSample.FindStringSubmatch(line); m != nil {
			objects, _ := strconv.Atoi(m[1]) // it matched \d+
			stacks[m[2]] += objects
		} else if m := rawFrame.FindStringSubmatch(line); m != nil {
			if m[1] != "" {
				location = m[1]
			}
			if !strings.Contains(frames[location].function, "-range") {
				frames[location] = frame{m[2], m[3]}
			}
		}
	}
	counts := map[string]int{}
	for stack, objects := range stacks {
		for location := range strings.FieldsSeq(stack) {
			if f := frames[location]; !strings.HasPrefix(f.function, "runtime.") && !strings.HasPrefix(f.function, "internal/runtime/") {
				counts[f.line] += objects
				break
			}
		}
	}
	return counts
}

func TestHeapProfilesFallOnSites(t *testing.T) {
	for pkg := range strings.SplitSeq(*profilePackages, ",") {
		t.Run(pkg, func(t *testing.T) {
			config := driver.Config{Dir: *profileDir, Patterns: []string{pkg}, Tests: true}
			sites, result, err := survey.Sites(t.Context(), survey.Request{Run: driver.Run, Config: config})
			if must(t, err); len(result.Errors) > 0 {
				t.Fatal(result.Errors)
			}
			predicted := map[string]bool{}
			for _, site := range sites {
				if site.Cost.Class != cost.Free {
					predicted[fmt.Sprintf("%s:%d", filepath.ToSlash(site.Pos.File), site.Pos.Line)] = true
				}
			}
			folder := strings.TrimSpace(goCommand(t, "list", "-f={{.Dir}}", pkg))
			counts := allocationsByLine(t, pkg)
			var objects, lines, missed int
			for _, line := range slices.Sorted(maps.Keys(counts)) {
				if filepath.Dir(line) != folder || strings.Contains(line, "_test.go:") {
					continue
				}
				if objects, lines = objects+counts[line], lines+1; !predicted[line] {
					missed += counts[line]
					t.Logf("no site at %s, which allocates %d objects", line, counts[line])
				}
			}
			if t.Logf("%d objects from %d lines; %d of them on no site", objects, lines, missed); objects == 0 || missed*100 > objects {
				t.Error("under 99% of the allocations are on a site")
			}
		})
	}
}
