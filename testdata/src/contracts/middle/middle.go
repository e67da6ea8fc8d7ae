// Package middle hides lib from the packages that have contracts.
package middle

import "contracts/lib"

var (
	buffer lib.Buffer
	stack  []int
)

func Accepted() { buffer.Inlined(1); lib.Push(&stack, 1) }

func AcceptedBelow() { buffer.Called(1) }

func AcceptedWhole() { lib.Whole() }

func Partly() { buffer.Partly(1) }

func Reasonless() { lib.Reasonless() }

func Grow(n int) { lib.Grow(n) }
