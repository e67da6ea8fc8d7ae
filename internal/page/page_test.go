package page_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/heapprofile"
	"example.com/govet-escape/internal/inspect"
	"example.com/govet-escape/internal/page"
	"example.com/govet-escape/internal/rank"
	"example.com/govet-escape/internal/report"
	"example.com/govet-escape/internal/survey"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample writes out the module in testdata, and returns its folder.
func sample(t *testing.T) string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/sample.txtar")
	check(t, err)
	files, err := txtar.FS(archive)
	check(t, err)
	dir := t.TempDir()
	check(t, os.CopyFS(dir, files))
	return dir
}

func write(t *testing.T, dir, title string, samples []heapprofile.Sample, patterns ...string) []byte {
	t.Helper()
	found, err := inspect.All(t.Context(), survey.Request{Run: driver.Run, Config: driver.Config{Dir: dir, Patterns: patterns, CacheDir: t.TempDir()}})
	check(t, err)
	check(t, found.Follow(t.Context()))
	var ranking *rank.Ranking
	if samples != nil {
		ranking, err = rank.Rank(found, samples)
		check(t, err)
	}
	var html bytes.Buffer
	check(t, page.Write(&html, title, found, ranking, report.Options{Dir: dir, ReadFile: os.ReadFile}))
	return html.Bytes()
}

func TestMarkupInTheSourceStaysText(t *testing.T) {
	html := string(write(t, sample(t), "<b>title</b>", nil, "./..."))
	for _, markup := range []string{"<img", "<b>", "<!--", "<i>"} {
		if strings.Contains(html, markup) {
			t.Errorf("the page has %s", markup)
		}
	}
	if got := strings.Count(html, "</script>"); got != 2 {
		t.Errorf("%d scripts end, want the data and the code", got)
	}
	if !strings.Contains(html, "window.injected") {
		t.Error("the source is missing")
	}
}

func TestThePageIsTheSameInEveryCheckout(t *testing.T) {
	if !bytes.Equal(write(t, sample(t), "", nil, "./..."), write(t, sample(t), "", nil, "./...")) {
		t.Error("the pages differ")
	}
}

func TestALineDirectiveBringsInNoOtherFile(t *testing.T) {
	dir, private := sample(t), filepath.Join(t.TempDir(), "private.txt")
	check(t, os.WriteFile(private, []byte("not for the page\n"), 0o666))
	code := "package store\n\n//line " + private + ":1\nfunc Other() *int { return new(int) }\n"
	check(t, os.WriteFile(filepath.Join(dir, "store", "other.go"), []byte(code), 0o666))
	if html := string(write(t, dir, "", nil, "./...")); strings.Contains(html, "not for the page") || !strings.Contains(html, "private.txt") {
		t.Error("the page should name the file, and not quote it")
	}
}
