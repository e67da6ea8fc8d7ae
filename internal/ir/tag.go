package ir

// MaxTaggedResults is how many results a tag can describe. A flow to a later
// one counts as a flow to the heap.
const MaxTaggedResults = 5

// A Sink is somewhere that a parameter's value can go.
type Sink int

// The sinks. Result i is FirstResult+i.
const (
	Heap    Sink = iota
	Mutator      // it is written through
	Callee       // it is called
	FirstResult
)

// Leaks holds, for each sink, the fewest dereferences after which a
// parameter's value reaches it.
type Leaks [FirstResult + MaxTaggedResults]uint8

// To returns the number of dereferences, or -1 if the sink is not reached.
func (l Leaks) To(sink Sink) int { return int(l[sink]) - 1 }

// Add records a flow.
func (l *Leaks) Add(sink Sink, derefs int) {
	if old := l.To(sink); old < 0 || derefs < old {
		l[sink] = uint8(min(derefs+1, 255))
	}
}

// Prune drops the flows that a flow to the heap already implies.
func (l *Leaks) Prune() {
	if heap := l[Heap]; heap != 0 {
		for sink := Mutator; int(sink) < len(l); sink++ {
			if l[sink] >= heap {
				l[sink] = 0
			}
		}
	}
}

// A Tag is all that a caller needs to know about a parameter.
type Tag struct {
	Leaks Leaks
	Blame Blame // why it reaches the heap, if it does
}

// Blame is the last step of a flow to the heap, and the way there.
type Blame struct {
	Cause  Cause
	Detail string // the global, field or method that the cause names
	In     string // the Display of the function where it happens, if that is a callee
	Local  bool   // it happens in the package being analysed
}

// A Cause is the reason for one step of a flow.
type Cause uint8

// The causes.
const (
	Moved           Cause = iota // within an expression
	Assigned                     // to a local
	Ranged                       // to a range variable
	Boxed                        // into an interface's box
	Placed                       // into a literal's storage
	Captured                     // by a closure or method value
	Returned                     //
	StoredGlobal                 //
	StoredPointer                //
	StoredSlice                  //
	Appended                     //
	Copied                       //
	StoredMap                    //
	KeyedMap                     //
	Sent                         //
	Panicked                     //
	Started                      // by go
	Deferred                     // in a loop
	Passed                       // to a known function
	PassedDynamic                // to a function value
	PassedInterface              // to a method of an interface or of a type parameter
	PassedBodiless               // to a function written in assembly, or linked by name
	PassedLate                   // to a generic function that the compiler first meets while inlining
	OutlivedLoop                 // kept by a variable declared outside its loop
	OutlivedClosure              // kept by a variable declared outside its closure
	TooLarge                     //
	TooAligned                   //
	ZeroSized                    // make of elements of size zero
	Unanalysed                   // we failed, and assume the worst
)
