package trail

import (
	"context"
	"maps"
	"slices"
	"sync"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/survey"
)

// A Library joins the trees of different packages. A fact tells only where a
// parameter ends up, so the way there takes a survey of the callee's package.
type Library struct {
	// Unfolded tells whether all of a leak's causes in a package are wanted, or
	// only the nearest.
	Unfolded func(pkg string) bool

	mu    sync.Mutex
	read  map[string]bool
	leaks map[key]*Leak
}

// Add records the leaks of a package's declared functions. It is safe for
// concurrent use.
func (lib *Library) Add(t *Tracer) {
	leaks := map[key]*Leak{}
	for _, fn := range t.Own() {
		if fn.Kind != ir.Declared || t.Graph(fn) == nil {
			continue
		}
		for i, param := range fn.Params {
			if !param.Type.HasPointers() || fn.Tags[i].Leaks.To(ir.Heap) < 0 {
				continue
			}
			for further := range maxFurther + 1 {
				leaks[key{fn.Package, fn.Name, i, further}] = t.leak(fn, i, further)
			}
		}
	}
	lib.mu.Lock()
	defer lib.mu.Unlock()
	if lib.leaks == nil {
		lib.leaks, lib.read = map[key]*Leak{}, map[string]bool{}
	}
	maps.Copy(lib.leaks, leaks)
	lib.read[t.Pkg.Path()] = true
}

// Shown returns the causes of a callee's leak that are not folded away.
func (lib *Library) Shown(l *Leak) []*Cause {
	if len(l.Causes) <= 1 || lib.Unfolded(l.Package) {
		return l.Causes
	}
	return []*Cause{l.nearest}
}

// Follow fills in the callees of some causes, and theirs, as far as they are
// shown. It surveys each package that they lead into once. A leak in a package
// that cannot be analysed is told in one step.
func (lib *Library) Follow(ctx context.Context, r survey.Request, causes []*Cause) error {
	r.Config.Tests = false
	seen := map[*Cause]bool{}
	for {
		var waiting []*Cause
		missing := map[string]bool{}
		for ; len(causes) > 0; causes = causes[1:] {
			cause := causes[0]
			if seen[cause] || cause.Callee == nil {
				continue
			}
			if wanted := cause.Callee.wanted; wanted.pkg != "" && !lib.read[wanted.pkg] {
				waiting, missing[wanted.pkg] = append(waiting, cause), true
				continue
			} else if found := lib.leaks[wanted]; found != nil {
				cause.Callee = found
			}
			seen[cause] = true
			causes = append(causes, lib.Shown(cause.Callee)...)
		}
		if len(waiting) == 0 {
			return nil
		}
		r.Config.Patterns = slices.Sorted(maps.Keys(missing))
		_, _, err := survey.Collect(ctx, r, func(_ *driver.Package, a *engine.Analysis) []struct{} {
			lib.Add(NewTracer(a))
			return nil
		})
		if err != nil {
			return err
		}
		maps.Copy(lib.read, missing)
		causes = waiting
	}
}
