package driver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
)

// A summary is what a package leaves for its importers. Its parts are decoded
// only when an importer has to be analysed.
type summary struct {
	digest digest // of all that an importer can observe
	// inherited covers the object facts of the package and of all below it, since
	// an importer may ask about an object of any of them.
	inherited   digest
	exportData  []byte
	objectFacts []byte

	apiOnce sync.Once
	api     *api
	apiErr  error

	mu           sync.Mutex
	packageFacts *factSet // nil before they are loaded, and after the last importer
}

// An api is a package as its importers see it.
type api struct {
	types       *types.Package
	mentions    []*types.Package // the other packages in its export data
	objectFacts *factSet
}

// summarize returns the summary of u, and the encoding of its package facts.
func (u *unit) summarize() (*summary, []byte, error) {
	var exportData bytes.Buffer
	// Without a file set there are no positions, which every edit would change.
	if err := gcexportdata.Write(&exportData, nil, u.types); err != nil {
		return nil, nil, fmt.Errorf("exporting types: %w", err)
	}
	objectFacts, objectDigest, err := u.plan.encodeFacts(&u.objectFacts)
	if err != nil {
		return nil, nil, err
	}
	packageFacts, packageDigest, err := u.plan.encodeFacts(u.packageFacts)
	if err != nil {
		return nil, nil, err
	}
	s := &summary{exportData: exportData.Bytes(), objectFacts: objectFacts, packageFacts: u.packageFacts}

	var h hasher
	h.digest(objectDigest)
	for _, imported := range u.node.imports {
		h.text(imported.path)
		h.digest(imported.summary.inherited)
	}
	s.inherited = h.sum()
	h.digest(packageDigest)
	h.digest(sha256.Sum256(s.exportData))
	s.digest = h.sum()
	return s, packageFacts, nil
}

func (s *summary) encode() []byte {
	return appendFields(nil, s.digest[:], s.inherited[:], s.exportData, s.objectFacts)
}

func decodeSummary(data []byte) (*summary, bool) {
	var own, inherited []byte
	s := new(summary)
	if _, ok := cutFields(data, &own, &inherited, &s.exportData, &s.objectFacts); !ok {
		return nil, false
	}
	return s, copy(s.digest[:], own) == sha256.Size && copy(s.inherited[:], inherited) == sha256.Size
}

// api decodes n's types and object facts, once. Its imports come first, and
// hold every foreign object that n's export data names; so decoding never
// writes to a package that another goroutine may be reading.
func (r *run) api(n *node) (*api, error) {
	s := n.summary
	s.apiOnce.Do(func() { s.api, s.apiErr = r.decodeAPI(n) })
	return s.api, s.apiErr
}

func (r *run) decodeAPI(n *node) (*api, error) {
	var direct []*types.Package
	known := map[string]*types.Package{}
	for _, imported := range n.imports {
		below, err := r.api(imported)
		if err != nil {
			return nil, err
		}
		direct = append(direct, below.types)
		known[imported.path] = below.types
		for _, pkg := range below.mentions {
			known[pkg.Path()] = pkg
		}
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(n.summary.exportData), token.NewFileSet(), known, n.path)
	if err != nil {
		return nil, err
	}
	n.summary.exportData = nil
	a := &api{types: pkg, mentions: pkg.Imports()}
	if slices.Contains(n.Imports, "unsafe") {
		direct = append(direct, types.Unsafe)
	}
	pkg.SetImports(direct)
	a.objectFacts, err = r.plan.decodeFacts(n.summary.objectFacts, pkg)
	return a, err
}

// packageFacts returns n's package facts: from memory, or else from the cache,
// or else, if that entry is lost, by analysing n again.
func (r *run) packageFacts(ctx context.Context, n *node) (*factSet, error) {
	s := n.summary
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.packageFacts != nil {
		return s.packageFacts, nil
	}
	if data, ok := r.store.get(factsKey(n)); ok {
		if facts, err := r.plan.decodeFacts(data, nil); err == nil {
			s.packageFacts = facts
			return facts, nil
		}
	}
	u, errs := r.analyseForFacts(ctx, n, func() *syntax { return r.parse(ctx, n) })
	if len(errs) > 0 {
		return nil, errors.New(errs[0].Message)
	}
	data, _, err := r.plan.encodeFacts(u.packageFacts)
	if err != nil {
		return nil, err
	}
	if !u.stale {
		r.store.put(factsKey(n), data)
	}
	s.packageFacts = u.packageFacts
	return s.packageFacts, nil
}

// release frees the package facts, once no importer is left to read them.
func (s *summary) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.packageFacts = nil
}
