// Package rule names every kind of finding.
//
// A finding's rule is its analysis.Diagnostic.Category. Users type these names
// in flags and directives, so they never change.
package rule

// A Name identifies a rule.
type Name string

// The rules of heapescape.
const (
	Returned     Name = "returned"
	MapStore     Name = "map-store"
	SliceStore   Name = "slice-store"
	PointerStore Name = "pointer-store"
	Global       Name = "global"
	Channel      Name = "channel"
	Call         Name = "call"
	Interface    Name = "interface"
	Closure      Name = "closure"
	Goroutine    Name = "goroutine"
	Loop         Name = "loop"
	TooLarge     Name = "too-large"
	Avoidable    Name = "avoidable"

	NoAlloc   Name = "noalloc"
	Stack     Name = "stack"
	NoLeak    Name = "noleak"
	Directive Name = "directive"
)

// The rules of yieldloop.
const (
	SelectDefault Name = "select-default"
	StickyError   Name = "sticky-error"
	DoneIgnored   Name = "done-ignored"
	ClosedChan    Name = "closed-chan"
	AtomicPoll    Name = "atomic-poll"
	StatePoll     Name = "state-poll"
	LockSpin      Name = "lock-spin"
	PlainFlag     Name = "plain-flag"
	EmptyLoop     Name = "empty-loop"
	ClockPoll     Name = "clock-poll"
)

// Internal marks code that a pass failed to analyse. It cannot be disabled or
// ignored, so that a failure is never taken for a clean result.
const Internal Name = "internal"

// Escapes lists the rules that report a value on the heap.
func Escapes() []Name {
	return []Name{
		Returned, MapStore, SliceStore, PointerStore, Global, Channel, Call,
		Interface, Closure, Goroutine, Loop, TooLarge, Avoidable,
	}
}

// Contracts lists the rules that report a broken or malformed directive.
func Contracts() []Name { return []Name{NoAlloc, Stack, NoLeak, Directive} }

// Loops lists the rules that report a busy loop.
func Loops() []Name {
	return []Name{
		SelectDefault, StickyError, DoneIgnored, ClosedChan, AtomicPoll,
		StatePoll, LockSpin, PlainFlag, EmptyLoop, ClockPoll,
	}
}
