package report

import (
	"strings"
	"unicode"

	"example.com/govet-escape/internal/finding"
)

const (
	gutter = "    "
	// excerptReach is how many characters are shown on each side of a finding.
	excerptReach = 80
)

// sourceLines holds the lines of the last file quoted; findings come by file.
type sourceLines struct {
	options Options
	file    string
	lines   []string
}

// excerpt returns the line at pos and a caret under its column, or "" if there
// is no such place, as when a //line directive names a missing file.
func (s *sourceLines) excerpt(pos finding.Position) string {
	if pos.File != s.file {
		content, _ := s.options.ReadFile(pos.File)
		s.file, s.lines = pos.File, strings.Split(string(content), "\n")
	}
	if pos.Line < 1 || pos.Line > len(s.lines) || pos.Column < 1 || pos.Column > len(s.lines[pos.Line-1]) {
		return ""
	}
	line := s.lines[pos.Line-1]
	before := shown(strings.TrimLeft(line[:pos.Column-1], "\ufeff \t"))
	after := shown(strings.TrimRightFunc(line[pos.Column-1:], unicode.IsSpace))
	if len(before) > excerptReach {
		before = append([]rune("..."), before[len(before)-excerptReach:]...)
	}
	if len(after) > excerptReach {
		after = append(after[:excerptReach], []rune("...")...)
	}
	return gutter + string(before) + string(after) + "\n" +
		gutter + strings.Repeat(" ", columns(before)) + s.options.paint(yellow, "^") + "\n"
}

func shown(code string) []rune { return []rune(printable(strings.ReplaceAll(code, "\t", " "))) }

// columns returns the width of text on a terminal.
func columns(text []rune) (total int) {
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana):
			total += 2
		case !unicode.Is(unicode.Mn, r):
			total++
		}
	}
	return total
}
