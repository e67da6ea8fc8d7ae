package busy

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/rule"
)

// An Explanation is the verdict on one loop, whatever is ignored or disabled.
type Explanation struct {
	Pos     token.Pos // the loop's "for", or the label that a goto returns to
	Rule    rule.Name // empty if the loop is not busy
	Summary string    // the finding's message, or that the loop is fine
	// Steps is the cycle of a busy loop, in order. For any other loop it gives
	// the reasons why its paths are not busy. Every step has a position.
	Steps []analysis.RelatedInformation
	Fixes []analysis.SuggestedFix
}

// Explain returns the verdicts on the loops that start on a line, or else on
// the innermost loop around it. It returns nothing if there is no such loop.
func (c *Checker) Explain(file *token.File, line int) (all []Explanation) {
	if line < 1 || line > file.LineCount() {
		return nil
	}
	start, end := file.LineStart(line), token.Pos(file.Base()+file.Size())
	if line < file.LineCount() {
		end = file.LineStart(line+1) - 1
	}
	syntax := c.File(start)
	if syntax == nil {
		return nil
	}
	for _, function := range functions(syntax) {
		if function.Pos() > end || function.End() <= start {
			continue
		}
		failures := len(c.Failures)
		c.Protect(function.Pos(), func() { all = append(all, c.newUnit(function).explain(start, end)...) })
		for _, failure := range c.Failures[failures:] {
			all = append(all, Explanation{Pos: failure.Pos, Rule: rule.Internal, Summary: failed + failure.Cause})
		}
	}
	return all
}

func (u *unit) explain(start, end token.Pos) []Explanation {
	asked := slices.DeleteFunc(slices.Clone(u.loops), func(l *loop) bool { return l.pos < start || l.pos > end })
	for _, l := range slices.Backward(u.loops) {
		if len(asked) == 0 && l.pos < start && start < l.to {
			asked = append(asked, l)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	u.sift()
	suspects := map[*loop]bool{}
	for _, l := range asked {
		suspects[l], l.suspect = l.suspect, true
	}
	u.search()

	var all []Explanation
	for _, l := range asked {
		if len(l.waits) > 0 && suspects[l] {
			all = append(all, explanationOf(u.diagnose(l)))
		} else if d, ok := u.findingAt(l); ok {
			all = append(all, explanationOf(d))
		} else {
			all = append(all, fine(l))
		}
	}
	return all
}

// findingAt returns the finding that a caller's argument causes in a helper's loop.
func (u *unit) findingAt(l *loop) (analysis.Diagnostic, bool) {
	if u.OfTrip(l.parts()...).CallsValue {
		for _, d := range u.Findings() {
			if d.Pos == l.pos {
				return d, true
			}
		}
	}
	return analysis.Diagnostic{}, false
}

func explanationOf(d analysis.Diagnostic) Explanation {
	return Explanation{d.Pos, rule.Name(d.Category), d.Message, d.Related, d.SuggestedFixes}
}

func fine(l *loop) Explanation {
	e := Explanation{Pos: l.pos, Summary: "loop is not a busy wait: no path round it was found that repeats without yielding or making progress"}
	for _, note := range l.notes {
		e.Steps = append(e.Steps, analysis.RelatedInformation{Pos: cmp.Or(note.Pos, l.pos), Message: note.Text})
	}
	if len(e.Steps) == 0 {
		reason := "no path can go round the loop twice in the same way"
		if _, ok := l.node.(*ast.RangeStmt); ok {
			reason = "each trip takes the next element of the range"
		}
		e.Steps = []analysis.RelatedInformation{{Pos: l.pos, Message: reason}}
	}
	slices.SortStableFunc(e.Steps, func(a, b analysis.RelatedInformation) int { return cmp.Compare(a.Pos, b.Pos) })
	return e
}
