package escape

import "example.com/govet-escape/internal/ir"

// LeaksBeyond is like Leaks for what lies some dereferences further from the
// parameter than the nearest thing that leaks. More ways may lead out from there.
//
//	g = p; h = *p // **p leaks by both statements, *p only by the first
func (s Site) LeaksBeyond(further int) (flows []Flow, complete bool) {
	derefs := s.Graph.locations[s.at].leaks.To(ir.Heap)
	if derefs < 0 {
		return nil, true
	}
	return s.Graph.flows(s.at, derefs+further)
}

// Holders returns the variables and storage from which the site can be reached,
// each with the most dereferences that lead to its address. The site has -1.
func (s Site) Holders() map[*ir.Node]int {
	g := s.Graph
	g.indexOutgoing()
	levels := map[place]int{s.at: -1}
	for queue := []place{s.at}; len(queue) > 0; queue = queue[1:] {
		for _, i := range g.outgoing[queue[0]] {
			e := &g.edges[i]
			level := levels[e.src] - int(e.derefs)
			if known, seen := levels[e.dst]; e.dst != s.at && 0 <= level && level <= maxLevel && (!seen || known < level) {
				levels[e.dst], queue = level, append(queue, e.dst)
			}
		}
	}
	holders := make(map[*ir.Node]int, len(levels))
	for at, level := range levels {
		if n := g.locations[at].node; n != nil {
			holders[n] = level
		}
	}
	return holders
}
