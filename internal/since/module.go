package since

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"example.com/govet-escape/internal/driver"
)

// nearest returns the folder at or above dir that has a file of this name, or "".
func (s snapshot) nearest(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := s.readFile(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// moduleOf returns the root of the module that holds a file, or "".
func (s snapshot) moduleOf(file string) string { return s.nearest(filepath.Dir(file), "go.mod") }

// goMod returns an empty file for a faulty one, which the go command will report.
func (s snapshot) goMod(root string) *modfile.File {
	name := filepath.Join(root, "go.mod")
	content, _ := s.readFile(name)
	if parsed, err := modfile.Parse(name, content, nil); err == nil {
		return parsed
	}
	return new(modfile.File)
}

// importPath returns the path of the package that holds a file, or "".
func (s snapshot) importPath(file string) string {
	root := s.moduleOf(file)
	if module := s.goMod(root).Module; root != "" && module != nil {
		return module.Mod.Path + filepath.ToSlash(filepath.Dir(file)[len(root):])
	}
	return ""
}

// workspace returns the roots of the modules in the go.work file that the go
// command would find from root, and whether there is such a file.
func (s snapshot) workspace(root string) (members []string, found bool) {
	name := cmp.Or(os.Getenv("GOWORK"), filepath.Join(cmp.Or(s.nearest(root, "go.work"), root), "go.work"))
	content, err := s.readFile(name)
	if err != nil {
		return nil, false
	}
	parsed, err := modfile.ParseWork(name, content, nil)
	if err != nil {
		return nil, false // the go command will report it
	}
	for _, use := range parsed.Use {
		members = append(members, resolve(filepath.Dir(name), use.Path))
	}
	return members, true
}

// neighbours returns the roots of the modules whose working copies the module at
// root is built with, in place of released versions.
func (s snapshot) neighbours(root string) []string {
	roots, _ := s.workspace(root)
	if !slices.Contains(roots, root) {
		roots = nil
	}
	for _, replace := range s.goMod(root).Replace {
		if modfile.IsDirectoryPath(replace.New.Path) {
			roots = append(roots, resolve(root, replace.New.Path))
		}
	}
	return roots
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// job returns the run that analyses patterns in the module at root.
func (s snapshot) job(config driver.Config, root string, patterns ...string) driver.Config {
	config.Dir, config.Patterns, config.Overlay = root, patterns, s
	members, inWorkspace := s.workspace(root)
	switch {
	case !exists(root):
		// The module has moved away. The go command cannot start in its folder,
		// but can reach it through a workspace.
		for !exists(config.Dir) {
			config.Dir = filepath.Dir(config.Dir)
		}
		release := cmp.Or(s.goMod(root).Go, &modfile.Go{Version: "1.18"}).Version
		work := filepath.Join(root, "go.work") // where no go.work.sum can be written
		config.Overlay = maps.Clone(s)
		config.Overlay[work] = fmt.Appendf(nil, "go %s\nuse %q\n", release, root)
		config.Env = append(slices.Clip(config.Env), "GOWORK="+work)
	case inWorkspace && !slices.Contains(members, root):
		config.Env = append(slices.Clip(config.Env), "GOWORK=off")
	}
	return config
}

// everything is the pattern for all packages of the module at root.
func everything(root string) string { return filepath.Join(root, "...") }
