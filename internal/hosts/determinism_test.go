//go:build slow

package hosts

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each run has a checkout of its own, and no cache.
func TestOutputIsDeterministic(t *testing.T) {
	for _, args := range [][]string{{"-format=json", "-heapescape.all", "./...", "net/http"}, {"-format=sarif"}} {
		var first string
		for i, procs := range []string{"1", "2", "8"} {
			sh := inCopy(t, go126, "../../testdata/src/escape").with("GOMAXPROCS="+procs, "GOVET_ESCAPE_CACHE=off")
			out, _ := sh.exits(1, append([]string{tool(t, go126)}, args...)...)
			if i == 0 {
				first = out
			}
			sh.wantSame(strings.Split(out, "\n"), strings.Split(first, "\n"))
			if out != first {
				t.Errorf("%s differs with GOMAXPROCS=%s", args, procs)
			}
		}
	}
}

// vetted runs go vet, and returns its findings and the facts of each package
// that did not come from the cache.
func (sh shell) vetted(r release, flags ...string) (findings []string, facts map[string]string) {
	stdout, stderr := sh.exits(0, slices.Concat([]string{"go", "vet", "-work", "-json", "-vettool=" + tool(sh.T, r)}, flags, []string{"./..."})...)
	work := regexp.MustCompile(`WORK=(.*)`).FindStringSubmatch(stderr)[1]
	defer os.RemoveAll(work)
	configs, err := filepath.Glob(filepath.Join(work, "*", "vet.cfg"))
	sh.must(err)
	facts = map[string]string{}
	anywhere := shell{T: sh.T}
	for _, name := range configs {
		var config struct{ ImportPath, VetxOutput string }
		sh.must(json.Unmarshal([]byte(anywhere.read(name)), &config))
		// Unitchecker writes a magic word and two lengths, then the types, which
		// have positions, then the facts.
		vetx := anywhere.read(config.VetxOutput)
		facts[config.ImportPath] = vetx[12+binary.LittleEndian.Uint32([]byte(vetx[4:8])):]
	}
	return sh.vetFindings(stdout), facts
}

func TestFactsAreDeterministic(t *testing.T) {
	var first map[string]string
	for i, procs := range []string{"1", "2", "8"} {
		sh := inShop(t, go126).with("GOMAXPROCS=" + procs)
		// Another spelling of an empty list makes vet analyse the library again.
		_, facts := sh.vetted(go126, "-heapescape.disable="+strings.Repeat(",", i+1))
		if i == 0 {
			first = facts
		}
		if facts["fmt"] == "" || facts["example.com/shop/store"] == "" || len(facts) != len(first) {
			t.Fatalf("facts are missing: there are those of %d packages", len(facts))
		}
		for path := range facts {
			if facts[path] != first[path] {
				t.Errorf("the facts of %s differ with GOMAXPROCS=%s", path, procs)
			}
		}
	}
}

func TestCheckoutsShareVetResults(t *testing.T) {
	program := filepath.Join(t.TempDir(), "cacheprog")
	newShell(t, go126, "testdata/cacheprog").run("go", "build", "-o", program, ".")
	for _, r := range []release{go126, go127} {
		shared := "GOCACHEPROG=" + program + " " + t.TempDir()
		checkout := func() shell {
			sh := inShop(t, r).with(shared, "GOCACHE="+t.TempDir())
			// Importing little keeps the empty cache from costing a build of the library.
			sh.write("app/app.go", "package app\n\nimport \"example.com/shop/store\"\n\nfunc Keep(kept int) { store.Keep(&kept) }\n")
			sh.write("app/contracts.go", "package app\n")
			return sh
		}
		one, two := checkout(), checkout()
		want, analysed := one.vetted(r, "-trimpath")
		if len(want) != 2 || len(analysed) != 3 {
			t.Fatalf("%s: the first checkout analysed %d packages and found %q", r, len(analysed), want)
		}
		got, analysed := two.vetted(r, "-trimpath")
		if len(analysed) > 0 {
			t.Errorf("%s: the second checkout analysed %d packages", r, len(analysed))
		}
		// The go command replays the output as it was, with the first checkout's paths.
		for i := range got {
			got[i] = strings.TrimPrefix(got[i], one.dir+"/")
		}
		two.wantSame(got, want)

		// Without -trimpath the library is shared, and the paths are the checkout's own.
		one.vetted(r)
		got, analysed = two.vetted(r)
		two.wantSame(got, want)
		if _, ok := analysed["sync/atomic"]; ok {
			t.Errorf("%s: the second checkout analysed the library", r)
		}
	}
}
