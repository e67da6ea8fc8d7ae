// Package apply carries out the fixes that findings suggest.
//
// Fixing has two steps. [Prepare] works in memory: it applies the fixes that do
// not overlap, analyses the result through an overlay, and repeats until no fix
// is left. That settles overlaps, proves that the new code type-checks, and
// leaves nothing for a second run. [Plan.Write] then replaces each file in one
// step, so that at any moment a file is wholly old or wholly new.
package apply

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
)

// An Analysis analyses the code, with some files replaced.
type Analysis func(ctx context.Context, overlay map[string][]byte) (*driver.Result, error)

// A Plan is the outcome of fixing, not yet written.
type Plan struct {
	Before, After *driver.Result
	Applied       int       // how many fixes
	Refused       []Refusal // findings of After whose fix was not applied

	files  map[string]*file // by name; a file's symbolic links share its entry
	broken map[fixKey]string
}

// A Refusal says why a finding's fix was not applied.
type Refusal struct {
	Finding finding.Finding
	Reason  string
}

type declaration struct{ file, name string }

// A fixKey identifies a fix across rounds, in which its position changes.
type fixKey struct {
	declaration
	message, fix string
}

func keyOf(f finding.Finding) fixKey {
	return fixKey{declaration{f.Pos.File, f.Declaration}, f.Message, f.Fixes[0].Message}
}

// maxRounds limits how often one declaration is edited. It is far above the
// depth to which real fixes nest: only one that brings its finding back gets there.
const maxRounds = 32

// Prepare applies, in memory, the first fix of every finding.
func Prepare(ctx context.Context, analyse Analysis) (*Plan, error) {
	result, err := analyse(ctx, nil)
	if err != nil {
		return nil, err
	}
	p := &Plan{Before: result, After: result, files: map[string]*file{}, broken: map[fixKey]string{}}
	rounds := map[declaration]int{}
	for {
		chosen, err := p.choose()
		if err != nil {
			return nil, err
		}
		if len(chosen) == 0 {
			return p, nil
		}
		applied, err := p.try(ctx, analyse, chosen)
		if err != nil {
			return nil, err
		}
		edited := map[declaration]int{}
		for _, f := range applied {
			in := keyOf(f).declaration
			if edited[in] = rounds[in] + 1; edited[in] > maxRounds {
				return nil, fmt.Errorf("%s: the fix %q does not remove its finding; no file was fixed", in.file, f.Fixes[0].Message)
			}
		}
		maps.Copy(rounds, edited)
	}
}

// choose returns findings whose fixes can be applied together, and notes those
// whose fixes never can. The others wait for the next round.
func (p *Plan) choose() (chosen []finding.Finding, err error) {
	p.Refused = nil
	taken := map[*file]*editSet{}
	for _, f := range p.After.Findings {
		if len(f.Fixes) == 0 || len(f.Fixes[0].Edits) == 0 {
			continue
		}
		reason, err := p.objection(f)
		if err != nil {
			return nil, err
		}
		if reason != "" {
			p.Refused = append(p.Refused, Refusal{f, reason})
		} else if p.take(taken, f.Fixes[0]) {
			chosen = append(chosen, f)
		}
	}
	return chosen, nil
}

// objection returns the reason why f's fix must not be applied, if there is one.
func (p *Plan) objection(f finding.Finding) (string, error) {
	if f.Dependency {
		return "the package is a dependency", nil
	}
	if reason, ok := p.broken[keyOf(f)]; ok {
		return reason, nil
	}
	fix := f.Fixes[0]
	for _, edit := range fix.Edits {
		target, err := p.open(edit)
		if err != nil {
			return "", err
		}
		if reason := target.objection(edit, fix); reason != "" {
			return reason, nil
		}
	}
	if !p.take(map[*file]*editSet{}, fix) {
		return "its edits overlap", nil
	}
	return "", nil
}

// open returns the file of an edit, which must still be as it was analysed.
func (p *Plan) open(edit finding.Edit) (*file, error) {
	if p.files[edit.File] == nil {
		path, err := filepath.EvalSymlinks(edit.File)
		if err != nil {
			return nil, err
		}
		if p.files[path] == nil {
			if p.files[path], err = readFile(path, edit.File); err != nil {
				return nil, err
			}
		}
		p.files[edit.File] = p.files[path]
	}
	if p.files[edit.File].hash != edit.FileHash {
		return nil, changedError(edit.File)
	}
	return p.files[edit.File], nil
}

// take adds all of a fix's edits to taken, or none if one overlaps another.
func (p *Plan) take(taken map[*file]*editSet, fix finding.Fix) bool {
	own := map[*file]*editSet{}
	for _, edit := range fix.Edits {
		target := p.files[edit.File]
		if own[target] == nil {
			own[target] = new(editSet)
		}
		if !own[target].extend(edit) {
			return false
		}
	}
	for target, set := range own {
		if taken[target] == nil {
			taken[target] = new(editSet)
		}
		if slices.ContainsFunc(*set, taken[target].conflicts) {
			return false
		}
	}
	for target, set := range own {
		for _, r := range *set {
			taken[target].add(r)
		}
	}
	return true
}

// try applies the longest of chosen, its first half, its first quarter and so
// on that breaks no package. If even the first fix does, that is ruled out.
func (p *Plan) try(ctx context.Context, analyse Analysis, chosen []finding.Finding) (applied []finding.Finding, err error) {
	for ; ; chosen = chosen[:len(chosen)/2] {
		taken := map[*file]*editSet{}
		for _, f := range chosen {
			p.take(taken, f.Fixes[0])
		}
		edited := map[*file][]byte{}
		for target, set := range taken {
			edited[target] = rewrite(target.content, *set)
		}
		result, err := analyse(ctx, p.overlay(edited))
		if err != nil {
			return nil, err
		}
		fault := slices.IndexFunc(result.Errors, p.isNew)
		if fault < 0 {
			for target, content := range edited {
				target.setContent(content)
			}
			p.After, p.Applied = result, p.Applied+len(chosen)
			return chosen, nil
		}
		if len(chosen) == 1 {
			p.broken[keyOf(chosen[0])] = "the result would not compile: " + result.Errors[fault].Message
			return nil, nil
		}
	}
}

// isNew reports whether e is in a package that had no error to begin with.
func (p *Plan) isNew(e driver.Error) bool {
	return !slices.ContainsFunc(p.Before.Errors, func(old driver.Error) bool { return old.Package == e.Package })
}

func (p *Plan) overlay(edited map[*file][]byte) map[string][]byte {
	overlay := map[string][]byte{}
	for name, f := range p.files {
		if content, ok := edited[f]; ok {
			overlay[name] = content
		} else if f.changed() {
			overlay[name] = f.content
		}
	}
	return overlay
}

// changedFiles returns each file to be written once, sorted by name.
func (p *Plan) changedFiles() []*file {
	var files []*file
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if f := p.files[name]; f.name == name && f.changed() {
			files = append(files, f)
		}
	}
	return files
}

// Files returns the names of the files that the plan changes, sorted.
func (p *Plan) Files() []string {
	var names []string
	for _, f := range p.changedFiles() {
		names = append(names, f.name)
	}
	return names
}

// Diff prints the plan as a unified diff for `git apply` or `patch -p1`. The
// function label gives the name to print for a file.
func (p *Plan) Diff(w io.Writer, label func(name string) string) error {
	for _, f := range p.changedFiles() {
		name := filepath.ToSlash(label(f.name))
		// A tab ends a name, which may have spaces.
		_, hunks, _ := bytes.Cut(diff.Diff("a/"+name+"\t", f.original, "b/"+name+"\t", f.content), []byte("\n"))
		if _, err := w.Write(hunks); err != nil {
			return err
		}
	}
	return nil
}
