// Package effect tables what library functions do to a loop that calls them.
//
// [Of] is exact and takes precedence over a function's body. [ByConvention]
// goes by name and signature, for methods whose body is out of reach.
package effect

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
)

// An Effect is the model of a call.
type Effect uint8

// The effects. A method's receiver counts as its first argument.
const (
	Unknown Effect = iota // counts as a yield
	Yield
	Sleep      // yields unless the duration is at most zero
	Incidental // counts as a yield, but cannot make up for a wait that has stopped blocking
	Request    // as Incidental, and asks something else to stop

	Nothing
	Identity
	Pure   // the result depends on the arguments alone
	Tidy   // as Pure, and a zero value stays zero
	Search // as Pure, but also depends on the elements of its first argument
	Parse  // fails on empty input
	Sum
	Difference
	Less
	Greater
	Equal
	NewError
	Background // returns a context that is never cancelled
	Derive     // returns a context that is cancelled with its first argument, or sooner
	NewTimer   // returns a new channel that is never closed
	NewClock   // returns a new Timer or Ticker, with such a channel
	Scanned    // what a bufio.Scanner has read
	Store

	// The rest observe something that another goroutine or time can change.

	Load
	Add
	Or
	Swap
	CompareAndSwap
	MapLoad
	MapTake  // removes a key if it is there
	MapClaim // adds a key unless it is there
	Lock
	Unlock
	TryLock
	Now
	Since
	Until
	Done
	Err
	Read   // fails at once for good when the other side is finished
	Stream // as Read, and repeats any error, not only the end of its input
	Listen // as Read, and also fails at once while the process lacks file descriptors
	Accept // fails at once for good only when this program closes it
)

// Polls reports whether a loop could wait for the call's outcome to change.
func (e Effect) Polls() bool { return e >= Load }

// OnMap reports whether the call is a method of sync.Map.
func (e Effect) OnMap() bool { return MapLoad <= e && e <= MapClaim }

// Of returns the effect of a function of the standard library.
func Of(fn *types.Func) Effect {
	if fn.Pkg() == nil {
		if fn.Name() == "Error" {
			return Pure
		}
		return Unknown
	}
	name := fn.Name()
	switch fn.Pkg().Path() {
	case "sync/atomic", "internal/runtime/atomic":
		return ofAtomic(name)
	case "sync":
		return ofSync(Receiver(fn), name)
	case "time":
		return ofTime(Receiver(fn), name)
	case "runtime":
		return when(name == "Gosched", Yield) | when(name == "KeepAlive", Nothing) | when(name == "nanotime", Now)
	case "context":
		if receiver := Receiver(fn); receiver == "Context" || receiver == "" {
			return when(name == "Done", Done) | when(name == "Err" || name == "Cause", Err) |
				when(oneOf(name, "Background", "TODO", "WithoutCancel"), Background) |
				when(hasPrefix(name, "WithCancel", "WithDeadline", "WithTimeout"), Derive) | when(name == "WithValue", Identity)
		}
	case "errors":
		return when(name == "Is" && Receiver(fn) == "", Equal) | when(name == "New", NewError)
	case "fmt":
		return when(name == "Errorf", NewError) | when(hasPrefix(name, "Print", "Fprint"), Incidental) |
			when(hasPrefix(name, "Scan", "Fscan") && Receiver(fn) == "", Read)
	case "log":
		return when(strings.HasPrefix(name, "Print"), Incidental)
	case "log/slog":
		return when(oneOf(strings.TrimSuffix(name, "Context"), "Debug", "Info", "Warn", "Error"), Incidental)
	case "os":
		return when(Receiver(fn) == "Process" && oneOf(name, "Kill", "Signal"), Request)
	case "math":
		return when(oneOf(name, "Float32bits", "Float32frombits", "Float64bits", "Float64frombits"), Identity)
	case "strings":
		return when(Receiver(fn) == "" && oneOf(name, "TrimSpace", "TrimSuffix", "TrimPrefix", "TrimRight", "Trim", "ToLower", "ToUpper",
			"TrimLeft", "Fields",
			"HasPrefix", "HasSuffix", "Contains", "EqualFold"), Tidy)
	case "unicode":
		return when(oneOf(name, "ToLower", "ToUpper", "IsSpace", "IsLetter", "IsDigit"), Tidy)
	case "slices":
		return when(oneOf(name, "Contains", "Index"), Search) | when(name == "Clone", Tidy)
	case "strconv":
		return when(name == "Atoi" || hasPrefix(name, "Parse"), Parse)
	case "io":
		return when(oneOf(name, "ReadFull", "ReadAtLeast", "CopyN"), Read)
	case "encoding/binary":
		return when(oneOf(name, "Read", "ReadUvarint", "ReadVarint"), Read)
	case "encoding/json", "encoding/gob", "encoding/xml":
		if Receiver(fn) == "Decoder" && oneOf(name, "Decode", "Token") {
			return cmp.Or(when(fn.Pkg().Name() == "gob", Read), Stream) // gob skips a bad message
		}
	case "bufio":
		if Receiver(fn) == "Scanner" {
			return when(name == "Scan", Read) | when(oneOf(name, "Text", "Bytes", "Err"), Scanned)
		}
		return when(name == "Peek", Read) | when(oneOf(name, "NewReader", "NewReaderSize", "NewScanner"), Identity)
	}
	return Unknown
}

func ofAtomic(name string) Effect {
	return when(hasPrefix(name, "Load"), Load) | when(hasPrefix(name, "Store"), Store) |
		when(hasPrefix(name, "Add", "Xadd"), Add) | when(hasPrefix(name, "Or"), Or) |
		when(hasPrefix(name, "Swap", "Xchg"), Swap) | when(hasPrefix(name, "CompareAndSwap", "Cas"), CompareAndSwap)
}

func ofSync(receiver, name string) Effect {
	switch receiver {
	case "Mutex", "RWMutex", "Locker":
		return when(oneOf(name, "Lock", "RLock"), Lock) | when(oneOf(name, "Unlock", "RUnlock"), Unlock) |
			when(oneOf(name, "TryLock", "TryRLock"), TryLock)
	case "Once":
		return when(name == "Do", Request)
	case "Map":
		return when(name == "Load", MapLoad) | when(name == "LoadAndDelete", MapTake) | when(name == "LoadOrStore", MapClaim)
	}
	return when(name == "Wait", Yield)
}

// ofTime models instants and durations as integers.
func ofTime(receiver, name string) Effect {
	switch receiver + "." + name {
	case ".Sleep":
		return Sleep
	case ".Now":
		return Now
	case ".Since":
		return Since
	case ".Until":
		return Until
	case ".After", ".Tick":
		return NewTimer
	case ".NewTimer", ".NewTicker":
		return NewClock
	case "Timer.Stop", "Ticker.Stop", "Timer.Reset", "Ticker.Reset":
		return Incidental
	case "Time.Add":
		return Sum
	case "Time.Sub":
		return Difference
	case "Time.Before":
		return Less
	case "Time.After":
		return Greater
	case "Time.Equal":
		return Equal
	case "Duration.Seconds", "Duration.Milliseconds", "Duration.Microseconds":
		return Tidy
	case "Time.UnixNano", "Time.UTC", "Time.Local", "Duration.Nanoseconds":
		return Identity
	}
	return when(receiver == "Duration" || receiver == "Time" && !hasPrefix(name, "Unmarshal", "Gob", "Append", "set", "strip", "add"), Pure)
}

// ByConvention returns the effect that a method's name and signature promise.
func ByConvention(fn *types.Func) Effect {
	if logs(fn) {
		return Incidental
	}
	signature := fn.Signature()
	results := signature.Results()
	if signature.Recv() == nil || results.Len() == 0 || fn.Pkg() == nil || fn.Pkg().Name() == "rand" {
		return Unknown
	}
	last := results.At(results.Len() - 1).Type()
	getter := signature.Params().Len() == 0 && results.Len() == 1
	switch fn.Name() {
	case "Done":
		return when(getter && IsSignal(last), Done)
	case "SetDeadline", "SetReadDeadline", "SetWriteDeadline":
		return when(IsError(last), Incidental)
	case "Context":
		return when(getter && IsContext(last), Pure)
	case "Addr", "LocalAddr", "RemoteAddr":
		return when(getter && isNamed(last, "net", "Addr"), Pure)
	case "Read", "ReadByte", "ReadRune", "ReadLine", "ReadString", "ReadBytes", "ReadSlice",
		"ReadMessage", "ReadJSON", "ReadFrame", "Recv", "RecvMsg":
		e := ofInput(signature, last, oneOf(Receiver(fn), "UDPConn", "IPConn"))
		// A gRPC stream is finished after any error.
		if method, _, _ := types.LookupFieldOrMethod(signature.Recv().Type(), true, nil, "RecvMsg"); e == Read && method != nil {
			return Stream
		}
		return e
	case "Accept", "AcceptTCP", "AcceptUnix":
		if conn := Named(results.At(0).Type()); results.Len() == 2 {
			if conn != nil && conn.Pkg() != nil && conn.Pkg().Path() == "net" && signature.Params().Len() == 0 {
				return when(IsError(last), Listen)
			}
			return ofInput(signature, last, true)
		}
	case "ReadFrom", "ReadFromUDP", "ReadFromUDPAddrPort", "ReadFromIP", "ReadFromUnix", "ReadMsgUDP":
		if results.Len() >= 3 {
			return ofInput(signature, last, true)
		}
	}
	return Unknown
}

// logs reports whether a function writes or builds an entry for a logger.
func logs(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	pkg, receiver := fn.Pkg().Name(), strings.ToLower(Receiver(fn))
	if pkg != "zap" && !strings.HasPrefix(pkg, "log") && !strings.HasSuffix(pkg, "log") && !strings.HasSuffix(receiver, "logger") {
		return false
	}
	if results := fn.Signature().Results(); results.Len() > 0 {
		named := Named(results.At(0).Type())
		return results.Len() == 1 && named != nil && !hasPrefix(fn.Name(), "Fatal", "Panic", "Next", "Read", "Wait") &&
			oneOf(named.Name(), "Logger", "SugaredLogger", "Entry", "Event", "Field", "Attr", "Verbose")
	}
	return hasPrefix(fn.Name(), "Trace", "Debug", "Info", "Notice", "Warn", "Error", "Print", "Log", "Msg")
}

func ofInput(signature *types.Signature, last types.Type, endsLocally bool) Effect {
	if !IsError(last) {
		return Unknown
	}
	for param := range signature.Params().Variables() {
		if IsDuration(param.Type()) {
			return Unknown // its usual error is a time-out, after blocking
		}
		endsLocally = endsLocally || IsContext(param.Type())
	}
	if endsLocally {
		return Accept
	}
	return Read
}

// Lasts reports whether a read that has returned the named error variable
// will return it again.
func Lasts(name string) bool {
	return oneOf(name, "io.EOF", "io.ErrClosedPipe", "net.ErrClosed", "os.ErrClosed", "context.Canceled")
}

// Exits reports whether the named function never returns.
func Exits(name string) bool {
	return oneOf(name, "os.Exit", "syscall.Exit", "runtime.Goexit") || hasPrefix(name, "log.Fatal", "log.Panic")
}

// Receiver returns the name of a method's receiver type, or "".
func Receiver(fn *types.Func) string {
	if receiver := fn.Signature().Recv(); receiver != nil {
		if named := Named(receiver.Type()); named != nil {
			return named.Name()
		}
	}
	return ""
}

// Named returns the defined type that t is or points to, or nil.
func Named(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Unalias(t) == types.Universe.Lookup("error").Type() }

// IsContext reports whether t is context.Context.
func IsContext(t types.Type) bool { return isNamed(t, "context", "Context") }

// IsDuration reports whether t is time.Duration.
func IsDuration(t types.Type) bool { return isNamed(t, "time", "Duration") }

// IsCancel reports whether t is the type of a function that cancels a context.
func IsCancel(t types.Type) bool {
	return isNamed(t, "context", "CancelFunc") || isNamed(t, "context", "CancelCauseFunc")
}

// IsSignal reports whether t is a channel whose elements carry no data.
func IsSignal(t types.Type) bool {
	channel, ok := t.Underlying().(*types.Chan)
	if !ok {
		return false
	}
	element, ok := channel.Elem().Underlying().(*types.Struct)
	return ok && element.NumFields() == 0
}

func isNamed(t types.Type, path, name string) bool {
	named := Named(t)
	return named != nil && named.Name() == name && named.Pkg() != nil && named.Pkg().Path() == path
}

// when lets mutually exclusive cases be joined with |, since Unknown is zero.
func when(condition bool, e Effect) Effect {
	if condition {
		return e
	}
	return Unknown
}

func oneOf(name string, names ...string) bool { return slices.Contains(names, name) }

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
