//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// editedCheckout returns a git repository of the edited module alone.
func editedCheckout(b *testing.B) string {
	dir := newCorpus(b).edited
	goCommand(b, dir, "list", "-test", "-deps", "./...")
	for _, args := range []string{"init --quiet", "add --all", "-c user.name=bench -c user.email=bench@example.com commit --quiet --no-verify --message=all"} {
		output(b, dir, nil, append([]string{"git"}, strings.Fields(args)...)...)
	}
	time.Sleep(2 * time.Second) // the go command does not index fresher files
	return dir
}

func output(b *testing.B, dir string, env []string, args ...string) string {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(environment(cmd), env...)
	out, err := cmd.Output()
	must(b, err)
	return string(out)
}

func BenchmarkHostsHook(b *testing.B) {
	dir, caches := editedCheckout(b), b.TempDir()
	compiler := tool{"`go build -gcflags=-m`", []string{"go", "build", "-gcflags=-m", "."}, anyStatus}
	hook := tool{"`govet-escape hook`", append(buildCommand(b).command, "hook"), func(status int, output string) bool {
		return status != 1 || strings.Count(output, "\n") != 1 // the new finding alone
	}}
	file := filepath.Join(dir, editedFile)
	original, err := os.ReadFile(file)
	must(b, err)

	var compiled, hooked []cost
	for i := range 1 + repeats {
		// A new exported function changes the summary, so the importers are analysed too.
		must(b, os.WriteFile(file, fmt.Appendf(original, "\nfunc Edited%d() *int { x := 0; return &x }\n", i), 0o666))
		output(b, dir, nil, "git", "add", editedFile)
		compiled, hooked = append(compiled, compiler.measure(b, dir, caches)), append(hooked, hook.measure(b, dir, caches))
	}
	theirs, ours := median(compiled[1:]), median(hooked[1:]) // the first fills the caches
	fmt.Printf("\n| After an edit | Time | CPU |\n|---|--:|--:|\n| %s | %.2f s | %.2f s |\n| %s | %.2f s (%.0f%%) | %.2f s |\n\n",
		compiler.name, theirs.wall.Seconds(), theirs.cpu.Seconds(),
		hook.name, ours.wall.Seconds(), 100*ours.wall.Seconds()/theirs.wall.Seconds(), ours.cpu.Seconds())
}

func BenchmarkHostsGopls(b *testing.B) {
	dir, bin := editedCheckout(b), b.TempDir()
	ours := filepath.Join(bin, "gopls-escape")
	output(b, dir, nil, buildCommand(b).command[0], "gopls", "-o", ours)
	version, _, _ := strings.Cut(strings.Fields(output(b, dir, nil, ours, "version"))[1], "+")
	output(b, dir, []string{"GOBIN=" + bin}, "go", "install", "-trimpath", "golang.org/x/tools/gopls@"+version)
	script, err := filepath.Abs("testdata/latency.lua")
	must(b, err)
	env := []string{"GOPLSCACHE=" + b.TempDir(), "XDG_STATE_HOME=" + b.TempDir()}
	servers := []string{filepath.Join(bin, "gopls"), filepath.Join(editedCheckout(b), editedFile), ours, filepath.Join(dir, editedFile)}

	fmt.Printf("\n| From edit to finding | gopls %s | With both analyzers |\n|---|--:|--:|\n", version)
	for _, row := range []struct{ name, delay string }{{"Default settings", "1s"}, {"`diagnosticsDelay` of 0", "0s"}} {
		nvim := []string{"nvim", "--headless", "--clean", "-n", "-l", script, row.delay, strconv.Itoa(2*repeats - 1)}
		var edits [2][]cost
		for i, field := range strings.Fields(output(b, dir, env, append(nvim, servers...)...)) {
			wall, err := time.ParseDuration(field + "ms")
			must(b, err)
			edits[i%2] = append(edits[i%2], cost{wall: wall})
		}
		plain, linked := median(edits[0]).wall.Seconds(), median(edits[1]).wall.Seconds()
		fmt.Printf("| %s | %.2f s | %.2f s (%+.0f%%) |\n", row.name, plain, linked, 100*(linked/plain-1))
	}
	fmt.Println()
}
