// Package sites has one small function for each rule of cost. The comment on
// its first line is the cost of its dearest site. After a semicolon it gives
// the least n for which a conditional cost is paid.
package sites

import "strings"

type (
	pair  struct{ a, b int }
	one   struct{ a int }
	flag  struct{ on bool }
	named struct{ s string }
	key   struct {
		s string
		n int
	}
	large  [200]byte
	holder struct{ p *int }
)

func (p pair) sum() int { return p.a + p.b }

var (
	text   = strings.Repeat("x", 2000)
	data   = []byte(text)
	runes  = []rune(text)
	table  = map[string]int{"x": 1}
	keyed  = map[key]int{}
	room   = make([]int, 0, 8)
	some   = []int{1, 2, 3}
	Int    int
	Bool   bool
	Any    any
	String string
	Bytes  []byte
	Runes  []rune
	Ints   []int
	Ptr    *int
	Func   func() int
	Map    map[int]int
	Chan   chan int
)

//go:noinline
func look(s string) { Int = len(s) }

//go:noinline
func fill(b []byte) { clear(b) }

//go:noinline
func count(b []byte) { Int = len(b) }

//go:noinline
func inspect(v any) { Bool = v == nil }

//go:noinline
func run(f func() int) { Int = f() }

//go:noinline
func variadic(v ...int) { Int = len(v) }

//go:noinline
func keep(v ...int) { Ints = v }

func last(s []int) int { return s[len(s)-1] }

func nothing() {}

// Variables and objects.

func Local(n int)         { x := n; p := &x; Int = *p }           // allocates nothing
func Moved(n int)         { x := n; Ptr = &x }                    // allocates 8 B
func MovedParam(n int)    { Ptr = &n }                            // allocates 8 B
func MovedArray(n int)    { var x [5]int; Ptr = &x[2] }           // allocates 40 B
func MovedEmpty(n int)    { var x struct{}; Any = &x }            // allocates nothing
func LargestLocal(n int)  { var x [128 << 10]byte; fill(x[:]) }   // allocates nothing
func HugeLocal(n int)     { var x [128<<10 + 1]byte; fill(x[:]) } // allocates 131073 B
func NewLocal(n int)      { p := new(pair); p.a = n; Int = p.a }  // allocates nothing
func NewEscaping(n int)   { Any = new(pair) }                     // allocates 16 B
func NewEmpty(n int)      { Any = new(struct{}) }                 // allocates nothing
func NewValue(n int)      { Ptr = new(n) }                        // allocates 8 B
func LargestNew(n int)    { fill(new([64 << 10]byte)[:]) }        // allocates nothing
func HugeNew(n int)       { fill(new([64<<10 + 1]byte)[:]) }      // allocates 65537 B
func PointerLit(n int)    { Any = &pair{n, n} }                   // allocates 16 B
func SliceLit(n int)      { Ints = []int{n, n, n} }               // allocates 24 B
func SliceLitLocal(n int) { Int = last([]int{n, n, n}) }          // allocates nothing
func SliceLitEmpty(n int) { Ints = []int{} }                      // allocates nothing
func Variadic(n int)      { variadic(n, n) }                      // allocates nothing
func VariadicKept(n int)  { keep(n, n) }                          // allocates 16 B
func VariadicNone(n int)  { keep() }                              // allocates nothing

// Interfaces.

func BoxConstant(n int)      { Any = 1000 }                     // allocates nothing
func BoxString(n int)        { Any = "text" }                   // allocates nothing
func BoxFloatConstant(n int) { Any = 2.5 }                      // allocates nothing
func BoxFolded(n int)        { x := 1000; Any = x }             // allocates nothing
func BoxReassigned(n int)    { x := 0; x = n; Any = x }         // allocates 8 B unless it is from 0 to 255; 256
func BoxInt(n int)           { Any = n }                        // allocates 8 B unless it is from 0 to 255; 256
func BoxInt16(n int)         { Any = int16(n) }                 // allocates 2 B unless it is from 0 to 255; 256
func BoxUint32(n int)        { Any = uint32(n) }                // allocates 4 B unless it is from 0 to 255; 256
func BoxNegative(n int)      { Any = -n }                       // allocates 8 B unless it is from 0 to 255; 1
func BoxMasked(n int)        { Any = n & 0xff }                 // allocates nothing
func BoxWideMask(n int)      { Any = n & 0x3ff }                // allocates 8 B unless it is from 0 to 255; 256
func BoxRemainder(n int)     { Any = -n % 2000 }                // allocates 8 B unless it is from 0 to 255; 1
func BoxWidened(n int)       { Any = int(byte(n)) }             // allocates nothing
func BoxByte(n int)          { Any = byte(n) }                  // allocates nothing
func BoxBool(n int)          { Any = n > 3 }                    // allocates nothing
func BoxFlag(n int)          { Any = flag{n > 3} }              // allocates nothing
func BoxEmpty(n int)         { Any = struct{}{} }               // allocates nothing
func BoxFloat(n int)         { Any = float64(n) }               // allocates 8 B unless its bits make an integer under 256; 1
func BoxOneField(n int)      { Any = one{n} }                   // allocates 8 B unless it is from 0 to 255; 256
func BoxPair(n int)          { Any = pair{n, n} }               // allocates 16 B
func BoxStaticPair(n int)    { Any = pair{1000, 2000} }         // allocates nothing
func BoxStaticLocal(n int)   { p := pair{1000, 2000}; Any = p } // allocates nothing
func BoxZeroLiteral(n int)   { Any = large{} }                  // allocates nothing
func BoxZeroVariable(n int)  { var p pair; Any = p }            // allocates 16 B
func BoxText(n int)          { Any = text[:n] }                 // allocates 16 B unless it is empty; 1
func BoxNamedText(n int)     { Any = named{text[:n]} }          // allocates 16 B unless it is empty; 1
func BoxSlice(n int) {
	var s []int
	if n > 0 {
		s = some
	}
	Any = s
}                           // allocates 24 B unless it is nil; 1
func BoxNilSlice(n int)     { Any = []int(nil) }             // allocates nothing
func BoxPointer(n int)      { Any = holder{Ptr} }            // allocates nothing
func BoxMap(n int)          { Any = table }                  // allocates nothing
func BoxLocal(n int)        { inspect(pair{n, n}) }          // allocates nothing
func BoxLargestLocal(n int) { inspect([1024]byte{byte(n)}) } // allocates nothing
func BoxHugeLocal(n int)    { inspect([1025]byte{byte(n)}) } // allocates 1025 B, as a box on the stack holds at most 1 KiB
func BoxByRange(n int) {
	for _, Any = range [1]int{n} {
	}
} // allocates for most values; 256

// make.

func MakeConstant(n int)   { fill(make([]byte, 4096)) }                  // allocates nothing
func MakeFolded(n int)     { size := 4096; fill(make([]byte, size)) }    // allocates nothing
func MakeCapacity(n int)   { fill(make([]byte, n, 4096)) }               // allocates nothing
func MakeHuge(n int)       { fill(make([]byte, 64<<10+1)) }              // allocates 65537 B
func MakeVariable(n int)   { fill(make([]byte, n)) }                     // allocates if it is over 32 B; 33
func MakeInts(n int)       { s := make([]int, n); variadic(s...) }       // allocates if it is over 32 B; 5
func MakeBounded(n int)    { fill(make([]byte, min(n, 32))) }            // allocates nothing
func MakeLooseBound(n int) { fill(make([]byte, min(n, 33))) }            // allocates if it is over 32 B; 33
func MakeWide(n int)       { s := make([]large, n); Int = len(s) }       // allocates unless it is empty; 1
func MakeEscaping(n int)   { Bytes = make([]byte, n) }                   // allocates unless it is empty; 1
func MakeSized(n int)      { Bytes = make([]byte, 0, 48) }               // allocates 48 B
func MakeNone(n int)       { Bytes = make([]byte, 0) }                   // allocates nothing
func MakeEmptyElems(n int) { Int = len(make([]struct{}, n)) }            // allocates nothing
func MakeChan(n int)       { c := make(chan int, 1); c <- n; Int = <-c } // allocates

// append.

func AppendRoom(n int) {
	s := room
	for i := range n {
		s = append(s, i)
	}
	Int = len(s)
}                          // allocates if the slice must grow; 9
func AppendNil(n int)      { Ints = append([]int(nil), n) }                                      // allocates
func AppendNilLocal(n int) { variadic(append([]int(nil), n, n)...) }                             // allocates nothing
func AppendFour(n int)     { var s []int; s = append(s, n); s = append(s, n, n, n); Int = s[3] } // allocates nothing
func AppendLoopFour(n int) {
	var s []int
	for i := range 4 {
		s = append(s, i)
	}
	Int = s[3]
} // allocates nothing
func AppendCounted(n int) {
	var s []int
	for i := 0; i < 4; i++ {
		s = append(s, i)
	}
	Int = s[3]
} // allocates nothing
func AppendLoop(n int) {
	var s []int
	for i := range n {
		s = append(s, i)
	}
	Int = len(s)
} // allocates if the slice must grow; 5
func AppendFive(n int) {
	var s []int
	for i := range min(n, 5) {
		s = append(s, i)
	}
	Int = len(s)
} // allocates if the slice must grow; 5
func AppendDownwards(n int) {
	var s []int
	for i := 0; i < 2; i-- {
		if i == -n {
			break
		}
		s = append(s, i)
	}
	Int = len(s)
} // allocates if the slice must grow; 5
func AppendSkipsFirst(n int) {
	var s []int
	if n < 2 {
		s = append(s, 1)
	}
	s = append(s, 2)
	Int = s[0]
} // allocates if the slice must grow; 2
func AppendReturnsEarly(n int) {
	var s []int
	func() {
		if n > 1 {
			return
		}
		s = append(s, 1)
	}()
	s = append(s, 2)
	Int = s[0]
}                         // allocates if the slice must grow; 2
func AppendRemoves(n int) { s := some; i := n % 3; Int = len(append(s[:i], s[i+1:]...)) }     // allocates nothing
func AppendRepeats(n int) { s := some; i := min(n, 1); Int = len(append(s[:i], s[i-i:]...)) } // allocates if the slice must grow; 1
func AppendPerLoop(n int) {
	for i := range n {
		var s []int
		s = append(s, i)
		Int = s[0]
	}
}                           // allocates if the slice must grow; 2
func AppendSpreadNil(n int) { var s []byte; s = append(s, text[:min(n, 2)]...); Int = len(s) } // allocates if the slice must grow; 1
func AppendMade(n int) {
	s := make([]int, 0, 64)
	for i := range 64 {
		s = append(s, i)
	}
	Int = last(s)
} // allocates nothing
func AppendOverMade(n int) {
	s := make([]int, 0, 8)
	for i := range min(n, 9) {
		s = append(s, i)
	}
	Int = len(s)
} // allocates if the slice must grow; 9
func AppendNested(n int) {
	s := make([]int, 0, 8)
	for range 3 {
		for i := range min(n, 3) {
			s = append(s, i)
		}
	}
	Int = len(s)
}                           // allocates if the slice must grow; 3
func AppendArray(n int)     { var a [8]byte; count(append(a[:0], "12345678"...)) }                     // allocates nothing
func AppendOverArray(n int) { var a [8]byte; count(append(a[:0], text[:min(n, 9)]...)) }               // allocates if the slice must grow; 9
func AppendOffset(n int)    { var a [8]byte; count(append(a[min(n, 8):min(n, 8)], "x"...)) }           // allocates if the slice must grow; 8
func AppendRegrown(n int)   { s := make([]byte, 0, 8); s = s[:min(n, 8)]; s = append(s, 1); count(s) } // allocates if the slice must grow; 8
func AppendReset(n int) {
	s := make([]byte, 0, 8)
	for range n {
		s = append(s[:0], 1, 2)
	}
	count(s)
} // allocates nothing
func AppendByGoto(n int) {
	s := make([]int, 0, 8)
again:
	if len(s) < n {
		s = append(s, 1)
		goto again
	}
} // allocates if the slice must grow; 9
func AppendEmptyElems(n int) {
	var s []struct{}
	for range n {
		s = append(s, struct{}{})
	}
	Int = len(s)
}                      // allocates nothing
func AppendMake(n int) { var a [64]byte; count(append(a[:0], make([]byte, n&63)...)) } // allocates nothing
func AppendHandedOn(n int) {
	var s []int
	for i := range min(n, 3) {
		s = append(s, i)
	}
	t := s
	Int = len(t)
} // allocates if the slice is still in its 32 B buffer on the stack; 1
func AppendStored(n int) {
	var s []int
	for i := range n {
		s = append(s, i)
	}
	Ints = s
} // allocates if the slice is still in its 32 B buffer on the stack; 1

// Strings.

func Concat(n int)           { look(text[:n/2] + text[:n-n/2]) }                          // allocates if it is over 32 B; 33
func ConcatBounded(n int)    { var a [16]byte; look("key:" + string(a[:n&15])) }          // allocates nothing
func ConcatEscaping(n int)   { String = "x" + text[:n] }                                  // allocates unless all but one of its parts are empty; 1
func ConcatBetween(n int)    { String = "<" + text[:n] + ">" }                            // allocates
func ConcatLong(n int)       { look("0123456789abcdef0123456789abcdef" + text[:n]) }      // allocates unless all but one of its parts are empty; 1
func ConcatConstants(n int)  { String = "a" + "b" }                                       // allocates nothing
func ConcatAssign(n int)     { s := "x"; s += text[:n]; look(s) }                         // allocates unless all but one of its parts are empty; 1
func ConcatToBytes(n int)    { fill([]byte(text[:n/2] + text[:n-n/2])) }                  // allocates if it is over 32 B; 33
func ToString(n int)         { look(string(data[:n])) }                                   // allocates if it is over 32 B; 33
func ToStringEscaping(n int) { String = string(data[:n]) }                                // allocates if it is over 1 B; 2
func ToStringOneByte(n int)  { String = string([]byte{byte(n)}) }                         // allocates nothing
func ToStringOfArray(n int)  { var a [32]byte; look(string(a[:])) }                       // allocates nothing
func ToBytesRead(n int)      { count([]byte(text[:n])) }                                  // allocates nothing
func ToBytesWritten(n int)   { fill([]byte(text[:n])) }                                   // allocates if it is over 32 B; 33
func ToBytesEscaping(n int)  { Bytes = []byte(text[:n]) }                                 // allocates unless it is empty; 1
func ToBytesConstant(n int)  { fill([]byte("0123456789abcdef0123456789abcdef0123")) }     // allocates nothing
func ToBytesKept(n int)      { Bytes = []byte("0123456789abcdef") }                       // allocates 16 B
func ToRunes(n int)          { r := []rune(text[:n]); clear(r) }                          // allocates if it is over 32 runes; 33
func ToRunesEscaping(n int)  { Runes = []rune(text[:n]) }                                 // allocates unless it is empty; 1
func FromRunes(n int)        { look(string(runes[:n])) }                                  // allocates if it is over 29 B; 30
func FromRunesKept(n int)    { String = string(runes[:n]) }                               // allocates
func FromRune(n int)         { look(string(rune(n))) }                                    // allocates nothing
func FromRuneKept(n int)     { String = string(rune(n)) }                                 // allocates 4 B
func Compare(n int)          { Bool = string(data[:n]) == text }                          // allocates nothing
func CompareOrder(n int)     { Bool = string(data[:n]) < string(data[1:]) }               // allocates nothing
func CompareCopy(n int)      { s := string(data[:n]); Bool = s == text }                  // allocates if it is over 32 B; 33
func Lookup(n int)           { Int = table[string(data[:n])] }                            // allocates nothing
func LookupOK(n int)         { _, Bool = table[string(data[:n])] }                        // allocates nothing
func LookupStruct(n int)     { Int = keyed[key{string(data[:n]), n}] }                    // allocates nothing
func Delete(n int)           { delete(keyed, key{string(data[:n]), n}) }                  // allocates if it is over 32 B; 33
func DeleteString(n int)     { delete(table, string(data[:n])) }                          // allocates nothing
func DeleteField(n int)      { delete(shelves.table, string(data[:n])) }                  // allocates nothing
func DeleteNested(n int)     { delete(tables[n], string(data[:n])) }                      // allocates nothing
func DeleteAsserted(n int)   { delete(shelves.boxed.(map[string]int), string(data[:n])) } // allocates nothing
func DeleteLarge(n int)      { delete(shelves.large, string(data[:n])) }                  // allocates if it is over 32 B; 33

var (
	shelves = &struct {
		table map[string]int
		boxed any
		large map[string][200]byte
	}{map[string]int{"a": 1}, map[string]int{"a": 1}, map[string][200]byte{"a": {}}}
	tables = map[int]map[string]int{0: {"a": 1}}
)

func Switch(n int) {
	switch string(data[:n]) {
	case "a", "b":
		Int++
	}
} // allocates nothing
func SwitchVariable(n int) {
	switch string(data[:n]) {
	case text:
		Int++
	}
} // allocates if it is over 32 B; 33
func RangeBytes(n int) {
	for _, c := range []byte(text[:n]) {
		Int += int(c)
	}
} // allocates nothing
func RangeString(n int) {
	for _, c := range text[:n] {
		Int += int(c)
	}
} // allocates nothing
func RangeConverted(n int) {
	for _, c := range string(data[:n]) {
		Int += int(c)
	}
} // allocates if it is over 32 B; 33
func RangeRunes(n int) {
	for _, c := range []rune(text[:n]) {
		Int += int(c)
	}
}                      // allocates if it is over 32 runes; 33
func CountRunes(n int) { Int = len([]rune(text[:n])) }                // allocates nothing
func CountBytes(n int) { Int = len(string(data[:n])) }                // allocates nothing
func CopyString(n int) { var a [64]byte; Int = copy(a[:], text[:n]) } // allocates nothing

// Maps.

func MapLocal(n int) { m := map[int]int{1: n, 2: n}; Int = m[n] } // allocates nothing
func MapEight(n int) {
	m := map[int]int{}
	for i := range 8 {
		m[i] = n
	}
	Int = len(m)
} // allocates nothing
func MapNine(n int) {
	m := map[int]int{}
	for i := range min(n, 9) {
		m[i] = n
	}
	Int = len(m)
} // allocates if the map must grow; 9
func MapGrown(n int) {
	m := make(map[int]int)
	for i := range n {
		m[i]++
	}
	Int = len(m)
} // allocates if the map must grow; 9
func MapAliased(n int) {
	m := map[int]int{}
	k := m
	for i := range min(n, 8) {
		k[i] = n
	}
	m[-1] = 1
}                        // allocates if the map must grow; 8
func MapHint(n int)      { m := make(map[int]int, n); Int = m[n] } // allocates if it is for more than 8 entries; 9
func MapLargeHint(n int) { m := make(map[int]int, 9); Int = m[n] } // allocates, as the stack has room for only 8 entries
func MapLargeLiteral(n int) {
	Int = map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9}[n]
} // allocates, as the stack has room for only 8 entries
func MapLargeElems(n int) {
	m := map[int]large{}
	if n > 0 {
		m[n] = large{}
	}
}                       // allocates if the key is new or the map must grow; 1
func MapEscaping(n int) { Map = map[int]int{} } // allocates
func MapRange(n int) {
	for k, v := range table {
		Int += len(k) + v
	}
} // allocates nothing

// Closures, defer and go.

func ClosureLocal(n int)    { run(func() int { return n }) }                      // allocates nothing
func ClosurePlain(n int)    { Func = func() int { return 1 } }                    // allocates nothing
func ClosureCopy(n int)     { Func = func() int { return n } }                    // allocates 16 B
func ClosureLarge(n int)    { a := [7]int{n}; Func = func() int { return a[0] } } // allocates 64 B
func MethodValue(n int)     { run(pair{n, n}.sum) }                               // allocates nothing
func MethodValueKept(n int) { Func = pair{n, n}.sum }                             // allocates 24 B
func Defer(n int)           { defer variadic(n); defer func() { Int = n }() }     // allocates nothing
func DeferLoop(n int) {
	for range n {
		defer nothing()
	}
} // allocates unless the runtime has a spare record, as it is in a loop; never
func DeferOperand(n int) {
	for range 2 {
		defer look(text[:n])
	}
}              // allocates 24 B
func Go(n int) { go look(text[:n]) } // allocates 24 B
func Select(n int) {
	select {
	case Int = <-Chan:
	case Chan <- n:
	default:
	}
} // allocates nothing
