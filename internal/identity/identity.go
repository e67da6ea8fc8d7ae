// Package identity tells which findings of two versions of a program are the same.
//
// A finding is identified by what it is about: its rule, its declaration and
// the code that it marks. Its position and its message, which holds sizes and
// line numbers, change with edits that leave it the same finding.
package identity

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/rule"
)

// A Version is a program's findings, in order, and its files.
type Version struct {
	Findings []finding.Finding
	ReadFile func(name string) ([]byte, error)
}

// Fingerprints returns a distinct name for each finding, which holds while the
// finding stays in its package and declaration.
func Fingerprints(v Version) []string {
	prints := make([]string, len(v.Findings))
	seen := map[string]int{}
	for i, it := range describe(v.Findings, newTree(v.ReadFile)) {
		hash := sha256.Sum256(fmt.Appendf(nil, "%q", []string{it.Package, it.Declaration, it.Rule, it.subject}))
		name := fmt.Sprintf("%x", hash[:12])
		seen[name]++
		prints[i] = fmt.Sprintf("%s:%d", name, seen[name])
	}
	return prints
}

// Added returns the findings of after that before does not have. Each old
// finding excuses at most one, so a copy of faulty code is new. A failure to
// analyse is never excused.
func Added(before, after Version) []finding.Finding {
	now := newTree(after.ReadFile)
	old, added := describe(before.Findings, newTree(before.ReadFile)), describe(after.Findings, now)
	old = slices.DeleteFunc(old, func(it *item) bool { return rule.Name(it.Rule) == rule.Internal })
	old, added = dropUntouched(old, added)
	for _, m := range matchers() {
		if len(added) == 0 {
			break
		}
		old, added = m.pair(old, added, now)
	}
	findings := make([]finding.Finding, len(added))
	for i, it := range added {
		findings[i] = *it.Finding
	}
	return findings
}

// A key is the traits that two findings must share; the rest are left empty.
type key struct{ folder, declaration, rule, subject, code string }

// A matcher recognises a finding after one kind of edit.
type matcher struct {
	key func(*item) key
	// needs is what must have become of the old code. Without it, mending one
	// function would excuse the same fault in the next.
	needs fate
}

// matchers lists the edits that add no finding, the surest first.
func matchers() []matcher {
	return []matcher{
		// Shifted, or moved to another file.
		{func(it *item) key { return key{it.folder, it.Declaration, it.Rule, it.subject, it.code().uses} }, kept},
		// Moved to another function or package, or its function was renamed.
		{func(it *item) key { return key{"", "", it.Rule, it.subject, it.code().uses} }, statementGone},
		// Used in another way, or on the heap for another reason.
		{func(it *item) key { return key{it.folder, it.Declaration, it.kind(), it.subject, it.code().statement} }, kept},
		// Declared in another way.
		{func(it *item) key { return key{it.folder, it.Declaration, it.kind(), it.subject, ""} }, statementGone},
		// The variable was renamed.
		{func(it *item) key { return key{it.folder, it.Declaration, it.Rule, "", it.code().uses} }, statementGone},
		// The variables around it were renamed, or its constants changed as well.
		{func(it *item) key { return key{it.folder, it.Declaration, it.Rule, "", it.code().shape} }, statementGone},
		// Its function was edited, and also moved to another package or renamed.
		{func(it *item) key { return key{"", it.Declaration, it.kind(), it.subject, ""} }, functionGone},
		{func(it *item) key { return key{it.folder, "", it.Rule, it.subject, it.code().statement} }, functionGone},
		{func(it *item) key { return key{it.folder, "", it.Rule, "", it.code().uses} }, functionGone},
		{func(it *item) key { return key{it.folder, "", it.Rule, it.subject, it.code().shape} }, functionGone},
	}
}

// pair returns the old and added findings that m does not pair with each other.
func (m matcher) pair(old, added []*item, now *tree) (oldLeft, addedLeft []*item) {
	waiting := map[key][]*item{}
	for _, it := range old {
		if m.needs == kept || it.code().fate(now.file(it.Pos.File)) >= m.needs {
			k := m.key(it)
			waiting[k] = append(waiting[k], it)
		}
	}
	paired := map[*item]bool{}
	for _, it := range added {
		if k := m.key(it); len(waiting[k]) > 0 {
			paired[it], paired[waiting[k][0]] = true, true
			waiting[k] = waiting[k][1:]
		}
	}
	isPaired := func(it *item) bool { return paired[it] }
	return slices.DeleteFunc(old, isPaired), slices.DeleteFunc(added, isPaired)
}

// dropUntouched pairs nearly all findings without parsing: those whose line
// stands in its declaration as often as before.
func dropUntouched(old, added []*item) (oldLeft, addedLeft []*item) {
	keyOf := func(it *item) key { return key{it.folder, it.Declaration, it.Rule, it.subject, it.line} }
	surplus := map[key]int{}
	for _, it := range old {
		surplus[keyOf(it)]--
	}
	for _, it := range added {
		surplus[keyOf(it)]++
	}
	balanced := func(it *item) bool { return surplus[keyOf(it)] == 0 }
	return slices.DeleteFunc(old, balanced), slices.DeleteFunc(added, balanced)
}

// An item is a finding with its traits.
type item struct {
	*finding.Finding
	file    *file
	folder  string
	subject string // the name or expression that it marks
	line    string
	parsed  *code // see item.code
}

func describe(findings []finding.Finding, t *tree) []*item {
	items := make([]*item, len(findings))
	folders := map[string]string{}
	for i := range findings {
		f := &findings[i]
		dir := filepath.Dir(f.Pos.File)
		if folders[dir] == "" {
			folders[dir] = dir
			if resolved, err := filepath.EvalSymlinks(dir); err == nil {
				folders[dir] = resolved
			}
		}
		items[i] = &item{Finding: f, file: t.file(f.Pos.File), folder: folders[dir]}
		items[i].subject, items[i].line = items[i].file.marked(f)
	}
	return items
}

// kind is the rule, except that all ways to the heap count as one.
func (it *item) kind() string {
	if slices.Contains(rule.Escapes(), rule.Name(it.Rule)) {
		return "heap"
	}
	return it.Rule
}

func (it *item) code() *code {
	if it.parsed == nil {
		it.parsed = it.file.codeAt(it.Pos, it.subject)
	}
	return it.parsed
}
