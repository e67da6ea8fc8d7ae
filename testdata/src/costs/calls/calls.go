// Package calls has functions whose allocations are in what they call. A name
// that ends in Unproved is of one that is clean for a reason we cannot see.
package calls

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"costs/lib"
)

type counter struct{ n int }

func (c *counter) add(n int)     { c.n += n }
func (c counter) leak(n int)     { lib.Kept = &n }
func (c counter) String() string { return strconv.Itoa(c.n + 1000) }

type adder interface{ add(int) }

type leaker struct{ counter }

var (
	text    = strings.Repeat("ab cd ", 400)
	data    = []byte(text)
	numbers = []int{5, 3, 8, 1}
	ages    = map[string]int{"a": 1}
	seed    = maphash.MakeSeed()
	hook    = lib.Deep
	adding  = adder(new(counter))

	mu     sync.Mutex
	rw     sync.RWMutex
	once   sync.Once
	wg     sync.WaitGroup
	cond   = sync.NewCond(&mu)
	cache  sync.Map
	pool   = sync.Pool{New: func() any { return new(counter) }}
	shared atomic.Pointer[counter]
	value  atomic.Value
	global counter

	Int    int
	Bool   bool
	Any    any
	String string
	Ints   []int
)

func quiet(n int) { Int = n }

func even(n int) bool { return n == 0 || odd(n-1) }
func odd(n int) bool  { return n != 0 && even(n-1) }

//go:noinline
func ping(n int) {
	if n > 0 {
		pong(n - 1)
	}
}

//go:noinline
func pong(n int) {
	if ping(n); n == 3 {
		lib.Deep(n)
	}
}

//go:noinline
func left(n int, f, g func(int)) {
	if f(n); n > 0 {
		right(n-1, f, g)
	}
}

//go:noinline
func right(n int, f, g func(int)) { left(n, g, f) }

func rescue(int) { _ = recover() }

// Other functions and packages.

func Inlined(n int)     { Int = *lib.Small(n) }
func InlinedKept(n int) { lib.Kept = lib.Small(n) }
func NotInlined(n int)  { Int = *lib.Large(n) }
func Deep(n int)        { lib.Deep(n) }
func Rare(n int) {
	if n == 33 {
		lib.Deep(n)
	}
}
func Dead(n int) {
	if false {
		lib.Deep(n)
	}
}
func Recursive(n int)         { Bool = even(n) }
func RecursiveLeak(n int)     { ping(n) }
func Deferred(n int)          { defer quiet(n) }
func DeferredLeak(n int)      { defer lib.Deep(n) }
func DeferredLiteral(n int)   { defer func() { lib.Deep(n) }() }
func Method(n int)            { var c counter; c.add(n); Int = c.n }
func Promoted(n int)          { leaker{}.leak(n) }
func Devirtualized(n int)     { var a adder = &global; a.add(n) }
func InterfaceUnproved(n int) { adding.add(n) }
func InterfaceLeak(n int)     { Any = &global; String = Any.(fmt.Stringer).String() }
func GlobalFunc(n int)        { hook(n) }

// Functions as values.

func Callback(n int)          { lib.Apply(n, quiet) }
func CallbackLeak(n int)      { lib.Apply(n, lib.Deep) }
func CallbackLiteral(n int)   { lib.Apply(n, func(k int) { Int = k + n }) }
func CallbackMoves(n int)     { lib.Apply(n, func(k int) { lib.Kept = &k }) }
func CallbackUnused(n int)    { lib.Ignore(n, lib.Deep) }
func CallbackReplaced(n int)  { lib.Swap(n, quiet) }
func CallbackMethod(n int)    { lib.Apply(n, global.add) }
func CallbackBound(n int)     { lib.Apply(n, global.leak) }
func CallbackCycle(n int)     { left(n, quiet, quiet) }
func CallbackCycleLeak(n int) { left(n, quiet, lib.Deep) }
func CallbackSupplied(n int)  { lib.Supply(n, func(k int, f func(int)) { f(k) }) }
func Chosen(n int) {
	f := quiet
	if n > 4 {
		f = global.add
	}
	f(n)
}
func ChosenLeak(n int) {
	f := quiet
	if n > 4 {
		f = lib.Deep
	}
	f(n)
}
func ChosenByPointer(n int) { f := quiet; p := &f; *p = lib.Deep; f(n) }
func ChosenByClosure(n int) { f := quiet; lib.Apply(n, func(int) { f = lib.Deep }); f(n) }
func SelfCalling(n int) {
	var f func(int)
	f = func(k int) {
		if k > 0 {
			f(k - 1)
		}
	}
	f(n)
}
func MethodExpr(n int) { f := (*counter).add; f(&global, n) }

// Iterators.

func Iterate(n int) {
	for x := range lib.Digits {
		Int += x
	}
}
func IterateLeak(n int) {
	for x := range lib.Digits {
		lib.Deep(x)
	}
}
func IterateReturn(n int) {
	for x := range lib.Digits {
		if x == n {
			return
		}
	}
}
func IterateDefer(n int) {
	for x := range lib.Digits {
		defer quiet(x)
	}
}
func IterateSlice(n int) {
	for _, x := range slices.Backward(numbers) {
		Int += x
	}
}
func IterateKeys(n int) {
	for k := range maps.Keys(ages) {
		Int += len(k)
	}
}
func IterateSplit(n int) {
	for part := range strings.SplitSeq(text[:n], " ") {
		Int += len(part)
	}
}
func IterateFields(n int) {
	for part := range strings.FieldsSeq(text[:n]) {
		Int += len(part)
	}
}
func IterateOpaque(n int) { lib.Drive(lib.Digits) }

// Generic code.

func GenericPointer(n int)  { Any = lib.Box(&global) }
func GenericBox(n int)      { Any = lib.Box(n) }
func GenericMax(n int)      { Int = lib.Max(n, 3); String = lib.Max(text, "b") }
func GenericValue(n int)    { f := lib.Max[int]; Int = f(n, 3) }
func GenericMethod(n int)   { String = lib.Stringify(&global) }
func GenericLate(n int)     { lib.Order(numbers) }
func GenericLateLeak(n int) { Ints = lib.Copy(numbers) }

// Panics.

func PanicMessage(n int) {
	if n < 0 {
		panic(fmt.Sprintf("n is %d", n))
	}
}
func PanicError(n int) {
	switch {
	case n < 0:
		err := errors.New(text)
		panic(err)
	default:
		Int = n
	}
}
func PanicHelper(n int) {
	if n < 0 {
		lib.Fail(strconv.Itoa(n))
	}
}
func PanicInCallee(n int) { lib.Check(n) }
func PanicAfterLoop(n int) {
	if n < 0 {
		s := ""
		for range 3 {
			s += text
		}
		panic(s)
	}
}
func PanicMaybe(n int) {
	if n > 8 {
		String = strconv.Itoa(n)
		if n < 0 {
			panic(String)
		}
	}
}
func PanicOrFound(n int) {
	for _, x := range numbers {
		lib.Deep(x)
		if x == 1 {
			return
		}
	}
	panic("absent")
}
func PanicOrBreak(n int) {
	for {
		lib.Deep(n)
		if n >= 0 {
			break
		}
		panic(n)
	}
}
func PanicShortCut(n int) { lib.Deep(n); Bool = n >= 0 || func() bool { panic(n) }() }
func PanicMovesEarly(n int) {
	x := n
	if n < 0 {
		panic(&x)
	}
}
func Recovers(n int)       { defer func() { _ = recover() }(); Int = n }
func RecoversOwn(n int)    { defer func() { _ = recover() }(); panic(n + 1000) }
func RecoversCallee(n int) { defer rescue(n); lib.Check(-n) }
func RecoversBelow(n int)  { RecoversOwn(n) }

var (
	rescuer = rescue
	rescues = adder(catcher{})
)

type catcher struct{}

func (catcher) add(int) { _ = recover() }

func RecoversByValue(n int)    { defer rescuer(n); panic(n + 1000) }
func RecoversByMethod(n int)   { defer rescues.add(n); panic(n + 1000) }
func RecoversCallback(n int)   { lib.Try(-n, lib.Check) }
func RecoversLiteral(n int)    { lib.TryBelow(n, func(n int) { panic(n + 1000) }) }
func RecoversInClosure(n int)  { lib.TryInClosure(-n, lib.Check) }
func RecoversNoCallback(n int) { lib.Try(n, func(int) {}) }

// The standard library.

func CountByte(n int) {
	Int = bytes.Count(data[:n], []byte{'\n'}) + bytes.Count(data[:n], []byte("ab"))
}
func CountRunes(n int) { Int = bytes.Count(accents[:n], []byte{}) }

var accents = bytes.Repeat([]byte("é"), 1200)

func Mutex(n int) { mu.Lock(); defer mu.Unlock(); Int = n }
func TryLock(n int) {
	if mu.TryLock() {
		mu.Unlock()
	}
}
func RWMutex(n int)   { rw.RLock(); rw.RUnlock(); rw.Lock(); rw.Unlock() }
func Once(n int)      { once.Do(func() { Int = n }) }
func OnceLeak(n int)  { var o sync.Once; o.Do(func() { lib.Deep(n) }) }
func WaitGroup(n int) { wg.Add(1); wg.Done(); wg.Wait() }
func Cond(n int) {
	cond.Signal()
	cond.Broadcast()
	if n < 0 {
		cond.Wait()
	}
}
func SyncMap(n int) { _, Bool = cache.Load("k") }
func PoolPut(n int) {
	if n < 0 {
		pool.Put(&global)
	}
}
func PoolGet(n int) { Any = pool.Get() }
func Atomic(n int) {
	lib.Total.Add(1)
	shared.Store(&global)
	Int = shared.Load().n
	value.Store(&global)
	Any = value.Load()
}
func Gosched(n int)        { runtime.Gosched(); runtime.KeepAlive(&n); Int = runtime.GOMAXPROCS(0) }
func Callers(n int)        { _, String, _, _ = runtime.Caller(0) }
func Clock(n int)          { start := time.Now(); Int = int(time.Since(start) + time.Until(start.Add(1))) }
func Timer(n int)          { time.NewTimer(time.Hour).Stop() }
func Bits(n int)           { Int = bits.OnesCount(uint(n)) + bits.Len64(bits.Reverse64(uint64(n))) }
func Math(n int)           { Int = int(math.Pow(math.Sqrt(float64(n)), math.Floor(math.Log(3))) + math.Sin(1)) }
func Random(n int)         { Int = int(maphash.String(seed, text[:n])) }
func RandomUnproved(n int) { Int = rand.IntN(10) }
func Binary(n int) {
	var b [16]byte
	binary.BigEndian.PutUint64(b[:], 1)
	Int = binary.PutUvarint(b[:], uint64(binary.LittleEndian.Uint32(data)))
}
func BinaryAppend(n int) {
	b := make([]byte, 0, 6)
	b = binary.BigEndian.AppendUint32(b, 1)
	b = binary.BigEndian.AppendUint16(b, 2)
	Int = len(b)
}
func BinaryOverflow(n int) {
	b := make([]byte, 0, 5)
	b = binary.BigEndian.AppendUint32(b, 1)
	b = binary.BigEndian.AppendUint16(b, 2)
	Int = len(b)
}
func Varint(n int) { _, Int = binary.Uvarint(data) }
func Hex(n int)    { var b [8]byte; Int = hex.Encode(b[:], data[:4]) }
func UTF8(n int) {
	_, Int = utf8.DecodeRune(data)
	Bool = utf8.ValidString(text) && unicode.IsLetter(rune(n))
}
func Search(n int) {
	Int = strings.Index(text, text[:n]) + strings.LastIndex(text, "cd") + strings.Count(text, "a") + strings.IndexAny(text, "xy")
}
func Trim(n int) {
	String = strings.Trim(strings.TrimSpace(text[:n]), "ab")
	String, _, _ = strings.Cut(text, " ")
}
func Fold(n int) {
	Bool = strings.EqualFold(text, text[:n]) || strings.ContainsFunc(text, unicode.IsUpper)
}
func Bytes(n int) {
	Bool = bytes.Equal(data, data[:n]) || bytes.Contains(data, []byte("zz"))
	Int = bytes.Compare(bytes.TrimSpace(data), data)
}
func Reader(n int)   { var b [4]byte; r := bytes.NewReader(data); Int, _ = r.Read(b[:]) }
func Upper(n int)    { String = strings.ToUpper(text[:n]) }
func Split(n int)    { Int = len(strings.Split(text[:n], " ")) }
func Repeat(n int)   { Int = len(bytes.Repeat(data[:2], n)) }
func Builder(n int)  { var b strings.Builder; b.Grow(n); Int = b.Cap() }
func Buffer(n int)   { var b bytes.Buffer; b.Write(data[:n]) }
func Itoa(n int)     { String = strconv.Itoa(n) }
func Sprintf(n int)  { String = fmt.Sprintf("n=%d", n) }
func NewError(n int) { Any = errors.New("x") }
func Sort(n int)     { slices.Sort(numbers); slices.Reverse(numbers); Int = slices.Max(numbers) }
func SortFunc(n int) {
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(a^n, b^n) })
	slices.SortStableFunc(numbers, cmp.Compare)
}
func SortLeak(n int) { slices.SortFunc(numbers, func(a, b int) int { return *lib.Large(a) - b }) }
func Find(n int) {
	Int, Bool = slices.BinarySearch(numbers, n)
	Int = slices.IndexFunc(numbers, even) + sort.SearchInts(numbers, n)
}
func Bisect(n int)   { Int = sort.Search(100, func(i int) bool { return i > n }) }
func Delete(n int)   { s := []int{1, 2, 3}; Int = len(slices.Compact(slices.Delete(s, 0, n%3))) }
func Clone(n int)    { Ints = slices.Clone(numbers) }
func CloneMap(n int) { Int = len(maps.Clone(ages)) }
func Collect(n int)  { Ints = slices.Collect(lib.Digits) }
