package main

import (
	"context"
	"slices"
	"strings"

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
	code, err := c.reportResult(result, *format)
	if word := config.Patterns[0]; isMistypedCommand(word, result) {
		c.warn("%s is not a command either; 'govet-escape help' lists them", word)
	}
	return code, err
}

// isMistypedCommand reports whether the first argument is a bare word that
// names no package.
func isMistypedCommand(word string, result *driver.Result) bool {
	return !strings.ContainsAny(word, "./") && slices.ContainsFunc(result.Errors, func(e driver.Error) bool {
		return e.Package == word && strings.Contains(e.Message, "is not in std")
	})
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
