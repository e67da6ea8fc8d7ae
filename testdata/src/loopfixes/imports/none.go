package imports

// none is in a file that imports nothing.
func none() {
	for !ready.Load() { // want "atomic-poll"
	}
	for ready.Load() { // want "atomic-poll"
	}
}
