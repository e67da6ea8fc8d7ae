package inspect

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/survey"
	"example.com/govet-escape/internal/trail"
	"example.com/govet-escape/passes/yieldloop"
)

// A Survey is some entries, in the order of the source, and the run that gave them.
type Survey struct {
	*driver.Result
	Entries []*Entry
	Library *trail.Library
	Roots   []Package // only from All

	request survey.Request
}

func collect(ctx context.Context, r survey.Request, unfold bool, extract func(*driver.Package, *trail.Tracer) []*Entry) (*Survey, error) {
	// With both passes' facts, dependencies have the cache keys of a plain check.
	r.Config.Analyzers = []*analysis.Analyzer{yieldloop.Analyzer}
	s := &Survey{Library: new(trail.Library), request: r}
	byPackage, result, err := survey.Collect(ctx, r, func(pkg *driver.Package, a *engine.Analysis) []*Entry {
		t := trail.NewTracer(a)
		entries := extract(pkg, t)
		s.Library.Add(t)
		return entries
	})
	if err != nil {
		return nil, err
	}
	s.Result, s.Entries = result, sorted(slices.Concat(slices.Collect(maps.Values(byPackage))...))
	s.Library.Unfolded = func(pkg string) bool {
		_, root := byPackage[pkg]
		return unfold || root || result.Own[pkg]
	}
	return s, nil
}

// Follow takes the entries' causes into other packages.
func (s *Survey) Follow(ctx context.Context) error {
	var causes []*trail.Cause
	for _, e := range s.Entries {
		if e.Causes != nil {
			causes = append(causes, e.Causes.Causes...)
		}
	}
	return s.Library.Follow(ctx, s.request, causes)
}

// Locate gives steps the absolute names of their files.
func (s *Survey) Locate(steps []trail.Step) []finding.Step {
	located := make([]finding.Step, len(steps))
	for i, step := range steps {
		located[i] = finding.Step{Pos: survey.Locate(s.Result, step.Pos), Message: step.Text}
	}
	return located
}
