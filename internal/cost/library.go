package cost

import (
	"slices"
	"strings"

	"example.com/govet-escape/internal/ir"
)

// A behaviour is what the library's table says of a function, in place of its body.
type behaviour uint8

const (
	unlisted behaviour = iota
	clean              // it allocates nothing, or only for the runtime's bookkeeping
	fatal              // it ends the program with a report
	callsNew           // sync.Pool.Get
	makes              // it is the runtime's, and returns new memory
	opaque             // it is the runtime's, and may reach the allocator in ways that Go does not show
)

func (b behaviour) effects() ir.Effects {
	e := ir.Effects{Known: true, Panics: b == fatal}
	switch b {
	case callsNew:
		e.Allocation = &ir.Allocation{What: "New is called if the pool is empty"}
	case makes:
		e.Allocation = &ir.Allocation{What: "the runtime allocates the result"}
	case opaque:
		e.Allocation = &ir.Allocation{What: "the runtime may allocate"}
	}
	return e
}

// behaviourOf is the table. It lists functions that have no Go body, or whose
// bodies mislead: intrinsics, and the bookkeeping of sync and the runtime.
func behaviourOf(fn *ir.Func) behaviour {
	if fn.Parent != nil || !isStandard(fn.Package) {
		return unlisted
	}
	among := func(names ...string) bool { return slices.Contains(names, fn.Name) }
	switch pkg := fn.Package; {
	case among("throw", "fatal") && (pkg == "runtime" || pkg == "sync" || pkg == "internal/sync"):
		return fatal
	case pkg == "sync" && among("Pool.Get"):
		return callsNew
	case pkg == "internal/bytealg" && among("MakeNoZero"), pkg == "maps" && among("clone"),
		pkg == "reflect" && among("unsafe_New", "unsafe_NewArray", "makemap", "makechan"):
		return makes
	case pkg == "runtime" && among("Gosched", "KeepAlive", "GOMAXPROCS", "NumCPU", "NumGoroutine", "NumCgoCall", "Version",
		"LockOSThread", "UnlockOSThread", "Goexit", "GC", "ReadMemStats"),
		pkg == "sync" && among("Pool.Put", "Cond.Wait", "Map.Load"),
		pkg == "slices" && among("Delete"), // it checks its bounds, so its append only shrinks
		pkg == "internal/abi" && among("EscapeNonString"),
		pkg == "crypto/internal/constanttime" && among("boolToUint8"):
		return clean
	case pkg == "runtime":
		return opaque
	case fn.Body == nil && !fn.Foreign && fn.Origin == nil && !fn.Failed && isCleanStub(pkg, fn.Name):
		return clean
	}
	return unlisted
}

// isCleanCall reports whether the arguments of a call keep it off the only path
// on which its callee allocates.
//
//	bytes.Count(text, []byte("\n")) // an empty separator would count runes, in a copy
func isCleanCall(call *ir.Node) bool {
	if fn := call.X.Func; call.X.Op != ir.FuncRef || fn == nil || fn.Package != "bytes" || fn.Name != "Count" {
		return false
	}
	separator := ir.StaticValue(call.List[1])
	if separator.Op == ir.StringToBytes {
		separator = separator.X
	}
	return (separator.Op == ir.SliceLit || separator.Op == ir.Const) && separator.Int > 0
}

// isStandard only saves time: the table names its packages in full.
func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

// isCleanStub reports whether a function that is written in assembly, or that
// the runtime provides, allocates nothing.
func isCleanStub(pkg, name string) bool {
	among := func(names ...string) bool { return slices.Contains(names, name) }
	switch pkg {
	case "sync", "sync/atomic", "math", "math/big", "math/rand", "math/rand/v2", "hash/crc32", "hash/maphash",
		"crypto/fips140", "crypto/md5", "crypto/sha1", "crypto/subtle", "crypto/internal/boring/sig",
		"internal/abi", "internal/bytealg", "internal/chacha8rand", "internal/cpu", "internal/sync",
		"internal/runtime/atomic", "internal/runtime/sys", "internal/runtime/syscall/linux",
		"vendor/golang.org/x/crypto/chacha20", "vendor/golang.org/x/crypto/chacha20poly1305", "vendor/golang.org/x/crypto/internal/poly1305":
		return true
	case "time":
		return among("Sleep", "now", "runtimeNow", "runtimeNano", "runtimeIsBubbled", "stopTimer", "resetTimer")
	case "internal/synctest":
		return among("IsInBubble", "associate", "disassociate", "isAssociated")
	case "internal/poll":
		return among("runtime_Semacquire", "runtime_Semrelease", "runtimeNano", "runtime_pollWait", "runtime_pollReset", "runtime_pollSetDeadline")
	case "syscall":
		return among("Getpagesize", "Exit", "runtime_entersyscall", "runtime_exitsyscall", "rawSyscallNoError", "gettimeofday",
			"Syscall", "Syscall6", "RawSyscall", "RawSyscall6")
	case "reflect", "internal/reflectlite":
		return among("resolveNameOff", "resolveTypeOff", "chancap", "chanlen", "maplen", "mapaccess", "mapaccess_faststr",
			"memmove", "typedmemmove", "typedmemclr", "typedslicecopy", "typehash", "verifyNotInHeapPtr")
	}
	return pkg == "crypto/internal/fips140" || strings.HasPrefix(pkg, "crypto/internal/fips140/")
}
