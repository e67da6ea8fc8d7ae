package driver

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// adHocPackage is go list's name for a package made of files on its command line.
const adHocPackage = "command-line-arguments"

// load returns the graph of the packages and Go files that arguments name.
func (g *goCommand) load(ctx context.Context, arguments []string, tests bool) (*graph, error) {
	var patterns, files []string
	for _, argument := range arguments {
		// An import path may end in .go too.
		if name := g.abs(argument); strings.HasSuffix(name, ".go") && g.isFile(name) {
			files = append(files, name)
		} else {
			patterns = append(patterns, argument)
		}
	}
	if len(files) == 0 {
		return g.loadPackages(ctx, patterns, tests)
	}
	all, err := g.loadFiles(ctx, files)
	if err != nil || len(patterns) == 0 {
		return all, err
	}
	packages, err := g.loadPackages(ctx, patterns, tests)
	if err != nil {
		return nil, err
	}
	all.add(packages)
	return all, nil
}

func (g *goCommand) isFile(name string) bool {
	info, err := os.Stat(name)
	return g.overlay[name] != nil || err == nil && !info.IsDir()
}

func (g *goCommand) loadPackages(ctx context.Context, patterns []string, tests bool) (*graph, error) {
	packages, stderr, err := g.list(ctx, []string{"-deps", "-test=" + strconv.FormatBool(tests)}, patterns)
	if err != nil {
		return nil, err
	}
	loaded := &graph{nodes: g.link(packages, tests)}
	for line := range strings.SplitSeq(stderr, "\n") {
		if strings.HasSuffix(line, "matched no packages") {
			loaded.errors = append(loaded.errors, Error{Message: "pattern " + strings.TrimPrefix(line, "go: warning: ")})
		}
	}
	if len(loaded.nodes) == 0 && len(loaded.errors) == 0 {
		loaded.errors = []Error{{Message: "no Go files to check in " + strings.Join(patterns, " ") + "; test files need -test"}}
	}
	return loaded, nil
}

// loadFiles loads each file with the rest of its package, which it usually
// needs in order to type-check. Files that are in no package, being outside any
// module or tagged "ignore", form one per folder, as for the go command.
func (g *goCommand) loadFiles(ctx context.Context, files []string) (*graph, error) {
	owned := map[string]bool{}
	// If this fails, so will the loading of the files, with a better message.
	packages, _, _ := g.list(ctx, nil, slices.Sorted(maps.Keys(byFolder(files))))
	for _, p := range packages {
		for _, name := range p.paths(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
			owned[name] = true
		}
	}
	members := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !owned[name] })
	strays := byFolder(slices.DeleteFunc(slices.Clone(files), func(name string) bool { return owned[name] }))

	all := new(graph)
	if len(members) > 0 {
		var err error
		if all, err = g.loadPackages(ctx, slices.Sorted(maps.Keys(byFolder(members))), hasTest(members)); err != nil {
			return nil, err
		}
		for _, n := range all.nodes {
			n.only = members
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(strays)) {
		adHoc, err := g.loadPackages(ctx, strays[folder], hasTest(strays[folder]))
		if err != nil {
			return nil, err
		}
		all.add(adHoc)
	}
	return all, nil
}

func byFolder(files []string) map[string][]string {
	folders := map[string][]string{}
	for _, name := range files {
		folders[filepath.Dir(name)] = append(folders[filepath.Dir(name)], name)
	}
	return folders
}

func hasTest(files []string) bool {
	return slices.ContainsFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
}
