package driver

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

type digest = [sha256.Size]byte

// A hasher digests a sequence of values, such that no two sequences collide.
type hasher struct{ buffer []byte }

func (h *hasher) text(texts ...string) {
	for _, text := range texts {
		h.buffer = append(binary.AppendUvarint(h.buffer, uint64(len(text))), text...)
	}
}

func (h *hasher) digest(d digest) { h.text(string(d[:])) }

func (h *hasher) files(digests map[string]digest) {
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		h.text(name)
		h.digest(digests[name])
	}
}

func (h *hasher) sum() digest { return sha256.Sum256(h.buffer) }

func (r *run) newSalt() digest {
	var h hasher
	h.digest(r.store.program)
	env := r.gocmd.env
	h.text(env.GOOS, env.GOARCH, env.GOVERSION, env.GOEXPERIMENT)
	hashAnalyzers(&h, r.plan.forFacts)
	return h.sum()
}

// summaryKey covers all that n's summary depends on. Build tags, GOFLAGS and
// the like act only through the choice of files and imports, which it covers.
func (r *run) summaryKey(n *node) digest {
	var h hasher
	h.digest(r.salt)
	h.text(n.path, n.Name, r.goVersion(n))
	if m := n.Module; m != nil {
		h.text(m.Path, m.Version, m.Dir, fmt.Sprint(m.Main))
	}
	if env := r.gocmd.env; n.usesCgo() {
		h.text(env.CC, env.CFlags, env.CPPFlags)
	}
	h.files(n.inputs)
	h.text(n.IgnoredGoFiles...)
	h.text(n.IgnoredOtherFiles...)
	for _, imported := range n.imports {
		h.text(imported.path)
		h.digest(imported.summary.digest)
	}
	return h.sum()
}

// factsKey names n's package facts. They are stored apart from the summary
// because they are large, and read only when a direct importer is analysed.
func factsKey(n *node) digest {
	var h hasher
	h.digest(n.key)
	h.text("facts")
	return h.sum()
}

// findingsKey names n's findings. The flags of analyzers without facts are only
// here, so a change to them does not cost the dependencies.
func (r *run) findingsKey(n *node) digest {
	var h hasher
	h.digest(n.key)
	h.text("findings")
	h.files(n.unbuilt)
	for _, a := range r.config.Analyzers {
		h.text(a.Name)
	}
	hashAnalyzers(&h, r.plan.forFindings)
	return h.sum()
}
