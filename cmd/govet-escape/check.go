package main

import (
	"context"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/report"
	"example.com/govet-escape/internal/rule"
)

func runCheck(ctx context.Context, c *invocation) (status, error) {
	config := c.loadFlags(analyzer.Suite()...)
	c.analyzerFlags(config.Analyzers)
	format := c.formatFlag()
	if err := c.parsePackages(config); err != nil {
		return statusFailed, err
	}
	result, err := c.analyse(ctx, *config)
	if err != nil {
		return statusFailed, err
	}
	return c.reportResult(result, *format)
}

// formatFlag defines -format, for a command that prints findings.
func (c *invocation) formatFlag() *report.Format {
	format := report.Formats()[0]
	c.flags.Var(&format, "format", "output `format`: "+report.FormatNames())
	return &format
}

// reportResult prints the findings, then the errors, where they are seen last.
func (c *console) reportResult(result *driver.Result, format report.Format) (status, error) {
	err := format.Write(c.stdout, result.Findings, c.options)
	return max(c.reportErrors(result), statusOf(result.Findings)), err
}

func statusOf(findings []finding.Finding) status {
	code := statusClean
	for _, f := range findings {
		if rule.Name(f.Rule) == rule.Internal {
			return statusFailed
		}
		code = statusFindings
	}
	return code
}
