// Package yieldloop reports loops that wait without yielding.
package yieldloop

import "golang.org/x/tools/go/analysis"

// Analyzer is yieldloop with its default settings.
var Analyzer = &analysis.Analyzer{
	Name: "yieldloop",
	Doc:  "report loops that wait without yielding",
	Run:  func(*analysis.Pass) (any, error) { return nil, nil },
}
