package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// findLoops fills in r.Loops and each block's Loop.
func findLoops(r *Routine, fn *ssa.Function) {
	// Dominator order puts a loop before those nested in it.
	for _, header := range fn.DomPreorder() {
		id := len(r.Loops)
		loop := Loop{Header: header.Index, Parent: r.Blocks[header.Index].Loop, Blocks: []int{header.Index}}
		pending := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *ssa.BasicBlock) bool { return !header.Dominates(pred) })
		if len(pending) == 0 {
			continue
		}
		r.Blocks[header.Index].Loop = id
		for i := 0; i < len(pending); i++ {
			if b := pending[i]; r.Blocks[b.Index].Loop != id {
				r.Blocks[b.Index].Loop = id
				loop.Blocks = append(loop.Blocks, b.Index)
				pending = append(pending, b.Preds...)
			}
		}
		loop.Ranges = header.Comment == "rangeindex.loop" || header.Comment == "rangeiter.loop" || header.Comment == "rangeint.body"
		loop.Delay = onlyCounts(r, loop)
		has := func(match func(Instr) bool) bool {
			return slices.ContainsFunc(loop.Blocks, func(b int) bool { return slices.ContainsFunc(r.Instrs[r.Blocks[b].First:r.Blocks[b].End], match) })
		}
		loop.Waits = has(func(in Instr) bool { return in.Op == Call && in.Text == "Cond.Wait" })
		loop.Parks = has(func(in Instr) bool { return in.Op == Receive || in.Op == Select && in.Is(Blocking) })
		r.Loops = append(r.Loops, loop)
	}
	for _, b := range fn.Blocks {
		if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			in := &r.Instrs[r.Blocks[b.Index].End-1]
			in.Flags |= flagIf(counted(r, test), Counted) |
				flagIf(b.Succs[0].Comment == "rangeint.body" && !b.Succs[0].Dominates(b) && !isDelay(r, b.Succs[0]), Skips)
		}
	}
}

func isDelay(r *Routine, b *ssa.BasicBlock) bool {
	loop := r.Blocks[b.Index].Loop
	return loop >= 0 && r.Loops[loop].Header == b.Index && r.Loops[loop].Delay
}

func onlyCounts(r *Routine, loop Loop) bool {
	phis := 0
	for _, b := range loop.Blocks {
		for i := r.Blocks[b].First; i < r.Blocks[b].End; i++ {
			switch r.Instrs[i].Op {
			case Phi:
				phis++
			case Add, Sub, Less, Copy, If, Jump:
			default:
				return false
			}
		}
	}
	return phis == 1
}

// counted reports whether test ends its loop when an index or iterator runs
// out, and nothing that the loop carries steers another branch or a call. One
// turn of such a loop stands for all.
func counted(r *Routine, test *ssa.If) bool {
	b := test.Block()
	loop := r.Blocks[b.Index].Loop
	if loop < 0 || !r.Inside(b.Succs[0].Index, loop) || r.Inside(b.Succs[1].Index, loop) {
		return false
	}
	header := b.Parent().Blocks[r.Loops[loop].Header]
	if b != header && b.Succs[0] != header {
		return false
	}
	found := false
	if extract, ok := test.Cond.(*ssa.Extract); ok {
		_, found = extract.Tuple.(*ssa.Next)
	}
	comparison, _ := test.Cond.(*ssa.BinOp)
	ordered := comparison != nil && comparison.Op != token.EQL && comparison.Op != token.NEQ

	var carried []ssa.Value
	seen := map[ssa.Value]bool{}
	carry := func(v ssa.Value) {
		if !seen[v] {
			seen[v] = true
			carried = append(carried, v)
		}
	}
	for _, in := range header.Instrs {
		if phi, ok := in.(*ssa.Phi); ok {
			carry(phi)
		}
	}
	for i := 0; i < len(carried); i++ {
		for _, user := range *carried[i].Referrers() {
			if !r.Inside(user.Block().Index, loop) {
				continue
			}
			switch user := user.(type) {
			case *ssa.If:
				if user != test {
					return false
				}
				found = found || ordered
			case ssa.CallInstruction:
				return false
			case *ssa.BinOp, *ssa.UnOp, *ssa.Convert, *ssa.ChangeType, *ssa.Phi:
				carry(user.(ssa.Value))
			}
		}
	}
	return found
}
