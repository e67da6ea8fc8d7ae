package synth

import (
	"fmt"
	"strings"
)

// A Shape is one way in which generated code gets large.
type Shape struct {
	Name string
	Size int // as large as users' code gets, in the shape's own unit
	// Source returns the only file of a package, whose length is linear in size.
	Source func(size int) string
}

// Shapes lists the shapes. In each, addresses flow along the whole length, so an
// analysis cannot be quick by finding nothing to do.
func Shapes() []Shape {
	return []Shape{
		{"statements", 50_000, manyStatements},
		{"chain", 50_000, longChain},
		{"elements", 200_000, manyElements},
		{"operands", 10_000, manyOperands},
		{"recursion", 5_000, mutualRecursion},
		{"wrappers", 5_000, manyWrappers},
		{"blocks", 400, nestedBlocks},
		{"closures", 100, nestedClosures},
		{"branches", 500, manyBranches},
		{"instances", 100, deepInstances},
		{"doubling", 12, doublingTypes},
	}
}

const largeHead = "package large\n\nvar Sink *int\n\n"

// numbered joins format for 1 to count. In it, %[1]d is the number and %[2]d the
// one before.
func numbered(count int, format string) string {
	var b strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&b, format, i, i-1)
	}
	return b.String()
}

// manyStatements has many variables, half of which move.
func manyStatements(size int) string {
	return largeHead + "func read(p *int) int { return *p }\n\nfunc F(n int) int {\n" +
		numbered(size/4, "a%[1]d := n\nb%[1]d := read(&a%[1]d)\nSink = &b%[1]d\nn += b%[1]d\n") + "return n\n}\n"
}

// longChain hands one address through every variable.
func longChain(size int) string {
	return largeHead + "func F(x int) {\np0 := &x\n" + numbered(size, "p%[1]d := p%[2]d\n") + fmt.Sprintf("Sink = p%d\n}\n", size)
}

// manyElements has one static literal and one that is built at run time.
func manyElements(size int) string {
	return largeHead + "type Row struct {\nKey any\nValue *int\n}\n\n" +
		"var Table = []*Row{\n" + numbered(size/2, "{Key: %[1]d},\n") + "}\n\n" +
		"func F(x int) []Row {\nreturn []Row{\n" + numbered(size/2, "{%[1]d, &x},\n") + "}\n}\n"
}

// manyOperands has an expression as deep as it is long.
func manyOperands(size int) string {
	return largeHead + "func F(x int, s string) string {\nSink = &x\nreturn s" + strings.Repeat(" +\ns", size) + "\n}\n"
}

// mutualRecursion is one cycle of functions, which are analysed together.
func mutualRecursion(size int) string {
	return largeHead + fmt.Sprintf("func F0(p *int) *int {\nif *p == 0 {\nreturn p\n}\nreturn F%d(p)\n}\n", size) +
		numbered(size, "func F%[1]d(p *int) *int {\nx := *p\nif x > 0 {\nreturn F%[2]d(&x)\n}\nreturn F%[2]d(p)\n}\n")
}

// manyWrappers is a chain of calls, stretches of which are inlined.
func manyWrappers(size int) string {
	return largeHead + "func F0(p *int) { Sink = p }\n" + numbered(size, "func F%[1]d(p *int) { F%[2]d(p) }\n") +
		fmt.Sprintf("func F(x int) { F%d(&x) }\n", size)
}

func nestedBlocks(size int) string {
	return largeHead + "func F(x0 int) int {\np0 := &x0\n" +
		numbered(size, "for x%[1]d := range *p%[2]d {\np%[1]d := &x%[1]d\np%[2]d = p%[1]d\n") + strings.Repeat("}\n", size) + "return *p0\n}\n"
}

func nestedClosures(size int) string {
	return largeHead + "var Later func()\n\nfunc F(x0 int) {\n" +
		numbered(size, "Later = func() {\nx%[1]d := x%[2]d\nx%[2]d++\nx0++\n") + fmt.Sprintf("Sink = &x%d\n", size) + strings.Repeat("}\n", size+1)
}

// manyBranches is a loop with two to the power of size paths, one of which spins.
func manyBranches(size int) string {
	return largeHead + "var Done bool\n\nfunc F(flags []bool, c chan int, x int) {\nfor !Done {\n" +
		numbered(size, "if flags[%[1]d] {\nSink = &x\nc <- %[1]d\n}\n") + "}\n}\n"
}

// deepInstances has each generic function instantiate the next with a longer type.
func deepInstances(size int) string {
	return largeHead + "var Boxed any\n\ntype Box[T any] struct{ V T }\n\nfunc G0[T any](v T) { Boxed = &v }\n" +
		numbered(size, "func G%[1]d[T any](v T) { G%[2]d(Box[T]{v}) }\n") + fmt.Sprintf("func F(x int) { G%d(&x) }\n", size)
}

// doublingTypes has type arguments whose written form doubles at every step.
func doublingTypes(size int) string {
	return largeHead + "var Boxed any\n\ntype Pair[A, B any] struct {\nA *A\nB *B\n}\n\nfunc G0[T any](v T) { Boxed = &v }\n" +
		numbered(size, "func G%[1]d[T any](v T) { G%[2]d(Pair[T, T]{&v, &v}) }\n") + fmt.Sprintf("func F(x int) { G%d(&x) }\n", size)
}
