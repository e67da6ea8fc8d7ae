package heapescape

import (
	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/contract"
	"example.com/govet-escape/internal/rule"
)

// reportContracts also reports in generated files: a contract there was asked for.
func (c *checker) reportContracts() {
	result := contract.Check(c.analysis, c.directives)
	for _, f := range result.Findings {
		d := analysis.Diagnostic{Pos: f.Pos, End: f.End, Category: string(f.Rule), Message: f.Message}
		for _, step := range f.Steps {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: step.Pos, Message: step.Text})
		}
		c.reporter.Report(d)
	}
	for _, pos := range result.Allocating {
		c.reporter.Ignored(pos, rule.NoAlloc)
	}
}
