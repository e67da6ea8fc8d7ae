package driver

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"runtime/debug"
	"slices"

	"example.com/govet-escape/internal/finding"
)

// process takes n, whose imports are done, from the cache or through the
// analyzers. It calls publish as soon as n's importers can start.
func (r *run) process(ctx context.Context, n *node, publish func()) error {
	defer func() {
		if cause := recover(); cause != nil {
			n.fail(finding.Position{}, fmt.Sprintf("internal error on %s: %v\n%s", n.path, cause, debug.Stack()))
		}
	}()
	if len(n.errors) > 0 || slices.ContainsFunc(n.imports, func(imported *node) bool { return imported.summary == nil }) {
		return nil
	}
	n.key = r.summaryKey(n)
	if r.restore(n) {
		return nil
	}

	u, errs := r.analyseForFacts(ctx, n, func() *syntax { return r.parseOnce(ctx, n) })
	if n.errors = errs; len(errs) > 0 {
		return nil
	}
	s, packageFacts, err := u.summarize()
	if err != nil {
		n.fail(finding.Position{}, n.path+": "+err.Error())
		return nil
	}
	encoded := s.encode()
	n.summary = s
	publish()
	if !u.stale {
		r.store.put(factsKey(n), packageFacts)
		r.store.put(n.key, encoded)
	}
	if !n.root {
		return nil
	}

	n.errors = u.analyse(r.plan.forFindings)
	n.findings = finding.Sort(u.findings)
	if len(n.errors) > 0 {
		return nil
	}
	var findings bytes.Buffer
	if !u.stale && gob.NewEncoder(&findings).Encode(n.findings) == nil {
		r.store.put(r.findingsKey(n), findings.Bytes())
	}
	return u.visit()
}

// parseOnce returns n's syntax, which an idle worker may have parsed already.
func (r *run) parseOnce(ctx context.Context, n *node) *syntax {
	n.parseOnce.Do(func() { n.parsed = r.parse(ctx, n) })
	return n.parsed
}

// dropSyntax frees n's syntax, and keeps it from being parsed later.
func (n *node) dropSyntax() {
	n.parseOnce.Do(func() {})
	n.parsed = nil
}

// restore fills in n from the cache, and reports whether all was there.
func (r *run) restore(n *node) bool {
	var findings []finding.Finding
	if n.root {
		if r.config.Visit != nil {
			return false
		}
		data, ok := r.store.get(r.findingsKey(n))
		if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&findings) != nil {
			return false
		}
	}
	data, _ := r.store.get(n.key)
	s, ok := decodeSummary(data)
	if ok {
		n.summary, n.findings = s, findings
	}
	return ok
}

func (u *unit) visit() error {
	if u.config.Visit == nil {
		return nil
	}
	return u.config.Visit(&Package{
		ID:       u.node.ImportPath,
		Dir:      u.node.Dir,
		Target:   u.target,
		Fset:     u.fset,
		Files:    u.files,
		Types:    u.types,
		Info:     u.info,
		Sizes:    u.sizes,
		Results:  u.results,
		Findings: u.node.wanted(u.node.findings),
		ReadFile: u.gocmd.readFile,
	})
}
