package report

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode"

	"example.com/govet-escape/internal/finding"
)

// A style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	green  style = "32"
	yellow style = "33"
)

// Text writes a line "file:line:column: message (analyzer/rule)" per finding.
// On a terminal, the source line and the fix, if any, follow it.
func Text(w io.Writer, findings []finding.Finding, options Options) error {
	out := bufio.NewWriter(w)
	source := sourceLines{options: options}
	for _, f := range findings {
		origin := f.Analyzer
		if f.Rule != "" {
			origin += "/" + f.Rule
		}
		text := options.paint(bold, printable(options.Place(f.Pos))+":") + " " + printable(f.Message) + " " + options.paint(faint, "("+origin+")") + "\n"
		if options.Terminal {
			text += source.excerpt(f.Pos)
			if len(f.Fixes) > 0 {
				text += gutter + options.paint(green, "fix: ") + printable(f.Fixes[0].Message) + "\n"
			}
		}
		if _, err := out.WriteString(text); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (o Options) paint(s style, text string) string {
	if !o.Color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// printable spells out control characters, so that text from the user's files
// can neither break the line nor command the terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\t' {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
