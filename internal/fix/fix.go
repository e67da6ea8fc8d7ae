// Package fix finds the remedy for an allocation: whether only cold paths need
// it, a rewrite that removes it, or else advice.
//
// A rewrite is offered in two steps. Its proposer shows that it keeps the
// program's behaviour, and refuses whatever it does not understand. A trial
// then type-checks the rewritten function and runs the engine on it, to show
// that the allocation goes, shrinks or moves to the cold path, and that nothing
// else starts to allocate, in the function or in its callers.
//
// The work is ordered by its price: the IR filters first, then the syntax, and
// only what is left gets go/ssa, its file read, and a trial.
package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/checked"
	"example.com/govet-escape/internal/cold"
	"example.com/govet-escape/internal/cost"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
	"example.com/govet-escape/internal/lower"
)

// A Remedy is what can be done about a site.
type Remedy struct {
	// Cold is nil unless only cold paths need the allocation. Remark then says so:
	// "it is allocated on every call, but only an error path needs that (line 9)".
	Cold   *cold.Verdict
	Remark string
	// Advice is a clause in the imperative. With a Fix it says what that does. It
	// is empty if the site needs no remedy.
	Advice string
	Fix    *analysis.SuggestedFix // nil unless a rewrite is safe and works
}

// A ReadFile is a pass's ReadFile.
type ReadFile func(name string) ([]byte, error)

// Remedies returns the remedy for each site that may allocate. Ask for many at
// once, as those in one function share the work. The caller holds the analysis's lock.
func Remedies(a *engine.Analysis, read ReadFile, sites []cost.Site) []Remedy {
	f := newFixer(a, read)
	var judged []escape.Site
	for _, site := range sites {
		if !site.Silent() {
			judged = append(judged, site.Site)
		}
	}
	subjects := f.treat(judged)
	remedies := make([]Remedy, len(sites))
	for i, site := range sites {
		if site.Silent() {
			remedies[i].Advice = f.operationAdvice(site.Node)
		} else {
			remedies[i], subjects = f.remedy(subjects[0]), subjects[1:]
		}
	}
	return remedies
}

func (f *fixer) remedy(s *subject) Remedy {
	if s.Fix == nil {
		s.Advice = f.advice(s)
	}
	return s.Remedy
}

// A fixer works on one package.
type fixer struct {
	checked.Source
	paths *cold.Package
	a     *engine.Analysis
	read  ReadFile

	// What is worked out on demand.
	bodies        map[*ast.FuncDecl]*body
	effects       map[*types.Func]effects
	contents      map[*token.File][]byte
	others        *otherFiles
	constants     map[*types.Var]*proposal
	globalUses    map[*types.Var][]*ast.Ident
	constantMakes map[token.Pos]bool
	buffered      map[*layout.Type]bool
	strings       *types.Package
}

func newFixer(a *engine.Analysis, read ReadFile) *fixer {
	source := checked.Source{Fset: a.Fset, Files: a.Files, Pkg: a.Pkg, Info: a.Info}
	return &fixer{
		Source: source, paths: cold.New(source), a: a, read: read,
		bodies: map[*ast.FuncDecl]*body{}, effects: map[*types.Func]effects{}, contents: map[*token.File][]byte{}, constants: map[*types.Var]*proposal{},
	}
}

// A subject is a site while its remedy is sought.
type subject struct {
	escape.Site
	Remedy
	pos      token.Pos
	flows    []escape.Flow
	complete bool
	variable *variable // nil unless it is one that can be rewritten
	obstacle string    // why the most promising rewrite is not safe
	benefit  string    // of its fix
}

// refuse notes why a rewrite is not safe, unless a reason is known. It returns false.
func (s *subject) refuse(format string, args ...any) bool {
	if s.obstacle == "" {
		s.obstacle = fmt.Sprintf(format, args...)
	}
	return false
}

// A function is a declared function while its sites are treated.
type function struct {
	*fixer
	*cold.Func
	top         *ir.Func
	declaration lower.Declaration

	declared map[scopedName]bool // by the fixes so far
	escaping map[siteKey]bool    // before any rewrite
	budget   int                 // the bytes of source that trials may still analyse
}

// Trials may analyse a function some number of times, or more if it is short.
const (
	maxTrials       = 8
	extraTrialBytes = 64 << 10
)

func (fn *function) body() *body { return fn.bodyOf(fn.Decl) }

func (f *fixer) treat(sites []escape.Site) []*subject {
	subjects := make([]*subject, len(sites))
	var tops []*ir.Func
	byTop := map[*ir.Func][]*subject{}
	byNode := make(map[*ir.Node]*subject, len(sites))
	for i, site := range sites {
		if subjects[i] = byNode[site.Node]; subjects[i] != nil {
			continue
		}
		s := &subject{Site: site, pos: site.Pos().Token()}
		s.flows, s.complete = site.Flows()
		subjects[i], byNode[site.Node] = s, s
		if top := site.Func.Top(); f.isWrittenHere(s) {
			if byTop[top] == nil {
				tops = append(tops, top)
			}
			byTop[top] = append(byTop[top], s)
		}
	}
	for _, top := range tops {
		declared := top
		if top.Kind == ir.Instance {
			declared = top.Origin
		}
		if d, ok := f.a.Lowered.Declaration(declared); ok && d.Decl.Body != nil && !directive.Generated(d.File) {
			fn := &function{fixer: f, Func: f.paths.Func(d.Decl), top: top, declaration: d, declared: map[scopedName]bool{}}
			// A closure that came with an inlined body is written elsewhere.
			written := slices.DeleteFunc(byTop[top], func(s *subject) bool { return !checked.Holds(d.Decl, s.pos) })
			fn.budget = maxTrials*int(d.Decl.End()-d.Decl.Pos()) + extraTrialBytes
			f.a.Program.Guard(&ir.Func{Display: declared.Display, Pos: declared.Pos}, func() { fn.treat(written) })
		}
	}
	return subjects
}

// isWrittenHere reports whether the site takes memory and stands in the source
// of the function that it belongs to.
func (f *fixer) isWrittenHere(s *subject) bool {
	if s.Node.Op == ir.Local && (!explain.IsVariable(s.Site) || s.Node.Type.Size() == 0) {
		return false
	}
	return s.pos.IsValid() && !f.a.Program.IsCopy(s.Pos())
}

func (fn *function) treat(subjects []*subject) {
	for _, s := range subjects {
		s.Cold, s.variable = fn.judge(s), fn.variable(s)
	}
	inTest := fn.isTestCode(fn.top)
	// Where several would work, the first is best.
	for _, propose := range []func(*subject) *proposal{
		fn.indexLocally, fn.copyPart, fn.copyInBranch, fn.indexElement, fn.cloneString, fn.formatString, fn.makeConstant, fn.stackBuffer,
	} {
		var proposals []*proposal
		for _, s := range subjects {
			if s.Fix != nil || inTest && s.Node.Op != ir.Local {
				continue
			}
			if p := propose(s); p != nil && fn.content(s.pos) != nil {
				p.subject, proposals = s, append(proposals, p)
			}
		}
		fn.try(proposals)
	}
	for _, s := range subjects {
		if s.Cold != nil {
			s.Remark = fn.remark(s.Cold)
		}
	}
}

// judge returns nil unless all of a site's flows leave on cold paths.
func (fn *function) judge(s *subject) *cold.Verdict {
	if !s.Escapes || !s.complete {
		return nil
	}
	host := fn.hostOf(s.pos)
	places := make([]token.Pos, len(s.flows))
	for i, flow := range s.flows {
		if places[i] = fn.lastPlace(flow, host); !places[i].IsValid() || !fn.MaySkip(s.pos, places[i]) {
			return nil
		}
	}
	return fn.verdict(s, places)
}

func (fn *function) verdict(s *subject, places []token.Pos) *cold.Verdict {
	birth := fn.At
	if s.Node.Op == ir.Local {
		birth = fn.Declaration
	}
	// The engine knows when the compiler lets iterations share a loop's variable.
	inRangeBody := s.Func.Kind == ir.RangeBody || s.Pos().Call != 0
	return fn.Judge(s.pos, birth(s.pos), s.InLoop || inRangeBody, places)
}

// lastPlace returns the last step of a flow that is taken in host itself.
func (fn *function) lastPlace(flow escape.Flow, host ast.Node) token.Pos {
	for i := len(flow) - 1; i >= 0; i-- {
		if pos := fn.placeOf(flow[i]); pos.IsValid() && fn.hostOf(pos) == host {
			return pos
		}
	}
	return token.NoPos
}

// placeOf returns where in the function's source a step is taken, or NoPos.
func (fn *function) placeOf(step escape.Step) token.Pos {
	if step.At == nil {
		return token.NoPos
	}
	if pos := fn.a.Program.Written(step.At.Pos).Token(); checked.Holds(fn.Decl.Body, pos) {
		return pos
	}
	return token.NoPos
}

// hostOf returns the innermost function around pos. A literal is not around its
// own start, where it is created.
func (fn *function) hostOf(pos token.Pos) ast.Node {
	for c := range fn.Tree.At(pos).Enclosing((*ast.FuncLit)(nil)) {
		if c.Node().Pos() != pos {
			return c.Node()
		}
	}
	return fn.Decl
}
