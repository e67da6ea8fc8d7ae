package constant

import (
	"syscall"
	_ "unsafe"
)

var assigned = 1000

func BoxAssigned() { Latest = assigned }

func Set() { assigned++ }

var addressed = 1000

func BoxAddressed() { Latest = addressed }

var Address = &addressed

var Exported = 1000

func BoxExported() { Latest = Exported }

var plainString = "the linker can set it"

func BoxPlainString() { Latest = plainString }

var computed = len(Names)

func BoxComputed() { Latest = computed }

var Names []string

var small = 7

func BoxSmall() { Latest = small }

var converted = 1000

func BoxConverted() { Latest = converted }

func Low() byte { return byte(converted) }

var overflows int16 = 30000

func BoxOverflows() { Latest = overflows }

func Double() int16 { return overflows * 2 }

var folded = 0.1

func BoxFolded() { Latest = folded }

func Tenfold() float64 { return folded * 3 }

var negated uint = 1000

func BoxNegated() { Latest = negated }

func Negative() uint { return -negated }

var shifts = 1000

func BoxShifts() { Latest = shifts }

func Shifted() int { return 1 << shifts }

var indexes = 1000

func BoxIndexes() { Latest = indexes }

func At(table [4]int) int { return table[indexes] }

var left int16 = 30000

func BoxLeft() { Latest = left }

var right int16 = 30000

func Sum() int16 { return left + right }

var matched = 1000

func BoxMatched() { Latest = matched }

func Match(n int) bool {
	switch n {
	case 1000, matched:
		return true
	}
	return false
}

var bumped Code = 1000

func BoxBumped() { Latest = bumped }

func (c *Code) bump() { *c++ }

func Bump() { bumped.bump() }

var inferred = 1000

func BoxInferred() { Latest = inferred }

func half[T int | float64](a, b T) T { return a / b }

func Half() any { return half(inferred, 3.0) }

var inTest = 1000

func BoxInTest() { Latest = inTest }

var inOtherBuild = 1000

func BoxInOtherBuild() { Latest = inOtherBuild }

var perSystem = syscall.O_APPEND + 1000

func BoxPerSystem() { Latest = perSystem }

var linked = 1000

func BoxLinked() { Latest = linked }

//go:linkname linked
