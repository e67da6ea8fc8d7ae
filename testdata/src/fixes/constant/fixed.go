// Package constant holds package-level variables that get boxed.
package constant

import "time"

var Latest any

type Code int

func (c Code) Error() string { return "code" }

// errBusy is returned often.
var errBusy Code = 503

type key string

// Defaults.
var (
	retries = 3
	// timeout is how long to wait.
	timeout     = 2 * time.Second // on each try
	userKey key = "user"
)

//go:noinline
func Busy(load int) error {
	if Code(load) < errBusy {
		return errBusy // want `^the interface's copy of errBusy allocates 8 B; nothing assigns to errBusy.* → make errBusy a constant`
	}
	return nil
}

//go:noinline
func Timeout() any {
	retries++
	Latest = timeout // want `→ make timeout a constant`
	return Latest
}

//go:noinline
func Key() any {
	return userKey // want `→ make userKey a constant`
}
