package cold

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"sort"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"example.com/govet-escape/internal/checked"
)

// maxBlocks bounds one search.
const maxBlocks = 1500

// rank sets what lets a search stop early.
func rank(blocks []block) {
	var postorder []*block
	var descend func(*block)
	descend = func(b *block) {
		b.order = -1
		for _, next := range b.Succs {
			if blocks[next.Index].order == 0 {
				descend(&blocks[next.Index])
			}
		}
		postorder = append(postorder, b)
	}
	descend(&blocks[0])
	slices.Reverse(postorder)
	// spread calls mark on b, and on the predecessors of each block that it accepts.
	var spread func(b *block, mark func(*block) bool)
	spread = func(b *block, mark func(*block) bool) {
		if mark(b) {
			for _, source := range b.Preds {
				spread(&blocks[source.Index], mark)
			}
		}
	}
	for i, b := range postorder {
		b.order = i + 1
		spread(b, func(source *block) bool {
			first := source.earliest == 0
			source.earliest = cmp.Or(source.earliest, b.order)
			return first
		})
		if b.returns {
			spread(b, func(source *block) bool {
				first := !source.succeeds && source.kind == Normal
				source.succeeds = source.kind == Normal
				return first
			})
		}
	}
}

// walk calls visit for each run of instructions that can follow start before
// control gets to barrier. Visit tells whether to go on beyond the run. Walk
// reports whether it saw them all.
func walk(start, barrier Point, successors func(*block) []*block, visit func(b *block, from, to int) bool) (complete bool) {
	mark, seen := new(byte), 0
	for stack := []Point{{start.block, start.index + 1}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if at.block == barrier.block && at.index <= barrier.index {
			visit(at.block, at.index, barrier.index+1)
			continue
		}
		if !visit(at.block, at.index, len(at.block.Instrs)) {
			continue
		}
		for _, next := range successors(at.block) {
			if next.mark != mark {
				next.mark, seen, stack = mark, seen+1, append(stack, Point{next, 0})
			}
		}
		if seen > maxBlocks {
			return false
		}
	}
	return true
}

func inAnyBuild(b *block) []*block { return b.next }

// inThisBuild leaves out the side of a branch that a constant rules out.
func inThisBuild(b *block) []*block {
	if branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok && len(b.next) == 2 {
		if condition, ok := branch.Cond.(*ssa.Const); ok && constant.BoolVal(condition.Value) {
			return b.next[:1]
		} else if ok {
			return b.next[1:]
		}
	}
	return b.next
}

// A pointSet holds the indices of some points, by block.
type pointSet struct {
	indices map[*block][]int
	latest  int // the highest order among the blocks
}

func setOf(points []Point) pointSet {
	set := pointSet{indices: make(map[*block][]int, len(points))}
	for _, p := range points {
		if p.Valid() {
			set.indices[p.block], set.latest = append(set.indices[p.block], p.index), max(set.latest, p.block.order)
		}
	}
	return set
}

// isBehind reports whether no way leads from b to any of the points.
func (s pointSet) isBehind(b *block) bool { return b.earliest > s.latest }

func (s pointSet) find(b *block, from, to int) Point {
	for _, index := range s.indices[b] {
		if from <= index && index < to {
			return Point{b, index}
		}
	}
	return Point{}
}

// Follows reports whether one of the targets may run after start, while the
// variable that is declared at birth is still the same one. It returns that
// target, unless the search was cut short.
func Follows(start, birth Point, targets ...Point) (target Point, found bool) {
	set := setOf(targets)
	complete := walk(start, birth, inAnyBuild, func(b *block, from, to int) bool {
		if !target.Valid() {
			target = set.find(b, from, to)
		}
		return !target.Valid() && !set.isBehind(b)
	})
	return target, target.Valid() || !complete
}

// Avoids reports whether a normal path leads from birth to a return, or to
// birth again, and misses all the places.
func Avoids(birth Point, places ...Point) (found bool) {
	set, again := setOf(places), setOf([]Point{birth})
	walk(birth, birth, inThisBuild, func(b *block, from, to int) bool {
		if found || b.kind != Normal || set.find(b, from, to).Valid() {
			return false
		}
		found = b.returns || b.succeeds && set.isBehind(b) || again.find(b, from, to).Valid()
		return !found
	})
	return found
}

// MaySkip reports whether the syntax shows a way from birth around a place: the
// place is in a branch, or a jump or a return that succeeds comes between.
// It costs no SSA.
func (f *Func) MaySkip(birth, place token.Pos) bool {
	for c := range f.Tree.At(place).Enclosing() {
		if checked.Holds(c.Node(), birth) {
			break
		}
		if IsBranch(c) {
			return true
		}
	}
	// The return that holds the place is no way around it.
	i := sort.Search(len(f.exits), func(i int) bool { return f.exits[i] > birth })
	return i < len(f.exits) && f.Tree.At(f.exits[i]).Node().End() <= place
}

// IsRare reports whether pos is on an error or panic path that a call may skip.
func (f *Func) IsRare(pos token.Pos) bool {
	if !f.MaySkip(f.Decl.Pos(), pos) {
		return false
	}
	p := f.At(pos)
	return p.Valid() && p.Kind() != Normal
}

// IsBranch reports whether a node may be skipped although its parent runs.
func IsBranch(c inspector.Cursor) bool {
	kind, _ := c.ParentEdge()
	switch kind {
	case edge.IfStmt_Body, edge.IfStmt_Else, edge.CaseClause_Body, edge.CommClause_Body:
		return true
	case edge.BinaryExpr_Y:
		op := c.Parent().Node().(*ast.BinaryExpr).Op
		return op == token.LAND || op == token.LOR
	}
	return false
}

// A Verdict says that only cold places need an allocation.
type Verdict struct {
	Kind   Kind        // the least rare among the places; Normal means conditional
	Places []token.Pos // in order
	// InLoop tells whether iterations pay for it, rather than calls, and Always
	// whether every one of them gets as far as the allocation.
	InLoop, Always bool
}

// Judge returns the verdict on places, for an allocation at pos that birth
// makes, once or in a loop. It returns nil unless they are cold.
func (f *Func) Judge(pos token.Pos, birth Point, inLoop bool, places []token.Pos) *Verdict {
	if !birth.Valid() || birth.Kind() != Normal {
		return nil
	}
	v := &Verdict{Kind: Panic, InLoop: inLoop, Places: slices.Compact(slices.Sorted(slices.Values(places)))}
	points := make([]Point, len(v.Places))
	for i, place := range v.Places {
		p := f.At(place)
		if !p.Valid() || !p.Beside(birth) {
			return nil
		}
		// One allocation may well serve a place many times.
		if _, repeats := Follows(p, birth, p); repeats {
			return nil
		}
		points[i], v.Kind = p, min(v.Kind, p.Kind())
	}
	if !Avoids(birth, points...) {
		return nil
	}
	v.Always = f.isUnconditional(pos, v.InLoop)
	return v
}

// isUnconditional reports whether no branch or exit comes before pos in its
// innermost loop, or else in its function.
func (f *Func) isUnconditional(pos token.Pos, inLoop bool) bool {
	var start token.Pos
search:
	for c := range f.Tree.At(pos).Enclosing() {
		if IsBranch(c) {
			return false
		}
		switch start = c.Node().Pos(); c.Node().(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if inLoop {
				break search
			}
		case *ast.CaseClause:
			return false
		case *ast.FuncLit, *ast.FuncDecl:
			break search
		}
	}
	i := sort.Search(len(f.exits), func(i int) bool { return f.exits[i] > start })
	return i == len(f.exits) || f.exits[i] > pos
}
