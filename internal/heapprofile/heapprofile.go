// Package heapprofile reads the allocations that a Go heap profile records.
//
// It is the only importer of pprof's package, which the passes must not reach.
package heapprofile

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// A Sample is the allocations of one size from one call stack, since the program
// started. The runtime samples them, and has scaled the counts up.
type Sample struct {
	Stack          []Frame // innermost first, without the allocator's own frames
	Objects, Bytes int64
	Size           int64 // of each, as the allocator rounds it; 0 if unknown
}

// A Frame is a line of a function, named as on the machine that built it.
type Frame struct {
	Symbol    Symbol
	File      string
	Line      int
	StartLine int  // of the function; 0 if unknown
	Inlined   bool // into the next frame
}

// advice tells how to get a usable profile.
const advice = "record one with go test -memprofile, or from /debug/pprof/allocs"

// Read returns the samples of a heap or allocs profile. There is at least one.
func Read(name string) ([]Sample, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	samples, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return samples, nil
}

func parse(data []byte) ([]Sample, error) {
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("is damaged, or is not a profile (%w); %s", err, advice)
	}
	var kinds []string
	for _, kind := range p.SampleType {
		kinds = append(kinds, kind.Type)
	}
	objects, bytes := slices.Index(kinds, "alloc_objects"), slices.Index(kinds, "alloc_space")
	switch {
	case slices.Contains(kinds, "cpu"):
		return nil, errors.New("is a CPU profile, which says nothing of allocations; a heap profile is needed: " + advice)
	case objects < 0 || bytes < 0:
		return nil, fmt.Errorf("is not a heap profile, as it counts %q; %s", kinds, advice)
	case len(p.Function) == 0 && len(p.Location) > 0:
		return nil, errors.New("has addresses but no function names, as the text form with debug=1 does; " + advice)
	}
	var samples []Sample
	for _, s := range p.Sample {
		if s.Value[objects] < 0 {
			return nil, errors.New("has negative counts, as a difference of two profiles may; " + advice)
		}
		sample := Sample{Stack: stackOf(s), Objects: s.Value[objects], Bytes: s.Value[bytes]}
		if sizes := s.NumLabel["bytes"]; len(sizes) == 1 {
			sample.Size = sizes[0]
		}
		if sample.Objects > 0 {
			samples = append(samples, sample)
		}
	}
	if len(samples) == 0 {
		return nil, errors.New("records no allocation; run the program for longer, or sample more often with -memprofilerate=1")
	}
	return samples, nil
}

func stackOf(s *profile.Sample) (stack []Frame) {
	for _, location := range s.Location {
		for i, line := range location.Line {
			fn := line.Function
			if len(stack) == 0 && (strings.HasPrefix(fn.Name, "runtime.") || strings.HasPrefix(fn.Name, "internal/runtime/")) {
				continue
			}
			stack = append(stack, Frame{Symbol(fn.Name), fn.Filename, int(line.Line), int(fn.StartLine), i < len(location.Line)-1})
		}
	}
	return stack
}
