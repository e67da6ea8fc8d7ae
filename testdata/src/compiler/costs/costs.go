// Package costs has one small function for each entry of the inliner's cost table.
package costs

import (
	"encoding/binary"
	"math"
	"math/bits"
	"runtime"
	"sync/atomic"
	"unsafe"
)

type (
	inner struct{ a, b int }
	outer struct {
		inner
		p *inner
	}
	byPointer struct{ *outer }
	celsius   int
	doer      interface{ do() }
)

func (i inner) value() int { return i.a }
func (i *inner) pointer()  { i.b++ }

//go:noinline
func opaque() {}

//go:noinline
func two() (int, int) { return 1, 2 }

//go:noinline
func generic[T any](v T) {}

func small[T any](v T) T { return v }

var global func()

func empty()                  {}
func folded() int             { return 1 + 2*len("abc") }
func operators(a, b int) bool { return -a+^b<<1 > 0 && !(a == b) }
func blocks(a int) {
	{
		{
			_ = (a)
		}
	}
}
func define(x int)                      { y := x; _ = y }
func declare()                          { var y int; _ = y }
func declareSeveral()                   { var x, y = 1, 2; var u, v int; _, _, _, _ = x, y, u, v }
func redeclare()                        { a, b := two(); a, c := two(); _, _, _ = a, b, c }
func localDeclarations() int            { const k = 1; type t int; return k }
func update(p *int, s []int)            { *p++; s[0] += 2 }
func sameWidth(n int) int64             { return int64(n) }
func otherSign(n int) uint              { return uint(n) }
func named(n int) celsius               { return celsius(n) }
func toFloat(n int) float64             { return float64(n) }
func cast(p *int) *uint                 { return (*uint)(unsafe.Pointer(p)) }
func toInteger(p *int) uintptr          { return uintptr(unsafe.Pointer(p)) }
func reinterpret(f float64) uint64      { return *(*uint64)(unsafe.Pointer(&f)) }
func box(n int) any                     { return n }
func assert(i any) (int, bool)          { n, ok := i.(int); return n, ok }
func embedded(b byPointer) int          { return b.b }
func implicitAddress(o outer)           { o.pointer() }
func implicitDereference(o outer) int   { return o.p.value() }
func firstField(v *inner) *int          { return &v.a }
func secondField(v *inner) *int         { return &v.b }
func localField(v inner) *int           { return &v.a }
func wholeSlice(s []int) []int          { return s[0:len(s)] }
func threeIndexes(s []int) []int        { return s[1:2:3] }
func arrayPointer(a *[4]int) []int      { a[0] = 1; return a[:] }
func arraySlice(a [4]int) int           { return len(a[1:]) }
func call()                             { opaque() }
func callInlinable(a, b int) bool       { return operators(a, b) }
func callInterface(d doer)              { d.do() }
func callGlobal()                       { global() }
func callParameter(f func())            { f() }
func callCaptured(f func()) func()      { return func() { f() } }
func callGeneric()                      { generic(1) }
func callSmallGeneric() int             { return small(1) }
func literal()                          { global = func() { opaque(); opaque() } }
func methodValue(i *inner) func()       { return i.pointer }
func methodExpression() func(*inner)    { return (*inner).pointer }
func sliceLiteral() []int               { return []int{1, 2} }
func keyedLiteral() [4]int              { return [4]int{1: 1, 2} }
func structLiteral() *outer             { return &outer{inner{1, 2}, nil} }
func mapLiteral() map[int]inner         { return map[int]inner{1: {a: 1}} }
func makes() (map[int]int, chan int)    { return make(map[int]int), make(chan int) }
func makeSlice(n int) []int             { return make([]int, n, 8) }
func news(n int) (*int, *int)           { return new(int), new(n) }
func panics(n int)                      { panic(n) }
func panicsConstant()                   { panic("text") }
func assignsTwo() (a, b int)            { a, b = two(); return }
func returnsTwo() (int, int)            { return two() }
func passesTwo() bool                   { return operators(two()) }
func concatenates(a, b string) string   { return a + b + "c" }
func channels(c chan int)               { c <- <-c; close(c) }
func builtins(s []int) int              { clear(s); return max(copy(s, append(s, 1)), cap(s)) }
func complexes(a float64) float64       { return real(complex(a, a)) }
func variadic(all ...int)               {}
func callVariadic()                     { variadic(); variadic(1, 2) }
func intrinsics(n uint64) int           { return bits.TrailingZeros64(n) + bits.OnesCount64(n) }
func root(f float64) float64            { return math.Sqrt(f) + math.Abs(f) }
func atomics(n *int32, v *atomic.Int64) { atomic.AddInt32(n, 1); v.Store(1) }
func byteOrder(b []byte) uint32         { return binary.BigEndian.Uint32(b) }
func keepAlive(p *int)                  { runtime.KeepAlive(p) }

func conditions(a int) int {
	if b := a; b > 0 {
		return 1
	} else if true {
		return 2
	}
	return 3
}

func switches(a int, i any) int {
	switch a {
	case 1, 2:
		fallthrough
	default:
		a++
	}
	switch {
	case a > 1:
		break
	}
	switch v := i.(type) {
	case int:
		return v
	case nil, string:
	}
	switch i.(type) {
	case bool:
	}
	return 0
}

func loops(s []int) {
outer:
	for i := 0; i < 1; i++ {
		for range s {
			continue outer
		}
		for j, v := range s {
			s[j] = v
			goto end
		}
	}
end:
}

func selects(c chan int) (n int) {
	select {
	case <-c:
	case n = <-c:
	case v, ok := <-c:
		_, _ = v, ok
	case c <- 1:
	default:
	}
	return
}
