package cycle

import (
	"maps"
	"slices"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

// This file holds what the code before a loop says about the state in it.

// assumeEntry assumes the conditions on the way into the loop.
func (r *run) assumeEntry(b int) {
	code := r.top.code
	for range maxDefinitions {
		preds := slices.DeleteFunc(slices.Clone(code.Blocks[b].Preds), func(pred int) bool { return code.Inside(pred, r.loop) })
		if len(preds) != 1 {
			return
		}
		pred := &code.Blocks[preds[0]]
		if slices.ContainsFunc(code.Instrs[pred.First:pred.End], func(in flow.Instr) bool { return in.Op == flow.Call && effect.Exits(in.Text) }) {
			r.stop("the call before the loop does not return")
		}
		r.require(r.assumeEdge(r.constraints, preds[0], b))
		b = preds[0]
	}
}

func ruledOut(name string) string {
	return "the path needs a value of " + name + " that the code before the loop rules out"
}

// unmetMerge names a variable that branches before the loop assign, if none of
// them gives it a value that suits the cycle, as when a zero gets a default.
func (r *run) unmetMerge() string {
	code := r.top.code
	for _, index := range slices.Sorted(maps.Keys(r.top.known)) {
		phi := &code.Instrs[index]
		want, constrained := r.constraints[relation{x: r.top.known[index]}]
		if phi.Op != flow.Phi || !constrained {
			continue
		}
		b := slices.IndexFunc(code.Blocks, func(block flow.Block) bool { return index < block.End })
		loop, met := code.Blocks[b].Loop, false
		for edge, pred := range code.Blocks[b].Preds {
			switch {
			case met || phi.Args[edge] == index:
			case loop >= 0 && code.Loops[loop].Header == b && code.Inside(pred, loop):
				met = true // an earlier trip may have given it any value
			default:
				c := maps.Clone(r.constraints)
				met = r.assumeEdge(c, pred, b) && c.restrict(r.top.before(phi.Args[edge]), want)
			}
		}
		if !met {
			return r.top.known[index].String()
		}
	}
	return ""
}

// defaulted reports whether code before the loop replaces every value of a field or
// package variable that the step could have read, with one that does not suit the cycle.
func (r *run) defaulted(step *Step) bool {
	code := r.top.code
	isPlace := func(address int) bool { return step.Var.IsValid() && code.Instrs[address].Var == step.Var }
	for b, block := range code.Blocks {
		if len(block.Preds) != 1 || block.High > r.Low {
			continue
		}
		guard := &code.Blocks[block.Preds[0]]
		test := &code.Instrs[guard.End-1]
		i := slices.IndexFunc(code.Instrs[block.First:block.End], func(in flow.Instr) bool { return in.Op == flow.Store && isPlace(in.Args[0]) })
		if i < 0 || test.Op != flow.If {
			continue
		}
		cond := r.top.pure(&code.Instrs[test.Args[0]], func(index int) *term {
			if in := &code.Instrs[index]; in.Op == flow.Load && isPlace(in.Args[0]) {
				return step.value
			}
			return r.top.before(index)
		})
		stored := r.top.before(code.Instrs[block.First+i].Args[1])
		if cond != nil && !r.possible(cond, guard.Succs[0] != b) && !maps.Clone(r.constraints).restrict(stored, r.bounds(step.value)) {
			return true
		}
	}
	return false
}

// assumeEdge adds the condition of an edge before the loop, and reports whether
// it is consistent.
func (r *run) assumeEdge(c constraints, from, to int) bool {
	block := &r.top.code.Blocks[from]
	last := &r.top.code.Instrs[block.End-1]
	return last.Op != flow.If || block.Succs[0] == block.Succs[1] || c.assume(r.top.before(last.Args[0]), block.Succs[0] == to)
}
