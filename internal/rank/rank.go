// Package rank attributes the samples of a heap profile to sites.
//
// A sample belongs to the innermost frame of its stack that is in a root
// package. If the allocation is made in that frame, inlined calls included, the
// site is the one with the same lines at every level of inlining. Otherwise the
// sample is charged to the call that the frame makes.
//
// A profile has lines but no columns. Sites that share a line are told apart by
// their size, and those that still fit share one row: nothing is guessed. Every
// sample is in exactly one row, or else is counted as Outside or Changed.
package rank

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/heapprofile"
	"example.com/govet-escape/internal/inspect"
)

// An Amount is some allocations.
type Amount struct{ Objects, Bytes int64 }

func (a *Amount) add(s heapprofile.Sample) { a.Objects, a.Bytes = a.Objects+s.Objects, a.Bytes+s.Bytes }

// A Ranking is a whole profile, by place.
type Ranking struct {
	Rows    []*Row // the most objects first
	Total   Amount
	Outside Amount   // whose stacks never enter the root packages
	Changed Amount   // in files that differ from those that were profiled
	Changes []string // how they differ
}

// A Row is what one site allocates, or one call, or a line's sites together.
type Row struct {
	Amount
	Pos     finding.Position // without a column, unless there is one site
	Package string
	Sites   []*inspect.Entry
	// Without sites, the allocations are in Callee, or else on the line itself.
	Function string
	Callee   string
	Makers   []Maker // the functions under Callee that allocate, the most first

	calleePackage string
}

// A Maker is a function outside the roots, with the objects that it allocates.
type Maker struct {
	Name    string
	Objects int64
}

// Rank attributes samples to a survey's sites. It fails if most of what the
// root packages allocate cannot be found in their source.
func Rank(s *inspect.Survey, samples []heapprofile.Sample) (*Ranking, error) {
	source := newSource(s.Roots, samples)
	r := ranker{source: source, sites: newIndex(source, s.Entries), rows: map[rowKey]*Row{}, changes: map[string]bool{}}
	for _, sample := range samples {
		r.attribute(sample)
	}
	r.Changes = slices.Sorted(maps.Keys(r.changes))
	var unknown int64
	for _, row := range r.Rows {
		slices.SortFunc(row.Makers, func(a, b Maker) int { return cmp.Or(cmp.Compare(b.Objects, a.Objects), cmp.Compare(a.Name, b.Name)) })
	}
	slices.SortFunc(r.Rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(b.Objects, a.Objects), cmp.Compare(b.Bytes, a.Bytes), a.Pos.Compare(b.Pos), cmp.Compare(a.Message(), b.Message()))
	})
	var firstUnknown *Row
	for _, row := range r.Rows {
		if len(row.Sites) == 0 && row.Callee == "" {
			unknown, firstUnknown = unknown+row.Objects, cmp.Or(firstUnknown, row)
		}
	}
	const again = "; record it again, or check out the code that was profiled"
	switch inside := r.Total.Objects - r.Outside.Objects; {
	case inside == 0:
		return nil, errors.New("none of its allocations is made by these packages or under them; it has " + busiest(samples))
	case r.Changed.Objects > 0 && 2*(r.Changed.Objects+unknown) > inside:
		return nil, errors.New(r.Changes[0] + again)
	case 2*unknown > inside:
		return nil, fmt.Errorf("it has %s allocating on line %d, where nothing does%s", firstUnknown.Function, firstUnknown.Pos.Line, again)
	}
	return &r.Ranking, nil
}

// busiest names the packages that are in the most stacks.
func busiest(samples []heapprofile.Sample) string {
	objects := map[string]int64{}
	for _, sample := range samples {
		for _, frame := range sample.Stack {
			if pkg, _ := frame.Symbol.Split(); pkg != "runtime" && pkg != "testing" {
				objects[pkg] += sample.Objects
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(objects), func(a, b string) int { return cmp.Or(cmp.Compare(objects[b], objects[a]), cmp.Compare(a, b)) })
	return cmp.Or(strings.Join(names[:min(len(names), 3)], ", "), "only the runtime")
}

type ranker struct {
	Ranking
	*source
	sites   index
	rows    map[rowKey]*Row
	changes map[string]bool
}

type rowKey struct {
	at     line
	callee string
	sites  string // their numbers in the index
}

func (r *ranker) attribute(sample heapprofile.Sample) {
	r.Total.add(sample)
	lines := make([]line, len(sample.Stack))
	for i, frame := range sample.Stack {
		lines[i] = r.lineOf(frame)
	}
	own := slices.IndexFunc(lines, func(l line) bool { return r.local[l.file] != "" || r.changed[l.file] != "" })
	if own < 0 {
		r.Outside.add(sample)
		return
	}
	if change := r.changed[lines[own].file]; change != "" {
		r.Changed.add(sample)
		r.changes[change] = true
		return
	}
	// The frames that are one function in the binary, as far as they can be trusted.
	physical := 1 + slices.IndexFunc(sample.Stack, func(f heapprofile.Frame) bool { return !f.Inlined })
	if changed := slices.IndexFunc(lines[:physical], func(l line) bool { return r.changed[l.file] != "" }); changed >= 0 {
		physical = changed
	}
	if own < physical {
		if numbers := r.sites.find(lines[:physical], own, sample.Size); len(numbers) > 0 {
			r.siteRow(numbers).add(sample)
			return
		}
	}
	key := rowKey{at: lines[own]}
	if own > 0 {
		key.callee = sample.Stack[own-1].Symbol.Short()
	}
	row := r.row(key, func() *Row {
		_, name := sample.Stack[own].Symbol.Split()
		return &Row{Pos: finding.Position{File: r.local[key.at.file], Line: key.at.number}, Package: key.at.pkg, Function: name, Callee: key.callee}
	})
	if row.add(sample); own > 0 {
		row.calleePackage, _ = sample.Stack[own-1].Symbol.Split()
		row.addMaker(sample.Stack[0].Symbol.Short(), sample.Objects)
	}
}

func (r *ranker) siteRow(numbers []int) *Row {
	return r.row(rowKey{sites: fmt.Sprint(numbers)}, func() *Row {
		first := r.sites.entries[numbers[0]]
		row := &Row{Pos: first.Pos, Package: first.Package, Function: first.Function}
		for _, number := range numbers {
			row.Sites = append(row.Sites, r.sites.entries[number])
		}
		if len(numbers) > 1 {
			row.Pos.Column = 0
		}
		return row
	})
}

func (r *ranker) row(key rowKey, create func() *Row) *Row {
	if r.rows[key] == nil {
		r.rows[key] = create()
		r.Rows = append(r.Rows, r.rows[key])
	}
	return r.rows[key]
}

func (row *Row) addMaker(name string, objects int64) {
	if i := slices.IndexFunc(row.Makers, func(m Maker) bool { return m.Name == name }); i >= 0 {
		row.Makers[i].Objects += objects
	} else {
		row.Makers = append(row.Makers, Maker{name, objects})
	}
}

// Message tells what allocates.
func (row *Row) Message() string {
	switch {
	case len(row.Sites) == 1:
		return row.Sites[0].Message
	case len(row.Sites) > 1:
		return fmt.Sprintf("%d sites share this line, and the profile cannot tell them apart", len(row.Sites))
	case row.Callee == "":
		return "no site is on this line: it is the runtime's own bookkeeping, or the profiled build differs"
	}
	message := "the call of " + row.Callee + " allocates"
	if most := row.Makers[0]; most.Name != row.Callee && most.Objects == row.Objects {
		message += ", in " + most.Name
	} else if most.Name != row.Callee {
		message += fmt.Sprintf(", %d%% of it in %s", 100*most.Objects/row.Objects, most.Name)
	}
	return message
}

// Remedy tells what to do about a row that has no sites.
func (row *Row) Remedy() string {
	if len(row.Sites) > 0 || row.Callee == "" {
		return ""
	}
	return "Call it less often, or add " + row.calleePackage + " to the command line to rank the sites in it."
}
