package since

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/git"
)

// A Commit describes the commit to judge, whose content is the index.
type Commit struct {
	Parent string   // a revision; by default HEAD, and in a merge MERGE_HEAD too
	Files  []string // if any, only their changes choose the modules to check
}

// Staged returns the findings that a commit adds, and a reader of its files.
//
// It checks all of each module that the commit changes, or that is built with
// a changed module's working copy. Only the index is analysed with run.
func Staged(ctx context.Context, run Runner, config driver.Config, commit Commit) (*driver.Result, func(string) ([]byte, error), error) {
	dir, err := realDir(config.Dir)
	if err != nil {
		return nil, nil, err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	c := &staging{repo: repo, config: config}
	if err := c.read(ctx, commit.Parent); err != nil {
		return nil, nil, err
	}
	if err := c.choose(dir, commit.Files); err != nil {
		return nil, nil, err
	}
	result, err := c.judge(ctx, run)
	return result, c.index.readFile, err
}

// A staging is the index and its parents.
type staging struct {
	repo    *git.Repo
	config  driver.Config
	index   snapshot
	parents []*baseline // none for the first commit
	staged  []string    // the changed files that can matter
	chosen  []string    // those of them that the caller named
	goMods  []string
}

func (c *staging) read(ctx context.Context, parent string) error {
	names, commits, err := parentsOf(ctx, c.repo, parent)
	if err != nil {
		return err
	}
	untracked, err := c.repo.Untracked(ctx)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		c.index, err = takeSnapshot(ctx, c.repo, git.Index, untracked)
		return err
	})
	group.Go(func() (err error) {
		c.goMods, err = c.repo.Tracked(ctx, ":(glob)**/go.mod")
		return err
	})
	group.Go(func() (err error) {
		if len(commits) == 0 {
			c.staged, err = c.repo.Tracked(ctx)
		} else {
			c.staged, err = c.repo.Staged(ctx, commits[0])
		}
		c.staged = slices.DeleteFunc(c.staged, func(name string) bool {
			return !isSource(name) && !isModuleFile(name) || hiddenFromGo(c.repo.Root, name)
		})
		return err
	})
	for i, commit := range commits {
		base := newBaseline(names[i], nil)
		c.parents = append(c.parents, base)
		group.Go(func() (err error) {
			base.files, err = takeSnapshot(ctx, c.repo, commit, untracked)
			return err
		})
	}
	return group.Wait()
}

func parentsOf(ctx context.Context, repo *git.Repo, parent string) (names []string, commits []git.State, err error) {
	if parent != "" {
		commit, err := commitOf(ctx, repo, parent)
		return []string{parent}, []git.State{commit}, err
	}
	for _, name := range []string{"HEAD", "MERGE_HEAD"} {
		switch commit, err := repo.Commit(ctx, name); {
		case err == nil:
			names, commits = append(names, name), append(commits, commit)
		case !errors.Is(err, git.ErrUnknown):
			return nil, nil, err
		}
	}
	return names, commits, nil
}

// choose narrows the changes to the named files. Deletions stay, because
// pre-commit never names them.
func (c *staging) choose(dir string, files []string) error {
	named := map[string]bool{}
	for _, file := range files {
		name := resolve(dir, file)
		if folder, err := realDir(filepath.Dir(name)); err == nil {
			name = filepath.Join(folder, filepath.Base(name))
		}
		if _, err := c.index.readFile(name); err != nil && !slices.Contains(c.staged, name) {
			return fmt.Errorf("%s is not a file of this commit", file)
		}
		named[name] = true
	}
	for _, name := range c.staged {
		if _, err := c.index.readFile(name); len(files) == 0 || named[name] || err != nil {
			c.chosen = append(c.chosen, name)
		}
	}
	return nil
}

// jobs returns a run for each module of s that the changed files can affect.
func (c *staging) jobs(s snapshot, changed []string) []driver.Config {
	var roots []string
	for _, name := range changed {
		roots = append(roots, s.moduleOf(name))
		if filepath.Base(name) == "go.work" {
			members, _ := s.workspace(filepath.Dir(name))
			roots = append(roots, members...)
		}
	}
	slices.Sort(roots)
	direct := slices.Clip(slices.Compact(roots))
	roots = slices.Clone(direct)
	for _, goMod := range c.goMods {
		root := filepath.Dir(goMod)
		if !hiddenFromGo(c.repo.Root, goMod) && slices.ContainsFunc(s.neighbours(root), func(other string) bool { return slices.Contains(direct, other) }) {
			roots = appendNew(roots, []string{root})
		}
	}
	var jobs []driver.Config
	for _, root := range roots {
		if root != "" {
			jobs = append(jobs, s.job(c.config, root, everything(root)))
		}
	}
	return jobs
}

func (c *staging) judge(ctx context.Context, run Runner) (*driver.Result, error) {
	result := new(driver.Result)
	if len(c.chosen) == 0 {
		result.Notices = []string{"no Go code is staged, so nothing was checked"}
		return result, nil
	}
	// The parents are mostly in the cache, so their time is the go command's.
	group, ctx := errgroup.WithContext(ctx)
	for _, base := range c.parents {
		group.Go(func() error { return base.analyse(ctx, driver.Run, c.jobs(base.files, c.staged)...) })
	}
	group.Go(func() error {
		for _, job := range c.jobs(c.index, c.chosen) {
			part, err := run(ctx, job)
			if err != nil {
				return fmt.Errorf("in the module at %s: %w", job.Dir, err)
			}
			merge(result, part)
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, base := range c.parents {
		base.subtract(result, c.index)
	}
	c.judgeErrors(result)
	return result, nil
}

// judgeErrors keeps the errors that concern the commit. A package that did not
// build before, and that the commit does not need, must not stop every commit.
func (c *staging) judgeErrors(result *driver.Result) {
	// Our pattern may match nothing: a module need not have packages.
	result.Errors = slices.DeleteFunc(result.Errors, func(e driver.Error) bool { return e.Package == "" && e.Pos.File == "" })
	needed := false
	for _, name := range c.chosen {
		if _, err := c.index.readFile(name); err != nil || filepath.Ext(name) != ".go" {
			continue
		}
		if c.index.moduleOf(name) == "" {
			result.Errors = append(result.Errors, driver.Error{Message: name + " is in no Go module, so it cannot be checked"})
		}
		needed = needed || len(result.Errors) > 0 && unchecked(result, c.index.importPath(name))
	}
	isNew := func(e driver.Error) bool {
		return !slices.ContainsFunc(c.parents, func(base *baseline) bool {
			return slices.ContainsFunc(base.result.Errors, func(old driver.Error) bool { return old.Package == e.Package && old.Message == e.Message })
		})
	}
	if needed || slices.ContainsFunc(result.Errors, isNew) {
		return
	}
	for _, e := range result.Errors {
		result.Notices = appendNew(result.Notices, []string{e.Package + " is not checked: it did not build before this commit either"})
	}
	result.Errors = nil
}
