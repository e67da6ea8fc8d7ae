// Package since reports only the findings that an earlier commit does not have.
//
// It analyses both versions and compares their findings, not their lines, so it
// sees an edit's effect on code that the edit did not touch. Another version is
// an overlay on the work tree: nothing is checked out, stashed or written, and
// the packages that the versions share are analysed once, through the cache.
package since

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/git"
	"example.com/govet-escape/internal/identity"
)

// A Runner is [driver.Run], or a wrapper of it.
type Runner func(context.Context, driver.Config) (*driver.Result, error)

// Check is run on the work tree, less the findings that revision has too.
func Check(ctx context.Context, run Runner, config driver.Config, revision string) (*driver.Result, error) {
	dir, err := realDir(config.Dir)
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	commit, err := commitOf(ctx, repo, revision)
	if err != nil {
		return nil, err
	}
	result, err := run(ctx, config)
	if err != nil || len(result.Findings) == 0 {
		return result, err
	}
	untracked, err := repo.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	old, err := takeSnapshot(ctx, repo, commit, untracked)
	if err != nil {
		return nil, err
	}

	same := config
	same.Dir, same.Overlay, same.Patterns = dir, old, realPatterns(config.Patterns)
	base := newBaseline(revision, old)
	if err := base.analyse(ctx, run, same); err != nil {
		return nil, err
	}
	if len(base.added(result, config.Overlay)) > 0 {
		// The code may have moved here from a package that the patterns do not name.
		if err := base.analyse(ctx, run, old.changedPackages(config, repo.Root)...); err != nil {
			return nil, err
		}
	}
	base.subtract(result, config.Overlay)
	return result, nil
}

func commitOf(ctx context.Context, repo *git.Repo, revision string) (git.State, error) {
	commit, err := repo.Commit(ctx, revision)
	if errors.Is(err, git.ErrUnknown) {
		err = fmt.Errorf("%w in this repository; a shallow clone may need git fetch", err)
	}
	return commit, err
}

// realDir resolves links as git does, so that both name a file in the same way.
func realDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func realPatterns(patterns []string) []string {
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		path, _ := strings.CutSuffix(pattern, string(filepath.Separator)+"...")
		if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
			patterns[i] = resolved + pattern[len(path):]
		}
	}
	return patterns
}

// changedPackages returns the runs that cover the Go files which s has and the
// work tree has changed.
func (s snapshot) changedPackages(config driver.Config, top string) []driver.Config {
	byModule := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name] == nil || filepath.Ext(name) != ".go" || hiddenFromGo(top, name) {
			continue
		}
		if root := s.moduleOf(name); root != "" && !slices.Contains(byModule[root], filepath.Dir(name)) {
			byModule[root] = append(byModule[root], filepath.Dir(name))
		}
	}
	var jobs []driver.Config
	for _, root := range slices.Sorted(maps.Keys(byModule)) {
		jobs = append(jobs, s.job(config, root, byModule[root]...))
	}
	return jobs
}

// A baseline is what is known of an earlier version.
type baseline struct {
	name     string
	files    snapshot
	result   driver.Result
	failures []string // of whole runs
}

func newBaseline(name string, files snapshot) *baseline { return &baseline{name: name, files: files} }

// analyse fails only if ctx ends. An earlier version need not build, nor have
// the packages at all; what it cannot show counts as new.
func (b *baseline) analyse(ctx context.Context, run Runner, jobs ...driver.Config) error {
	for _, job := range jobs {
		if result, err := run(ctx, job); err != nil {
			b.failures = append(b.failures, err.Error())
		} else {
			merge(&b.result, result)
		}
	}
	return ctx.Err()
}

func merge(into, result *driver.Result) {
	into.Findings = finding.Sort(append(into.Findings, result.Findings...))
	into.Errors = appendNew(into.Errors, result.Errors)
	into.Skipped = appendNew(into.Skipped, result.Skipped)
	into.Notices = appendNew(into.Notices, result.Notices)
}

func appendNew[T comparable](list, more []T) []T {
	for _, element := range more {
		if !slices.Contains(list, element) {
			list = append(list, element)
		}
	}
	return list
}

// added returns the findings of result, which is of the version now, that b lacks.
func (b *baseline) added(result *driver.Result, now snapshot) []finding.Finding {
	return identity.Added(
		identity.Version{Findings: b.result.Findings, ReadFile: b.files.readFile},
		identity.Version{Findings: result.Findings, ReadFile: now.readFile})
}

// subtract leaves the added findings in result, and says if some may be old.
func (b *baseline) subtract(result *driver.Result, now snapshot) {
	result.Findings = b.added(result, now)
	for _, f := range result.Findings {
		if unchecked(&b.result, f.Package) {
			result.Notices = appendNew(result.Notices, []string{fmt.Sprintf("%s does not build at %s, so its findings count as new", f.Package, b.name)})
		}
	}
	if len(result.Findings) > 0 && len(b.failures) > 0 {
		result.Notices = append(result.Notices, fmt.Sprintf("%s could not be analysed in full, so old findings may count as new: %s", b.name, b.failures[0]))
	}
}

// unchecked reports whether an error kept a package from being analysed.
func unchecked(result *driver.Result, path string) bool {
	return slices.Contains(result.Skipped, path) || slices.ContainsFunc(result.Errors, func(e driver.Error) bool { return e.Package == path })
}
