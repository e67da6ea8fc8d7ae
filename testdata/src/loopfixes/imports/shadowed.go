package imports

import "runtime"

var cpus = runtime.NumCPU()

func shadowed(runtime int) {
	for !ready.Load() { // want "atomic-poll"
	}
}
