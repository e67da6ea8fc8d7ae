package inspect

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/trail"
)

// On real code, every cause ends in a blame, at a line that exists.
func TestEveryCauseIsFollowedToItsEnd(t *testing.T) {
	config := driver.Config{Patterns: []string{"text/template/parse", "container/list", "slices", "flag"}, CacheDir: t.TempDir()}
	s, err := All(t.Context(), survey.Request{Run: driver.Run, Config: config})
	if err != nil || len(s.Errors) > 0 {
		t.Fatal(err, s)
	}
	s.Library.Unfolded = func(string) bool { return true }
	if err := s.Follow(t.Context()); err != nil {
		t.Fatal(err)
	}
	temporary := regexp.MustCompile(`~[rp]\d|autotmp|\B\.dict|go\.shape`)
	lines, seen := map[string]int{}, map[*trail.Leak]bool{nil: true}
	var check func(e *Entry, causes []*trail.Cause)
	check = func(e *Entry, causes []*trail.Cause) {
		for _, cause := range causes {
			for _, step := range s.Locate(cause.Steps) {
				if lines[step.Pos.File] == 0 {
					content, _ := os.ReadFile(step.Pos.File)
					lines[step.Pos.File] = strings.Count(string(content), "\n")
				}
				if step.Pos.Line < 1 || step.Pos.Line > lines[step.Pos.File] || step.Message == "" || temporary.MatchString(step.Message) {
					t.Errorf("%v has the step %v", e.Pos, step)
				}
			}
			if !seen[cause.Callee] {
				if seen[cause.Callee] = true; len(cause.Callee.Causes) == 0 {
					t.Errorf("%v is not followed beyond %v", e.Pos, cause.Last())
				}
				check(e, cause.Callee.Causes)
			}
		}
	}
	for _, e := range s.Entries {
		if check(e, e.Grounds()); e.Kind == Heap && len(e.Grounds()) == 0 {
			t.Errorf("%v has no cause", e.Pos)
		}
	}
	if len(s.Entries) < 300 || len(seen) < 100 {
		t.Errorf("only %d entries and %d callees", len(s.Entries), len(seen))
	}
}

var kept []byte

// The allocator is the judge of size classes.
func TestFits(t *testing.T) {
	for size := int64(1); size < 1<<17; size += 1 + size/40 {
		kept = slices.Grow([]byte(nil), int(size))
		if e := (Entry{size: size}); !e.Fits(int64(cap(kept))) || e.Fits(size-1) && size > 1 || e.Fits(2*size+32) {
			t.Errorf("%d B, which is rounded to %d", size, cap(kept))
		}
	}
}
