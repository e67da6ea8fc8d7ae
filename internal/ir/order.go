package ir

// A BottomUp visits groups of functions that refer to one another, callees
// first. The order matches the compiler's, since inside a cycle it decides
// inline costs. A closure with captures stays in the group of its parent.
type BottomUp struct {
	// Enter prepares a function's body, or returns false to leave it out.
	Enter func(*Func) bool
	Visit func(group []*Func)

	index map[*Func]int
	stack []*Func
}

const finished = 1 << 30

// From visits fn and all that it refers to, except what was visited before.
func (b *BottomUp) From(fn *Func) {
	if b.index == nil {
		b.index = map[*Func]int{}
	}
	b.search(fn)
}

// search returns the lowest index on the stack that fn reaches.
func (b *BottomUp) search(fn *Func) int {
	if index, seen := b.index[fn]; seen {
		return index
	}
	if !b.Enter(fn) {
		b.index[fn] = finished
		return finished
	}
	own := len(b.stack)
	b.index[fn] = own
	b.stack = append(b.stack, fn)
	lowest := own
	if fn.Body != nil {
		Walk(fn.Body, func(n *Node) {
			if n.Func != nil && n.Op != Inlined {
				lowest = min(lowest, b.search(n.Func))
			}
		})
	}
	if lowest < own || fn.Captive() {
		return lowest
	}
	group := append([]*Func(nil), b.stack[own:]...)
	b.stack = b.stack[:own]
	for _, member := range group {
		b.index[member] = finished
	}
	b.Visit(group)
	return finished
}
