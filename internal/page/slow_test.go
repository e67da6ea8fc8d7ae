//go:build slow

package page_test

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/govet-escape/internal/heapprofile"
)

var (
	pictured = flag.String("page", "", "take a picture of this report `file`, with an optional #item")
	picture  = flag.String("png", "", "the `file` to save that picture in")
)

func show(t *testing.T, html []byte) (*browser, string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(file, html, 0o666))
	b := startBrowser(t)
	b.open(file)
	return b, file
}

func (b *browser) expectListed(want ...string) {
	b.t.Helper()
	if got := b.text(".item .subject"); got != strings.Join(want, "\n") {
		b.t.Errorf("listed %q, want %q", got, want)
	}
}

func TestBrowsing(t *testing.T) {
	b, file := show(t, write(t, sample(t), "<b>title</b>", nil, "./..."))
	b.expect("#title", "<b>title</b>")
	b.expect("#detail h2", "loop spins")
	b.expect(".here", "for !*done {")

	// The keyboard alone reaches a site, each step of its causes, and the filters.
	b.press("/", "c", "o", "u", "n", "t", "Enter")
	b.expectListed("count (8 B)")
	b.expect("#detail h3", "2 causes")
	b.expect("#detail dd", "It allocates 8 B")
	b.expect(".here mark", "count") // after a letter of two bytes
	b.press("n")
	b.expect(".here", "store.Keep(&count)")
	b.press("n")
	b.expect("#file", "store/store.go")
	b.expect(".step[aria-current]", "stored in the global variable Last")
	b.press("p")
	b.expect("#file", "app/app.go")
	b.choose("search", "")
	b.press("/", "Tab", "ArrowDown", "ArrowDown")
	b.expectListed("busy loop")
	b.choose("package", "")
	b.press("/", "Enter", "j", "j", "k")
	b.expect("[aria-selected]", "count (8 B)")

	// The address names the site.
	b.open(file + b.eval("location.hash"))
	b.expect("#detail h2", "count (8 B)")

	b.click(".step", "sent on a channel")
	b.expect(".here", "c <- &count")
	b.click(".line .tag", "new(int)")
	b.expect("#detail h2", `texts["</script><i>"]`)
	b.expect("#code", `// </script><img src=x onerror="window.injected = 1"><!--<script>`)
	if got := b.eval("[window.injected, document.querySelectorAll('img, i, b').length]"); got != ",0" {
		t.Errorf("the source became markup: %s", got)
	}

	b.choose("rule", "returned")
	b.expectListed("new(int)", "new(int)")
	b.choose("cost", "Allocates nothing")
	b.expectListed()
	b.expect("#detail", "No site passes the filters.")
	b.choose("rule", "")
	b.expectListed("table (32 B)")
	b.checkQuiet()
}

func TestRankedByAProfile(t *testing.T) {
	at := func(symbol heapprofile.Symbol, line int) heapprofile.Frame {
		return heapprofile.Frame{Symbol: symbol, File: "/elsewhere/app/app.go", Line: line}
	}
	b, _ := show(t, write(t, sample(t), "", []heapprofile.Sample{
		{Stack: []heapprofile.Frame{at("m/app.Two", 9)}, Objects: 30, Bytes: 240},
		{Stack: []heapprofile.Frame{at("m/app.Pair", 25)}, Objects: 60, Bytes: 480},
		{Stack: []heapprofile.Frame{{Symbol: "other.Make", File: "/other/make.go", Line: 1}, at("m/app.Two", 10)}, Objects: 10, Bytes: 9000},
	}, "./..."))
	b.choose("cost", "In the profile")
	b.expectListed("new(int) or new(int)", "count (8 B)", "call of other.Make")
	b.expect(".figure", "60.0%\n30.0%\n10.0%")
	b.expect(".measured", "2 sites share this line")
	b.choose("order", "Most bytes")
	b.expect("[aria-selected]", "call of other.Make")
	b.checkQuiet()
}

// A large page builds only what is in view.
func TestLargePackages(t *testing.T) {
	b, _ := show(t, write(t, sample(t), "", nil, "net/http", "go/types", "encoding/json"))
	number := func(expression string) int {
		n, err := strconv.Atoi(b.eval(expression))
		check(t, err)
		return n
	}
	if sites, elements := number("data.sites.length"), number("document.querySelectorAll('*').length"); sites < 5000 || elements > 5000 {
		t.Errorf("%d elements for %d sites", elements, sites)
	}
	b.eval("document.getElementById('list').scrollTo(0, 1e6)")
	b.checkQuiet()
	if got := number("document.querySelectorAll('.item').length"); got <= 100 {
		t.Errorf("the list has %d items after scrolling", got)
	}
	b.choose("search", "go/types/api.go copy fmt.Sprintf")
	b.expect("#detail summary", "in the end stored through a pointer, in p.arg")
	b.press("n", "n") // which opens the fold
	b.expect("#file", "fmt/print.go")
	b.click(".step", "p.arg = arg")
	b.expect("#file", "fmt/print.go (excerpts)")
	b.expect(".here", "p.arg = arg")
	b.checkQuiet()
}

// TestPicture makes docs/report.png, and tells how long a page takes to open:
//
//	go test -tags slow -run Picture ./internal/page -page $PWD/report.html -png $PWD/docs/report.png
func TestPicture(t *testing.T) {
	if *pictured == "" {
		t.Skip("no -page")
	}
	b := startBrowser(t)
	b.call("Performance.enable", params{"timeDomain": "threadTicks"}, nil)
	b.open(*pictured)
	b.checkQuiet()
	var usage struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	b.call("Performance.getMetrics", params{}, &usage)
	for _, metric := range usage.Metrics {
		if metric.Name == "TaskDuration" {
			t.Logf("the page took %.2f s of its thread's time", metric.Value)
		}
	}
	var shot struct{ Data []byte }
	b.call("Page.captureScreenshot", params{}, &shot)
	check(t, os.WriteFile(*picture, shot.Data, 0o666))
}
