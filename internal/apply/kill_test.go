package apply_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The test runs itself as a child that fixes this folder.
const childFolder = "APPLY_TEST_FOLDER"

func TestAKillLosesNothing(t *testing.T) {
	if dir := os.Getenv(childFolder); dir != "" {
		plan := prepare(t, dir)
		fmt.Println("writing")
		must(t, plan.Write())
		return
	}
	t.Parallel()
	padding := "\n// " + strings.Repeat("x", 20_000) + "\n"
	files := map[string]string{}
	for i := range 50 {
		files[fmt.Sprintf("f%02d.go", i)] = simple + padding
	}
	for stage, reached := range map[string]func(dir string) bool{
		"staging": func(dir string) bool {
			staged, _ := filepath.Glob(filepath.Join(dir, ".*"))
			return len(staged) > 0
		},
		"replacing": func(dir string) bool { return read(t, dir, "f00.go") != simple+padding },
	} {
		dir := module(t, files)
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childFolder+"="+dir)
		stdout, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		lines := bufio.NewScanner(stdout)
		if lines.Scan(); lines.Text() != "writing" {
			t.Fatalf("%s: the child says %q", stage, lines.Text())
		}
		ended := make(chan struct{})
		go func() { lines.Scan(); close(ended) }()
		for waiting := true; waiting && !reached(dir); {
			select {
			case <-ended:
				waiting = false
			default:
			}
		}
		_ = child.Process.Kill() // it may have finished
		<-ended
		_ = child.Wait()

		for name := range files {
			if got := read(t, dir, name); got != simple+padding && got != simpleFixed+padding {
				t.Errorf("%s: %s is neither old nor new", stage, name)
			}
		}
		must(t, prepare(t, dir).Write())
		for name := range files {
			if read(t, dir, name) != simpleFixed+padding {
				t.Errorf("%s: the next run does not fix %s", stage, name)
			}
		}
	}
}
