package rule

import (
	"fmt"
	"slices"
	"strings"
)

// A Set is the value of a -disable flag: some of one analyzer's rules.
type Set struct {
	known  []Name
	chosen []Name
}

// NewSet returns a set that holds chosen and accepts only the known names.
func NewSet(known []Name, chosen ...Name) *Set { return &Set{known, chosen} }

// Has reports whether name is in the set.
func (s *Set) Has(name Name) bool { return slices.Contains(s.chosen, name) }

func (s *Set) String() string { return join(s.chosen, ",") }

// Set replaces the contents with a comma-separated list.
func (s *Set) Set(list string) error {
	var chosen []Name
	for field := range strings.SplitSeq(list, ",") {
		name := Name(strings.TrimSpace(field))
		if name == "" {
			continue
		}
		if !slices.Contains(s.known, name) {
			return fmt.Errorf("unknown rule %q; the rules are %s", name, join(s.known, ", "))
		}
		chosen = append(chosen, name)
	}
	s.chosen = chosen
	return nil
}

func join(names []Name, separator string) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, separator)
}
