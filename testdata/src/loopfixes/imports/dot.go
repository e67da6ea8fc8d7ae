package imports

import . "runtime"

func dot() int {
	for !ready.Load() { // want "atomic-poll"
	}
	return NumCPU()
}
