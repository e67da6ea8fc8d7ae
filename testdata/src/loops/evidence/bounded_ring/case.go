package boundedring

import "sync/atomic"

type cell struct {
	seq atomic.Uint64
	v   int
}

type q struct {
	pos   atomic.Uint64
	cells [8]cell
}

func (x *q) Put(v int) bool {
	pos := x.pos.Load()
	for {
		c := &x.cells[pos&7]
		d := int64(c.seq.Load()) - int64(pos)
		if d == 0 {
			if x.pos.CompareAndSwap(pos, pos+1) {
				c.v = v
				c.seq.Store(pos + 1)
				return true
			}
		} else if d < 0 {
			return false
		} else {
			pos = x.pos.Load()
		}
	}
}
