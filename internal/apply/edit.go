package apply

import (
	"bytes"
	"cmp"
	"go/format"
	"slices"
	"strings"

	"example.com/govet-escape/internal/finding"
)

// A replacement is an edit within a known file.
type replacement struct {
	start, end int
	text       string
}

func compareRanges(a, b replacement) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
}

// An editSet is sorted, and none of its replacements overlap.
type editSet []replacement

// conflicts reports whether r cannot join s. An identical replacement can, and
// is made once: that is how several fixes add one import. Different insertions
// at one place cannot, since either may have made the other needless.
func (s *editSet) conflicts(r replacement) bool {
	i, found := slices.BinarySearchFunc(*s, r, compareRanges)
	if found {
		return (*s)[i] != r
	}
	return i > 0 && (*s)[i-1].end > r.start || i < len(*s) && (*s)[i].start < r.end
}

func (s *editSet) add(r replacement) {
	if i, found := slices.BinarySearchFunc(*s, r, compareRanges); !found {
		*s = slices.Insert(*s, i, r)
	}
}

// extend adds the next edit of one fix, whose insertions at one place follow
// each other. It fails on an overlap.
func (s *editSet) extend(edit finding.Edit) bool {
	r := replacement{edit.Start, edit.End, edit.NewText}
	if i, found := slices.BinarySearchFunc(*s, r, compareRanges); found && r.start == r.end {
		(*s)[i].text += r.text
		return true
	}
	if s.conflicts(r) {
		return false
	}
	s.add(r)
	return true
}

// rewrite applies edits. New text gets the line ends of its surroundings. A file
// that was formatted stays so; any other changes only where it is edited.
func rewrite(content []byte, edits editSet) []byte {
	var out []byte
	done := 0
	for _, r := range edits {
		out = append(out, content[done:outsideLineEnd(content, r.start)]...)
		out = append(out, withLineEnds(r.text, lineEndAt(content, r.start))...)
		done = outsideLineEnd(content, r.end)
	}
	out = append(out, content[done:]...)
	if bytes.Equal(formatted(content), content) {
		return formatted(out)
	}
	return out
}

// outsideLineEnd moves an offset from the middle of a CRLF to before it.
func outsideLineEnd(content []byte, offset int) int {
	if offset > 0 && bytes.HasPrefix(content[offset-1:], []byte("\r\n")) {
		return offset - 1
	}
	return offset
}

// lineEndAt returns the end of the line that holds offset, or else of the last
// line that has one.
func lineEndAt(content []byte, offset int) string {
	end := bytes.LastIndexByte(content, '\n')
	if next := bytes.IndexByte(content[offset:], '\n'); next >= 0 {
		end = offset + next
	}
	if end > 0 && content[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func withLineEnds(text, lineEnd string) string {
	return strings.NewReplacer("\r\n", lineEnd, "\n", lineEnd).Replace(text)
}

const byteOrderMark = "\ufeff"

// formatted is gofmt, but keeps the byte-order mark and the first line's kind of
// line end. Code that does not parse is returned as it is.
func formatted(content []byte) []byte {
	code := bytes.TrimPrefix(content, []byte(byteOrderMark))
	clean, err := format.Source(code)
	if err != nil {
		return content
	}
	mark := content[:len(content)-len(code)]
	return slices.Concat(mark, []byte(withLineEnds(string(clean), lineEndAt(content, 0))))
}
