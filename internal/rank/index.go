package rank

import (
	"cmp"
	"slices"

	"example.com/govet-escape/internal/inspect"
)

// An index finds the sites that can allocate by the lines of their frames.
type index struct {
	entries []*inspect.Entry
	byLine  map[line][]int
	chains  map[int][]line
}

func newIndex(s *source, entries []*inspect.Entry) index {
	x := index{entries, map[line][]int{}, map[int][]line{}}
	for number, e := range entries {
		for _, frame := range e.Frames {
			x.chains[number] = append(x.chains[number], s.line(cmp.Or(frame.Package, e.Package), frame.File, frame.Line))
		}
		for i, l := range x.chains[number] {
			if slices.Index(x.chains[number], l) == i {
				x.byLine[l] = append(x.byLine[l], number)
			}
		}
	}
	return x
}

// find returns the sites that may have made objects of a size at a chain of
// inlined lines, of which the one at own is the first in a root.
func (x index) find(chain []line, own int, size int64) []int {
	// If the chain goes on into code that was not surveyed, such as a benchmark,
	// the site of the function that was inlined there stands for its copy.
	for length := len(chain); length > own; length-- {
		var exact, fitting, deeper []int
		for _, number := range x.byLine[chain[0]] {
			frames, fits := x.chains[number], x.entries[number].Fits(size)
			switch extra := len(frames) - length; {
			case extra < 0 || !slices.Equal(frames[extra:], chain[:length]):
			case extra == 0 && fits:
				fitting = append(fitting, number)
			case extra == 0:
				exact = append(exact, number)
			case fits:
				// The compiler charges some allocations, such as that of a slice
				// literal, to the statement that an inlined call is in.
				deeper = append(deeper, number)
			}
		}
		for _, numbers := range [][]int{fitting, deeper, exact} {
			if len(numbers) > 0 {
				return numbers
			}
		}
	}
	return nil
}
