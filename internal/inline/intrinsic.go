package inline

import (
	"slices"
	"strings"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/target"
)

// A treatment is how the inliner handles a function that it knows by name.
type treatment uint8

const (
	ordinary       treatment = iota
	cheap                    // a call costs only its nodes
	intrinsic                // cheap, and never inlined
	inspectsCaller           // intrinsic, and its caller is never inlined
)

// A specialRow gives some functions of a package a treatment on some targets.
type specialRow struct {
	treatment treatment
	arches    string // empty for all; after "!", all but these
	since     int    // the first Go release, if not every one
	pkg       string
	names     string
}

const (
	mergesLoads = "386 amd64 arm64 loong64 ppc64 ppc64le s390x"
	has32Atomic = "! 386 arm wasm"
	has64Atomic = "! 386 arm mips mipsle wasm"
	hasPopCount = "! 386 arm mips mips64 mips64le mipsle"
	hasByteSwap = "! mips mips64 mips64le mipsle wasm"

	runtimeAtomic = "internal/runtime/atomic"
	runtimeSys    = "internal/runtime/sys"
	constantTime  = "crypto/internal/constanttime"
)

// specialRows follows the compiler's ssagen/intrinsics.go and inline/inl.go, at
// each architecture's default level. A row may name functions that a later
// release has removed.
func specialRows() []specialRow {
	return []specialRow{
		{cheap, "", 0, "internal/abi", "NoEscape"},
		{intrinsic, "", 0, "internal/abi", "EscapeNonString"},
		{cheap, mergesLoads, 0, "encoding/binary", byteOrderNames("littleEndian.", "bigEndian.")},
		{cheap, mergesLoads, 0, "internal/byteorder", byteOrderNames("LE", "BE")},

		{inspectsCaller, "", 0, runtimeSys, "GetCallerPC GetCallerSP"},
		{intrinsic, "", 0, runtimeSys, "GetClosurePtr"},
		{intrinsic, hasByteSwap, 0, runtimeSys, "Bswap32 Bswap64"},
		{intrinsic, "! mips64 mips64le", 0, runtimeSys, "TrailingZeros8 TrailingZeros32 TrailingZeros64"},
		{intrinsic, "! 386 mips64 mips64le", 0, runtimeSys, "Len8 Len64"},
		{intrinsic, hasPopCount, 0, runtimeSys, "OnesCount64"},
		{intrinsic, "amd64 arm64 loong64 ppc64 ppc64le", 0, runtimeSys, "Prefetch PrefetchStreamed"},

		{intrinsic, "", 0, "runtime", "getg KeepAlive slicebytetostringtmp"},
		{intrinsic, "arm64", 0, "runtime", "memequal"},
		{intrinsic, "! 386 amd64 arm s390x wasm", 0, "runtime", "publicationBarrier"},
		{intrinsic, "! arm mips mipsle s390x wasm", 0, "internal/runtime/math", "MulUintptr"},
		{intrinsic, has64Atomic, 0, "internal/runtime/math", "Add64"},
		{intrinsic, "! 386 arm mips mipsle", 0, "internal/runtime/math", "Mul64"},
		{intrinsic, "amd64", 0, "internal/runtime/maps", `bitsetFirst bitsetLowestSet bitsetRemoveBelow bitsetShiftOutLowest
			ctrlGroupMatchEmpty ctrlGroupMatchEmptyOrDeleted ctrlGroupMatchFull ctrlGroupMatchH2`},

		{intrinsic, has32Atomic, 0, runtimeAtomic, `And And8 Or Or8 Cas CasRel Casint32 Casp1 Casuintptr
			Load Load8 LoadAcq LoadAcquintptr Loadint32 Loadp Loaduint Loaduintptr
			Store Store8 StoreRel StoreReluintptr Storeint32 Storeuintptr Xadd Xaddint32 Xadduintptr Xchg Xchgint32 Xchguintptr`},
		{intrinsic, has64Atomic, 0, runtimeAtomic, `Cas64 Casint64 Load64 LoadAcq64 Loadint64 Store64 StoreRel64 Storeint64
			Xadd64 Xaddint64 Xchg64 Xchgint64`},
		{intrinsic, "amd64 arm64 loong64", 0, runtimeAtomic, "And32 And64 Or32 Or64"},
		{intrinsic, "arm64 loong64", 0, runtimeAtomic, "Anduintptr Oruintptr"},
		{intrinsic, "! 386 arm ppc64 ppc64le wasm", 0, runtimeAtomic, "StorepNoWB"},
		{intrinsic, "amd64 arm64 loong64 ppc64 ppc64le", 0, runtimeAtomic, "Xchg8"},
		{intrinsic, has32Atomic, 0, "sync", "runtime_LoadAcquintptr runtime_StoreReluintptr"},
		{intrinsic, has32Atomic, 0, "sync/atomic", "LoadPointer " + combine("Add CompareAndSwap Load Store Swap", "Int32 Uint32 Uintptr")},
		{intrinsic, has64Atomic, 0, "sync/atomic", combine("Add CompareAndSwap Load Store Swap", "Int64 Uint64")},
		{intrinsic, "amd64 arm64 loong64", 0, "sync/atomic", combine("And Or", "Int32 Int64 Uint32 Uint64 Uintptr")},

		{intrinsic, "", 0, "math", "sqrt"},
		{intrinsic, "amd64 arm64 ppc64 ppc64le s390x wasm", 0, "math", "Ceil Floor Trunc"},
		{intrinsic, "amd64 arm64 s390x wasm", 0, "math", "RoundToEven"},
		{intrinsic, "loong64", 27, "math", "Ceil Floor Trunc RoundToEven"},
		{intrinsic, "arm64 ppc64 ppc64le s390x", 0, "math", "Round"},
		{intrinsic, "! 386 mips mips64 mips64le mipsle wasm", 0, "math", "FMA"},
		{intrinsic, "! 386 amd64 s390x", 0, "math", "Abs"},
		{intrinsic, "loong64 ppc64 ppc64le riscv64 wasm", 0, "math", "Copysign"},
		{intrinsic, "! 386 arm mips mipsle", 0, "math/big", "mulWW"},

		{intrinsic, "", 0, "math/bits", "Mul64"},
		{intrinsic, "! 386 arm mips mipsle", 0, "math/bits", "Mul"},
		{intrinsic, has64Atomic, 0, "math/bits", "Add Add64 Sub Sub64"},
		{intrinsic, "amd64", 0, "math/bits", "Div Div64"},
		{intrinsic, "! mips64 mips64le", 0, "math/bits", combine("TrailingZeros", "8 16 32 64")},
		{intrinsic, "! 386 mips64 mips64le", 0, "math/bits", "Len Len8 Len16 Len32 Len64"},
		{intrinsic, hasPopCount, 0, "math/bits", "OnesCount OnesCount16 OnesCount32 OnesCount64 RotateLeft RotateLeft64"},
		{intrinsic, "ppc64 ppc64le riscv64 s390x wasm", 0, "math/bits", "OnesCount8"},
		{intrinsic, "! 386 mips mips64 mips64le mipsle", 0, "math/bits", "RotateLeft32"},
		{intrinsic, "amd64 riscv64", 0, "math/bits", "RotateLeft8 RotateLeft16"},
		{intrinsic, hasByteSwap, 0, "math/bits", "ReverseBytes32 ReverseBytes64"},
		{intrinsic, "loong64 ppc64 ppc64le riscv64", 0, "math/bits", "ReverseBytes16"},
		{intrinsic, "arm64 loong64", 0, "math/bits", "Reverse Reverse8 Reverse16 Reverse32 Reverse64"},

		{intrinsic, "", 0, constantTime, "boolToUint8"},
		{intrinsic, "amd64 arm64 loong64 ppc64 ppc64le wasm", 0, constantTime, "Select"},
		{intrinsic, "riscv64", 27, constantTime, "Select"},
	}
}

func byteOrderNames(little, big string) string {
	return combine(little+" "+big, combine("Uint PutUint AppendUint", "16 32 64"))
}

// combine joins each prefix to each suffix.
func combine(prefixes, suffixes string) string {
	var names []string
	for prefix := range strings.FieldsSeq(prefixes) {
		for suffix := range strings.FieldsSeq(suffixes) {
			names = append(names, prefix+suffix)
		}
	}
	return strings.Join(names, " ")
}

// specialCalls maps a package's path, then a function's name, to a treatment.
type specialCalls map[string]map[string]treatment

func newSpecialCalls(t target.Target) specialCalls {
	calls := specialCalls{}
	for _, row := range specialRows() {
		listed := slices.Contains(strings.Fields(row.arches), t.GOARCH)
		if t.Release < row.since || row.arches != "" && listed == (row.arches[0] == '!') {
			continue
		}
		if calls[row.pkg] == nil {
			calls[row.pkg] = map[string]treatment{}
		}
		for name := range strings.FieldsSeq(row.names) {
			calls[row.pkg][name] = row.treatment
		}
	}
	return calls
}

// of returns the treatment of a call of fun. Only a direct call is special.
func (calls specialCalls) of(fun *ir.Node) treatment {
	if fun.Op != ir.FuncRef || fun.Func == nil {
		return ordinary
	}
	return calls[fun.Func.Package][fun.Func.Name]
}
