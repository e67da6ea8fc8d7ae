// Package buffer holds slices that allocate although they do not escape.
package buffer

import "slices"

//go:noinline
func Median(samples []int) (median, capacity int) {
	sorted := make([]int, len(samples)) // want `^make\(\[\]int, len\(samples\)\) does not escape, but allocates if it is over 32 B; .* → use a stack buffer for up to 64`
	copy(sorted, samples)
	slices.Sort(sorted)
	return sorted[len(sorted)/2], cap(sorted)
}

// Whether the two appends share an array depends on the capacity.
//
//go:noinline
func Appends(n int) int {
	base := make([]int, 0, n) // want `→ use a stack buffer`
	for i := range 10 {
		base = append(base, i)
	}
	first, second := append(base, 2), append(base, 3)
	return first[10]*100 + second[10]*10 + cap(base)
}

//go:noinline
func Checksum(parts ...string) (sum int) {
	for _, part := range parts {
		var padded = make([]byte, 2*len(part)+1) // want `→ use a stack buffer for up to 256`
		for i := range padded {
			sum += int(padded[i])
		}
		copy(padded, part)
		sum += int(padded[0])
	}
	return sum
}
