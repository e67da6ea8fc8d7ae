//go:build slow

package hosts

import (
	"encoding/json"
	"strings"
	"testing"
)

// vetFindings reads the stream of objects that go vet -json prints.
func (sh shell) vetFindings(out string) (found []string) {
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var packages map[string]map[string][]struct{ Posn, Message string }
		sh.must(decoder.Decode(&packages))
		for _, analyzers := range packages {
			for _, diagnostics := range analyzers {
				for _, d := range diagnostics {
					found = append(found, strings.TrimPrefix(d.Posn, sh.dir+"/")+": "+d.Message)
				}
			}
		}
	}
	return found
}

func TestVetAgrees(t *testing.T) {
	for _, r := range []release{go126, go127} {
		eachFixture(t, r, func(sh shell) {
			sh.wantSame(sh.vetFindings(sh.run("go", "vet", "-vettool="+tool(t, r), "-json", "./...")), sh.findings(r))
		})
	}
}

func TestVetAndFix(t *testing.T) {
	for _, r := range []release{go126, go127} {
		t.Run(string(r), func(t *testing.T) {
			sh := inShop(t, r)
			vet := func(args ...string) string {
				_, stderr := sh.exits(1, append([]string{"go", "vet", "-vettool=" + tool(t, r)}, args...)...)
				return stderr
			}
			// Each package is first a dependency and then asked for, or the reverse.
			sh.wantNotIn(vet("./app"), ": price ")
			sh.wantIn(vet("./store"), "store.go:20:2: price ")
			sh.wantNotIn(vet("./app"), ": price ")
			sh.wantNotIn(vet("-heapescape.disable=returned", "./..."), "price ")

			before := sh.read("app/app.go")
			diff, _ := sh.exits(1, "go", "fix", "-fixtool="+tool(t, r), "-diff", "./...")
			sh.wantIn(diff, "+\t\truntime.Gosched()")
			if sh.read("app/app.go") != before {
				t.Error("-diff changed the file")
			}
			sh.run("go", "fix", "-fixtool="+tool(t, r), "./...")
			sh.wantFixed(r)
		})
	}
}

// wantFixed requires that shop builds and its busy loops are gone.
func (sh shell) wantFixed(r release) {
	sh.Helper()
	sh.run("go", "build", "./...")
	out, _ := sh.exits(1, tool(sh.T, r))
	sh.wantNotIn(out, "(yieldloop/")
}
