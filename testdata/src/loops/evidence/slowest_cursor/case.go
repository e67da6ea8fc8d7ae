package slowestcursor

import (
	"math"
	"sync/atomic"
)

func wait(cursors []*atomic.Int64, want int64) {
	for lowest(cursors) < want { // want "^atomic-poll"
	}
}

func lowest(cs []*atomic.Int64) int64 {
	low := int64(math.MaxInt64)
	for _, c := range cs {
		low = min(low, c.Load())
	}
	return low
}
