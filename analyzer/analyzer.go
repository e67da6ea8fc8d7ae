// Package analyzer exposes the govet-escape suite to any go/analysis host.
package analyzer

import (
	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/passes/heapescape"
	"example.com/govet-escape/passes/yieldloop"
)

// Suite returns both passes with their default settings.
func Suite() []*analysis.Analyzer {
	return []*analysis.Analyzer{heapescape.Analyzer, yieldloop.Analyzer}
}
