package rule

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// helpFiles holds one archive per rule: the summary line and the explanation,
// then the sections "remedy", "before.go" and "after.go".
//
//go:embed help/*.txtar
var helpFiles embed.FS

// A Doc is the manual of one rule. Its texts are plain, wrapped for a terminal.
type Doc struct {
	Name        Name
	Summary     string // one line, with no final stop
	Explanation string
	Remedy      string
	// Before is a complete Go file that breaks the rule, and After is that file
	// with the remedy applied. Both are empty for Internal, which no code breaks.
	Before, After string
}

// All lists every rule, in the order of the manual.
func All() []Name { return slices.Concat(Escapes(), Contracts(), Loops(), []Name{Internal}) }

// Help returns the manual of a rule, and whether the rule exists.
func Help(name Name) (Doc, bool) {
	text, err := helpFiles.ReadFile("help/" + string(name) + ".txtar")
	if err != nil {
		return Doc{}, false
	}
	archive := txtar.Parse(text)
	sections := map[string]string{}
	for _, file := range archive.Files {
		sections[file.Name] = string(file.Data)
	}
	summary, explanation, _ := strings.Cut(string(archive.Comment), "\n")
	return Doc{
		Name:        name,
		Summary:     summary,
		Explanation: strings.TrimSpace(explanation),
		Remedy:      strings.TrimSpace(sections["remedy"]),
		Before:      sections["before.go"],
		After:       sections["after.go"],
	}, true
}

// String lays the manual out as a page. Examples are indented by a tab, so the
// page also reads as Markdown.
func (d Doc) String() string {
	page := fmt.Sprintf("%s: %s\n\n%s\n\n%s\n", d.Name, d.Summary, d.Explanation, d.Remedy)
	if d.Before == "" {
		return page
	}
	return page + "\nBefore:\n\n" + indent(d.Before) + "\nAfter:\n\n" + indent(d.After)
}

func indent(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteByte('\t')
		}
		out.WriteString(line)
	}
	return out.String()
}
