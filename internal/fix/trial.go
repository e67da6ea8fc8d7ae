package fix

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/cold"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// A proposal is a rewrite that keeps behaviour, but may not help.
type proposal struct {
	subject *subject
	title   string
	benefit string        // what it achieves, for the message of an avoidable site
	verdict *cold.Verdict // on the paths that it moves the allocation to

	edits   []analysis.TextEdit // in the function
	outside []analysis.TextEdit

	// The names that the outside edits change or add.
	constant *types.Const
	imported string

	allocating []span // where it may add allocations
	// shares tells that it lets a slice's array escape, once, in place of a copy of each element.
	shares bool
}

// A rewrite is the text of a function after some edits. It starts at the same
// position as the original.
type rewrite struct {
	text   string
	edits  []analysis.TextEdit
	starts []token.Pos // of the edits in text
}

// rewrite fails if edits overlap.
func (fn *function) rewrite(proposals []*proposal) (r rewrite, ok bool) {
	for _, p := range proposals {
		r.edits = append(r.edits, p.edits...)
	}
	sortEdits(r.edits)
	r.edits = slices.CompactFunc(r.edits, sameEdit)
	var text strings.Builder
	decl := fn.Decl
	done := decl.Pos()
	for _, edit := range r.edits {
		if edit.Pos < done {
			return r, false
		}
		text.WriteString(fn.between(done, edit.Pos))
		r.starts, done = append(r.starts, decl.Pos()+token.Pos(text.Len())), edit.End
		text.Write(edit.NewText)
	}
	r.text = text.String() + fn.between(done, decl.End())
	return r, true
}

func sortEdits(edits []analysis.TextEdit) {
	slices.SortStableFunc(edits, func(x, y analysis.TextEdit) int { return cmp.Or(cmp.Compare(x.Pos, y.Pos), cmp.Compare(x.End, y.End)) })
}

func sameEdit(x, y analysis.TextEdit) bool {
	return x.Pos == y.Pos && x.End == y.End && string(x.NewText) == string(y.NewText)
}

// original maps a position back. New text maps to the start of its edit.
func (r rewrite) original(pos token.Pos) token.Pos {
	i := sort.Search(len(r.starts), func(i int) bool { return r.starts[i] > pos }) - 1
	if i < 0 {
		return pos
	}
	if beyond := pos - r.starts[i] - token.Pos(len(r.edits[i].NewText)); beyond >= 0 {
		return r.edits[i].End + beyond
	}
	return r.edits[i].Pos
}

// A siteKey identifies a site before and after a rewrite.
type siteKey struct {
	pos     token.Pos
	op      ir.Op
	inlined bool
}

// eachSite visits the sites of top and its closures.
func (fn *function) eachSite(top *ir.Func, r rewrite, visit func(siteKey, escape.Site)) {
	for _, graph := range fn.a.GraphsOf(top) {
		for _, site := range graph.SitesOf(top) {
			if pos := fn.a.Program.Written(site.Pos()).Token(); pos.IsValid() {
				visit(siteKey{r.original(pos), site.Node.Op, fn.a.Program.IsCopy(site.Pos())}, site)
			}
		}
	}
}

// try gives the fixes that work to their subjects. Proposals are tried together,
// and apart only while that does harm, so a long function is not analysed once
// for each.
func (fn *function) try(proposals []*proposal) {
	if len(proposals) == 0 || fn.budget <= 0 {
		return
	}
	fn.budget -= int(fn.Decl.End() - fn.Decl.Pos())
	after, objection := fn.outcome(proposals)
	if after == nil && len(proposals) > 1 {
		fn.try(proposals[:len(proposals)/2])
		fn.try(proposals[len(proposals)/2:])
		return
	}
	for _, p := range proposals {
		if after != nil && fn.helps(p.subject, after) {
			fn.accept(p)
		} else if objection != "" {
			p.subject.refuse("%s", objection)
		}
	}
}

// outcome returns the sites of the rewritten function. If that does not compile
// or does harm, it returns nil, and perhaps a reason that the user should know.
func (fn *function) outcome(proposals []*proposal) (after map[siteKey]escape.Site, objection string) {
	r, ok := fn.rewrite(proposals)
	if !ok {
		return nil, ""
	}
	variant, ok := fn.recheck(r.text, proposals)
	if !ok {
		return nil, ""
	}
	top := fn.a.Try(fn.top, variant)
	if top == nil {
		return nil, ""
	}
	if fn.escaping == nil {
		fn.escaping = map[siteKey]bool{}
		fn.eachSite(fn.top, rewrite{}, func(key siteKey, site escape.Site) { fn.escaping[key] = fn.escaping[key] || site.Escapes })
	}
	var allocating []span
	for _, p := range proposals {
		allocating = append(allocating, p.allocating...)
	}
	sort.Slice(allocating, func(i, j int) bool { return allocating[i].from < allocating[j].from })
	for i := 1; i < len(allocating); i++ {
		allocating[i].to = max(allocating[i].to, allocating[i-1].to)
	}
	allowed := func(pos token.Pos) bool {
		i := sort.Search(len(allocating), func(i int) bool { return allocating[i].from > pos })
		return i > 0 && allocating[i-1].holds(pos)
	}

	after = map[siteKey]escape.Site{}
	outgrown := fn.top.Inlining.Possible && !top.Inlining.Possible
	needsInlining := outgrown && callsParameter(top)
	outsideLoop := fn.top.Inlining.Possible && slices.ContainsFunc(proposals, func(p *proposal) bool { return !p.subject.InLoop })
	entersLoop := false
	leaks, moves := leaksMore(fn.top, top), false
	harmful := leaks && !proposals[0].shares
	fn.eachSite(top, r, func(key siteKey, site escape.Site) {
		if !after[key].Escapes {
			after[key] = site
		}
		if site.Escapes {
			harmful, moves = harmful || !fn.escaping[key] && !allowed(key.pos), moves || !fn.escaping[key]
			needsInlining = needsInlining || outgrown && fn.isReturned(site, key.pos)
			// What a loop declares outlives its iteration once the return is inlined.
			entersLoop = entersLoop || outsideLoop && site.InLoop && !fn.escaping[key] && fn.isReturned(site, key.pos)
		}
	})
	switch {
	case harmful:
		return nil, "something else would escape"
	case (leaks || moves) && slices.ContainsFunc(proposals, func(p *proposal) bool { return p.shares && fn.isBuffered(p.subject.Node.Type) }):
		return nil, "the slice may be a part of a larger array on the stack, which would all move to the heap"
	case entersLoop:
		return nil, "callers that inline " + fn.a.Name(fn.top) + " could not keep the copy on their stacks"
	case needsInlining:
		return nil, fn.a.Name(fn.top) + " would no longer be inlined"
	}
	return after, ""
}

// leaksMore reports whether more of a caller's values could escape.
func leaksMore(before, after *ir.Func) bool {
	for i, tag := range after.Tags {
		old := before.Tags[i].Leaks
		for sink := range ir.FirstResult + ir.MaxTaggedResults {
			implied := func(by ir.Sink) bool { return 0 <= old.To(by) && old.To(by) <= tag.Leaks.To(sink) }
			if (sink == ir.Heap || sink >= ir.FirstResult) && tag.Leaks.To(sink) >= 0 && !implied(sink) && !implied(ir.Heap) {
				return true
			}
		}
	}
	return false
}

// callsParameter reports whether inlining may turn a call of fn's into a direct one.
func callsParameter(fn *ir.Func) bool {
	for i, param := range fn.Params {
		if blame := fn.Tags[i].Blame; param.Type.Is(layout.Func) || param.Type.Is(layout.Interface) && blame.Cause == ir.PassedInterface && blame.In == "" {
			return true
		}
	}
	return false
}

// isReturned reports whether a caller that inlines the function may keep a site
// on its stack, on a path that matters.
func (fn *function) isReturned(site escape.Site, pos token.Pos) bool {
	flows, _ := site.Flows()
	if slices.ContainsFunc(flows, func(flow escape.Flow) bool { return flow.Last().Cause != ir.Returned }) {
		return false
	}
	return !fn.IsRare(pos)
}

// helps reports whether the subject's own allocation is gone, or has become rarer.
func (fn *function) helps(s *subject, after map[siteKey]escape.Site) bool {
	site, remains := after[siteKey{s.pos, s.Node.Op, false}]
	if !remains || s.Node.Op == ir.Local {
		return !site.Escapes
	}
	was, now := fn.a.Cost(s.Site), fn.a.Cost(site)
	return now.Class == cost.Free || isFreshString(s.Node) && !site.Escapes && now.Class == cost.Conditional && now != was
}

func (fn *function) accept(p *proposal) {
	s := p.subject
	s.Fix = &analysis.SuggestedFix{Message: p.title}
	for _, edit := range slices.Concat(p.outside, p.edits) {
		s.Fix.TextEdits = append(s.Fix.TextEdits, fn.withLineEnds(edit))
	}
	sortEdits(s.Fix.TextEdits)
	s.Fix.TextEdits = slices.CompactFunc(s.Fix.TextEdits, sameEdit)
	s.Advice, s.benefit = strings.ToLower(p.title[:1])+p.title[1:], p.benefit
	s.Cold = cmp.Or(s.Cold, p.verdict)
}
