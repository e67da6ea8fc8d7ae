// Package heapescape reports values that the Go compiler puts on the heap.
package heapescape

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/rule"
)

// Analyzer is heapescape with its default settings.
var Analyzer = New(Config{})

// A Config holds the defaults of an analyzer's flags.
type Config struct {
	All     bool     // also report the allocations that the author asked for
	Disable []string // rules to turn off
}

// New returns an analyzer with flags of its own.
func New(config Config) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name: "heapescape",
		Doc:  "report values that the compiler puts on the heap",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
	a.Flags.BoolVar(&config.All, "all", config.All, "also report ordinary allocations, such as &T{} and make")
	a.Flags.Var(rule.NewSet(slices.Concat(rule.Escapes(), rule.Contracts())), "disable", "comma-separated `rules` to turn off")
	return a
}
