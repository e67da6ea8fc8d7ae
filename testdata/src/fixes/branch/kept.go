package branch

import (
	"fmt"
	"iter"
	"log"
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

func LaterWrite(r Reading) { // want `no edit is offered, because r is used again on line 17`
	if r.Value < 0 {
		Last = &r
	}
	r.Value = 2
}

func LaterRead(r Reading, change func(*Reading)) int { // want `because r is used again on line 24`
	if r.Value < 0 {
		change(&r)
	}
	return r.Value
}

func Deferred(r Reading) { // want `because a pointer or a closure refers to r from line 28 on`
	defer func() { r.Value++ }()
	if r.Value < 0 {
		Last = &r
	}
}

func DeferredCall(r Reading) { // want `because a pointer or a closure refers to r`
	defer r.scale(2)
	if r.Value < 0 {
		Last = &r
	}
}

func Captured(r Reading) { // want `because a pointer or a closure refers to r`
	bump := func() { r.Value++ }
	if r.Value < 0 {
		Last = &r
	}
	bump()
}

func MethodValue(r Reading) { // want `because a pointer or a closure refers to r`
	scale := r.scale
	if r.Value < 0 {
		Last = &r
	}
	_ = scale(2)
}

func Repeated(r Reading, all []*Reading) { // want `because line 60 may run more than once for the same r`
	for i := range all {
		if i%2 == 0 {
			all[i] = &r
		}
	}
}

func Jumps(r Reading, all []*Reading) { // want `because line \d+ may run more than once`
again:
	if len(all) > 0 {
		all[0] = &r
		all = all[1:]
		goto again
	}
}

func Alias(r Reading) { // want `because a pointer or a closure refers to r`
	p := &r
	if r.Value < 0 {
		Last = &r
	}
	p.Value = 2
}

func (r *Reading) value() *int { return &r.Value }

func AliasFromCall(r Reading) { // want `because a pointer or a closure refers to r`
	p := r.value()
	if *p < 0 {
		Last = &r
	}
	*p = 2
}

func FallsThrough(r Reading, kind int) { // want `because r is used again`
	switch kind {
	case 0:
		Last = &r
		fallthrough
	case 1:
		r.Value++
	}
}

func InIterator(r Reading, seq iter.Seq[int]) { // want `r .* moves to the heap: [^→]* → [^;]*$`
	for n := range seq {
		if n < 0 {
			Last = &r
		}
	}
}

func NamedResult(bad bool) (r Reading) { // want `only a conditional path .* → copy r on the path that needs it`
	if bad {
		Last = &r
		Last.Value = 3
	}
	return
}

type guarded struct {
	mu sync.Mutex
	n  int
}

var lastGuarded *guarded

func Lock(n int) {
	g := guarded{n: n} // want `because g holds a lock`
	if n < 0 {
		lastGuarded = &g
	}
}

var lastText *strings.Builder

func SelfPointer(text string) {
	var b strings.Builder // want `because b may point to itself`
	b.WriteString(text)
	if text == "" {
		lastText = &b
	}
}

func Unsafe(r Reading) { // want `because the function uses unsafe or a finalizer`
	if r.Value < 0 {
		fmt.Println(unsafe.Pointer(&r))
	}
}

func Finalizer(r Reading) { // want `because the function uses unsafe or a finalizer`
	if r.Value < 0 {
		runtime.SetFinalizer(&r, func(*Reading) {})
	}
}

func recovers(r *Reading) {
	defer func() { _ = recover() }()
	Last = r
	panic("recovered")
}

func Recovered(r Reading) { // want `because r is used again`
	if r.Value < 0 {
		recovers(&r)
	}
	r.Value = 2
}

// The path that needs it is the normal one.
func Succeeds(value int) (*Reading, error) {
	r := Reading{Value: value} // want `its address is returned[^→]* → return r itself`
	if value < 0 {
		return nil, fmt.Errorf("negative")
	}
	return &r, nil
}

func TooLarge(bad bool) {
	var block [256 << 10]byte // want `larger than .* → work in smaller pieces`
	if bad {
		fmt.Println(&block)
	}
}

// Its callers keep n on their stacks, and would not if it grew.
func Inlined(n, a, b int) *int { // want `because Inlined would no longer be inlined`
	if n = n*a + a*b + b*n + n*a + a*b + b*n + n*a + a*b + b*n + n*a + a*b + b*n + n*a + a*b + b*n + n*a + a*b; n < 0 {
		return &n
	}
	return nil
}

// Failure need not be an error value.
func NotOK(value int) (*Reading, bool) {
	r := Reading{Value: value} // want `its address is returned[^→]* → return r itself`
	if value < 0 {
		return nil, false
	}
	return &r, true
}

func syntaxError() {}

func Reported(value int) *Reading {
	r := Reading{Value: value} // want `its address is returned[^→]* → return r itself`
	if value < 0 {
		syntaxError()
		return nil
	}
	return &r
}

func ConcreteError(value int) (*Reading, *Fault) {
	r := Reading{Value: value} // want `its address is returned[^→]* → return r itself`
	if value < 0 {
		return nil, &Fault{}
	}
	return &r, nil
}

// The compiler declares r before the loop, as only a return takes its address.
func Find(readings []Reading, value int) *Reading {
	for _, r := range readings { // want `because callers that inline Find could not keep the copy`
		if r.Value == value {
			return &r
		}
	}
	return nil
}

func Logged(r Reading) int { // want `its address is passed to log.Printf, which .* because r is used again`
	if r.Value < 0 {
		log.Printf("%v", &r)
	}
	return r.Value
}

const tracing = true

func AlwaysTraced(r Reading) { // want `global variable Last → make Last hold`
	if tracing {
		Last = &r
	}
}

func SwitchedAndUsed(x any) int {
	switch v := x.(type) {
	case Fault:
		return v.At.Value
	case Reading: // want `because v is used again`
		if v.Value < 0 {
			Last = &v
		}
		v.Value++
	}
	return 1
}
