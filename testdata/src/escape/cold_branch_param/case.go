// Package coldbranchparam takes a parameter's address only on a rare branch, yet pays for the heap copy on every call.
package coldbranchparam

type Reading struct {
	Sensor string
	Value  int64
}

var lastFault *Reading

// Accept allocates on every call.
//
//go:noinline
func Accept(r Reading) bool { // want `r \(24 B\) moves to the heap`
	if r.Value < 0 {
		lastFault = &r
		return false
	}
	return true
}

// AcceptFixed allocates only when it rejects.
//
//go:noinline
func AcceptFixed(r Reading) bool {
	if r.Value < 0 {
		kept := r // want `kept \(24 B\) moves to the heap`
		lastFault = &kept
		return false
	}
	return true
}
