package inspect

import (
	"fmt"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/report"
	"example.com/govet-escape/internal/trail"
)

// maxShown is how many causes a callee shows, and how many inlined copies are
// listed, unless all are asked for.
const maxShown = 5

// Explanations lays the entries out for a terminal. Every cause of an entry is
// there; below them, what is not unfolded is counted.
func (s *Survey) Explanations(unfold bool) []report.Explanation {
	f := folder{s, unfold, map[*trail.Leak]bool{}}
	var all []report.Explanation
	for _, e := range s.Entries {
		var sections []report.Section
		add := func(title, text string, branches []report.Branch) {
			if text != "" || len(branches) > 0 {
				sections = append(sections, report.Section{Title: title, Text: text, Branches: branches})
			}
		}
		add(e.Heading(), "", f.branches(e.Grounds()))
		copies := f.branches(separate(e.Copies))
		if more := len(copies) - maxShown; more > 1 && !unfold {
			copies = append(copies[:maxShown], remark("and %d more (-all shows them)", more))
		}
		add("Where it is inlined", "", copies)
		add("Cost", e.Price(), nil)
		add("Remedy", e.Remedy, nil)
		all = append(all, report.Explanation{Pos: e.Pos, Message: e.Message, Origin: e.Origin(), Sections: sections})
	}
	return all
}

// Grounds returns the entry's causes, cycle or reasons to stay, in one form.
func (e *Entry) Grounds() []*trail.Cause {
	switch {
	case e.Causes != nil:
		return e.Causes.Causes
	case e.Kind == BusyLoop && len(e.Steps) > 0:
		return []*trail.Cause{{Steps: e.Steps}}
	}
	return separate(e.Steps)
}

func separate(steps []trail.Step) (causes []*trail.Cause) {
	for _, step := range steps {
		causes = append(causes, &trail.Cause{Steps: []trail.Step{step}})
	}
	return causes
}

// Heading returns a title for the entry's grounds.
func (e *Entry) Heading() string {
	switch {
	case e.Kind == BusyLoop:
		return "The cycle"
	case e.Kind == Runtime:
		return "Why it does not escape"
	case e.Causes == nil:
		return "Why"
	case e.Causes.Partial:
		return "Some of its causes (the function is too large to find all)"
	case len(e.Causes.Causes) == 1:
		return "Cause"
	}
	return fmt.Sprintf("%d causes, each enough by itself", len(e.Causes.Causes))
}

// A folder draws each callee's causes once.
type folder struct {
	*Survey
	unfold bool
	drawn  map[*trail.Leak]bool
}

func (f folder) branches(causes []*trail.Cause) (branches []report.Branch) {
	for i, steps := range trail.Tell(causes) {
		branches = append(branches, report.Branch{Steps: f.Locate(steps), Branches: f.callee(causes[i].Callee)})
	}
	return branches
}

func (f folder) callee(leak *trail.Leak) []report.Branch {
	if leak == nil || len(leak.Causes) == 0 {
		return nil
	}
	if f.drawn[leak] {
		return []report.Branch{remark("as above")}
	}
	f.drawn[leak] = true
	shown := f.Library.Shown(leak)
	if !f.unfold {
		shown = shown[:min(len(shown), maxShown)]
	}
	branches := f.branches(shown)
	if more := len(leak.Causes) - len(shown); more > 0 {
		branches = append(branches, remark("and %d more (-all shows them)", more))
	}
	return branches
}

func remark(format string, args ...any) report.Branch {
	return report.Branch{Steps: []finding.Step{{Message: fmt.Sprintf(format, args...)}}}
}
