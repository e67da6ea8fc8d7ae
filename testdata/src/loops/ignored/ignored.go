package ignored

import "sync/atomic"

var ready atomic.Bool

func lines() {
	for !ready.Load() { //escape:ignore atomic-poll the writer is between two stores
	}
	//escape:ignore lock-spin another rule // want "^directive: .*nothing to ignore"
	for ready.Load() { // want "^atomic-poll"
	}
}

//escape:ignore empty-loop it is there to burn a core
func function() {
	for {
	}
}
