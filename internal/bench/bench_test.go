//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	staticcheck  = "honnef.co/go/tools/cmd/staticcheck@v0.8.2"
	editedModule = "github.com/valyala/fasthttp"
	editedFile   = "header.go" // its largest
	repeats      = 5
)

// A corpus is a copy of testdata/corpus in which one dependency can be edited.
type corpus struct {
	dir, edited string
	patterns    []string
}

func newCorpus(b *testing.B) corpus {
	c := corpus{dir: b.TempDir(), edited: b.TempDir()}
	must(b, os.CopyFS(c.dir, os.DirFS("testdata/corpus")))
	patterns, err := os.ReadFile(filepath.Join(c.dir, "patterns"))
	must(b, err)
	c.patterns = strings.Fields(string(patterns))
	// This downloads all that any tool needs; go vet also reads the tests.
	goCommand(b, c.dir, append([]string{"list", "-test", "-deps"}, c.patterns...)...)
	must(b, os.CopyFS(c.edited, os.DirFS(goCommand(b, c.dir, "list", "-m", "-f={{.Dir}}", editedModule))))
	goCommand(b, c.dir, "mod", "edit", "-replace="+editedModule+"="+c.edited)
	return c
}

// scenarios returns t's costs with empty caches, after an edit, and with no change.
func (c corpus) scenarios(b *testing.B, t tool) (cold, edit, unchanged cost) {
	caches := b.TempDir()
	time.Sleep(2 * time.Second) // the go command does not index fresher files
	cold = t.measure(b, c.dir, caches, c.patterns...)

	var reruns, edits []cost
	for range repeats {
		reruns = append(reruns, t.measure(b, c.dir, caches, c.patterns...))
	}
	file := filepath.Join(c.edited, editedFile)
	original, err := os.ReadFile(file)
	must(b, err)
	t.measure(b, c.dir, caches, editedModule)
	for i := range repeats {
		must(b, os.WriteFile(file, fmt.Appendf(original, "\nfunc edited() *int { x := %d; return &x }\n", i), 0o666))
		edits = append(edits, t.measure(b, c.dir, caches, editedModule))
	}
	must(b, os.WriteFile(file, original, 0o666))
	must(b, os.RemoveAll(caches))
	return cold, median(edits), median(reruns)
}

func BenchmarkTools(b *testing.B) {
	c, ours, bin := newCorpus(b), buildCommand(b), b.TempDir()
	install := exec.Command("go", "install", staticcheck)
	install.Env = append(environment(install), "GOBIN="+bin)
	if output, err := install.CombinedOutput(); err != nil {
		b.Fatalf("installing staticcheck: %v\n%s", err, output)
	}
	vetFailure := func(status int, output string) bool {
		return statusAboveOne(status, output) || status == 1 && !strings.Contains(output, ".go:") || strings.Contains(output, "\nvet: ")
	}
	tools := []tool{
		{"`go build -gcflags=-m`", []string{"go", "build", "-gcflags=-m"}, anyStatus},
		ours,
		{"`go vet`", []string{"go", "vet"}, vetFailure},
		{"`go vet -vettool=govet-escape`", []string{"go", "vet", "-vettool=" + ours.command[0]}, vetFailure},
		{"`staticcheck -tests=false`", []string{filepath.Join(bin, "staticcheck"), "-tests=false"}, func(status int, output string) bool {
			return statusAboveOne(status, output) || strings.Contains(output, "(compile)")
		}},
	}

	fmt.Printf("\n%s, %s/%s, %d cores\n\n", goCommand(b, c.dir, "env", "GOVERSION"), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Tool | Cold | After an edit | Unchanged | Cold CPU | Cold peak memory |\n|---|--:|--:|--:|--:|--:|")
	var compiler []cost
	for _, t := range tools {
		cold, edit, unchanged := c.scenarios(b, t)
		costs := []cost{cold, edit, unchanged}
		if compiler == nil {
			compiler = costs
		}
		fmt.Printf("| %s |", t.name)
		for i, cost := range costs {
			fmt.Printf(" %.2f s (%.1f×) |", cost.wall.Seconds(), compiler[i].wall.Seconds()/cost.wall.Seconds())
		}
		fmt.Printf(" %.1f s | %d MB |\n", cold.cpu.Seconds(), cold.peakMB)
	}
}

func BenchmarkScale(b *testing.B) {
	c, ours := newCorpus(b), buildCommand(b)
	fmt.Println("\n| Program | Packages | Lines named | Lines in all | Cold | CPU per million lines | Peak memory | Unchanged |\n|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, program := range []struct {
		name     string
		patterns []string
	}{
		{"`net/http`", []string{"net/http"}},
		{"the corpus", c.patterns},
		{"`std`", []string{"std"}},
		{"`std cmd`", []string{"std", "cmd"}},
	} {
		_, named := c.size(b, program.patterns...)
		packages, lines := c.size(b, append([]string{"-deps"}, program.patterns...)...)
		caches := b.TempDir()
		cold := ours.measure(b, c.dir, caches, program.patterns...)
		unchanged := ours.measure(b, c.dir, caches, program.patterns...)
		fmt.Printf("| %s | %d | %d k | %d k | %.2f s | %.1f s | %d MB | %.2f s |\n", program.name, packages, named/1000, lines/1000,
			cold.wall.Seconds(), cold.cpu.Seconds()/float64(lines)*1e6, cold.peakMB, unchanged.wall.Seconds())
	}
}

// size counts what go list finds for args.
func (c corpus) size(b *testing.B, args ...string) (packages, lines int) {
	list := goCommand(b, c.dir, append([]string{"list", "-pgo=off", "-f={{.Dir}}{{range .GoFiles}}\t{{.}}{{end}}"}, args...)...)
	for row := range strings.SplitSeq(list, "\n") {
		packages++
		fields := strings.Split(row, "\t")
		for _, name := range fields[1:] {
			content, err := os.ReadFile(filepath.Join(fields[0], name))
			must(b, err)
			lines += bytes.Count(content, []byte("\n"))
		}
	}
	return packages, lines
}
