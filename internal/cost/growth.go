package cost

import (
	"go/token"
	"slices"

	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

func (b *body) appendCall(n *ir.Node, escapes, inLoop bool) Cost {
	size, u := n.Type.Elem().Size(), b.usage()
	added := u.added(n)
	if size == 0 || added == 0 {
		return free("as it adds no bytes")
	}
	if u.removesElements(n) {
		return free("as it only closes a gap")
	}
	old := u.extent(n.List[0])
	length := old.length + added
	if v := u.grows[n]; v != nil {
		length = u.extent(v.Node).length // which includes this append
	}
	if length <= old.capacity {
		return free("as the slice has room")
	}
	canBuffer := !n.Has(ir.Spread) && size <= stackBuffer
	switch value := ir.StaticValue(n.List[0]); {
	case canBuffer && n.List[0].Op == ir.Local && u.bufferExit(n.List[0].Var) != nil:
		return provided("if the slice must grow beyond a 32 B buffer on the stack")
	case length <= stackBuffer/size && b.startsInBuffer(n, inLoop):
		return free(fitsBuffer)
	case (value.Op == ir.Nil || value.Op == ir.SliceLit) && !n.Has(ir.Spread) && (escapes || length > stackBuffer/size):
		return Cost{Class: Always}
	}
	return provided("if the slice must grow")
}

// removesElements recognises append(s[:i], s[i+1:]...).
func (u *usage) removesElements(n *ir.Node) bool {
	head, tail := n.List[0], n.List[1]
	if !n.Has(ir.Spread) || head.Op != ir.Slice || tail.Op != ir.Slice || !head.X.Type.Is(layout.Slice) || !samePlace(head.X, tail.X) {
		return false
	}
	end, resume := head.List[1], tail.List[0]
	if end == nil || resume == nil || head.List[0] != nil || head.List[2] != nil || tail.List[1] != nil {
		return false
	}
	return resume.Op == ir.Binary && resume.Token() == token.ADD && samePlace(resume.X, end) && resume.Y.Op == ir.Const &&
		u.bounds(resume.Y).within(unbounded-1) && end.Type.Is(layout.Int)
}

func samePlace(a, b *ir.Node) bool {
	switch {
	case a.Op != b.Op || len(a.Init)+len(b.Init) > 0:
		return false
	case a.Op == ir.Field, a.Op == ir.FieldOfPtr, a.Op == ir.Deref:
		return a.Int == b.Int && samePlace(a.X, b.X)
	}
	return a == b // a variable has one node
}

// startsInBuffer reports whether the slice that n appends to is sure to get the
// buffer on the stack. Only the first append to a variable can give it that,
// once in a call, and only while the slice is empty.
//
//	var s []int; s = append(s, 1); s = append(s, 2)
func (b *body) startsInBuffer(n *ir.Node, inLoop bool) bool {
	u, old := b.usage(), n.List[0]
	takesBuffer := func(n *ir.Node) bool {
		site := b.verdict(n)
		return site.Graph != nil && !site.Escapes && !n.Has(ir.Spread) && len(n.List) > 1
	}
	if old.Op != ir.Local {
		return !inLoop && takesBuffer(n) && u.extent(old).length == 0
	}
	v := u.variable(old.Var)
	if v.captured || v.inLoop || u.jumps || old.Var.AddrTaken || !takesBuffer(v.appends[0].value) {
		return false
	}
	if u.grows[n] == nil {
		return !inLoop && len(v.appends) == 1 && u.extent(old).length == 0
	}
	// Each write after the first is one of the appends.
	same := func(write, call use) bool { return write.value == call.value }
	start := v.writes[0].value
	return slices.EqualFunc(v.writes[1:], v.appends, same) && start != nil && u.extent(start) == extent{} &&
		startsWithNoCapacity(start) && (len(v.appends) == 1 || !v.appends[0].optional)
}

func startsWithNoCapacity(n *ir.Node) bool {
	if n = ir.StaticValue(n); n.Op == ir.MakeSlice {
		capacity, known := escape.ConstantCapacity(n)
		return known && capacity == 0
	}
	return n.Op == ir.Nil || n.Op == ir.SliceLit
}

// bufferExit returns the statement before which the compiler copies a slice from
// its stack buffer to the heap, or nil if it does not treat v that way. It does
// for a variable that is built by appends, has no alias, and is handed on in one
// place.
//
//	var s []int
//	for x := range n { s = append(s, x) }
//	return s // the copy is made here
func (u *usage) bufferExit(variable *ir.Var) *ir.Node {
	v := u.variable(variable)
	if v.captured || v.uses != v.plainUses || len(v.handovers) != 1 || len(v.handovers[0].loops) > 0 || v.appendWeight < 2 ||
		variable.Type.Elem().Size() > stackBuffer {
		return nil
	}
	return v.handovers[0].value
}

func (b *body) bufferExits() (sites []Site) {
	seen := map[*ir.Node]bool{}
	for _, e := range b.events {
		if e.node.Op != ir.Append || e.node.Has(ir.Spread) || e.node.Type.Elem().Size() == 0 {
			continue
		}
		if old := e.node.List[0]; old.Op == ir.Local && !seen[old] {
			seen[old] = true
			if exit := b.usage().bufferExit(old.Var); exit != nil {
				site := escape.Site{Node: old, Func: b.fn, Escapes: true}
				sites = append(sites, Site{site, exit.Pos, provided("if the slice is still in its 32 B buffer on the stack")})
			}
		}
	}
	return sites
}

func hasLargeEntries(t *layout.Type) bool {
	return slices.ContainsFunc(t.Underlying().Parts, func(part *layout.Type) bool { return part.Size() > maxInlineEntry })
}

func (b *body) makeMap(n *ir.Node, escapes bool) Cost {
	entries := interval{int64(len(n.List)), int64(len(n.List))}
	if n.Op == ir.MakeMap {
		entries = b.usage().bounds(n.X)
	}
	switch {
	case escapes:
		return Cost{Class: Always}
	case entries.low > smallMap:
		return Cost{Class: Always, Clause: "as the stack has room for only 8 entries"}
	case entries.high > smallMap:
		return provided("if it is for more than 8 entries")
	case len(n.List) > 0 && hasLargeEntries(n.Type):
		return Cost{Class: Always, Clause: "as keys and elements over 128 B are kept on the heap"}
	}
	return Cost{}
}

func (b *body) mapStore(n *ir.Node) Cost {
	switch {
	case hasLargeEntries(n.X.Type):
		return provided("if the key is new or the map must grow")
	case n.X.Op == ir.Local && b.staysSmall(n.X.Var):
		return free("as the map never outgrows its 8 entries on the stack")
	}
	return provided("if the map must grow")
}

// staysSmall reports whether a map is on the stack, has no alias, and gets so
// few stores that it stays there.
func (b *body) staysSmall(variable *ir.Var) bool {
	made := variable.OnlyValue()
	if made == nil || made.Op != ir.MakeMap && made.Op != ir.MapLit {
		return false
	}
	if site := b.verdict(made); site.Graph == nil || b.makeMap(made, site.Escapes).Class != Free {
		return false
	}
	u := b.usage()
	v, entries := u.variable(variable), int64(len(made.List))
	for _, store := range v.stores {
		entries += u.times(store)
	}
	return !v.captured && v.uses == v.plainUses && entries <= smallMap
}
