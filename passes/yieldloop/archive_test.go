package yieldloop_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"
)

// TestArchives runs the many small packages that are kept in one file for each rule.
func TestArchives(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join(fixtures(t, "loops"), "archives", "*.txtar"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	dir := module(t, nil)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		files, err := txtar.FS(archive)
		must(t, err)
		must(t, os.CopyFS(dir, files))
	}
	analysistest.Run(t, dir, withRules(t), "./...")
}
