package main

import (
	"context"
	"slices"
	"strings"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/git"
	"example.com/govet-escape/internal/report"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/since"
)

func runCheck(ctx context.Context, c *invocation) (status, error) {
	config := c.loadFlags(analyzer.Suite()...)
	c.analyzerFlags(config.Analyzers)
	format := c.formatFlag()
	revision := c.flags.String("since", "", "report only the findings that the git `revision` does not have")
	fix := c.flags.Bool("fix", false, "apply the suggested fixes, and report the findings that remain")
	diff := c.flags.Bool("diff", false, "print what -fix would change as a unified diff, and change nothing")
	if err := c.parsePackages(config); err != nil {
		return statusFailed, err
	}
	analyse := c.analyse
	if *revision != "" {
		analyse = func(ctx context.Context, config driver.Config) (*driver.Result, error) {
			return since.Check(ctx, c.analyse, config, *revision)
		}
	}
	if *fix || *diff {
		return c.fix(ctx, analyse, *config, *format, *diff)
	}
	result, err := analyse(ctx, *config)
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
	options := c.options
	options.Root, options.Version = git.Top(options.Dir), version()
	for _, e := range result.Errors {
		options.Errors = append(options.Errors, finding.Step{Pos: e.Pos, Message: e.Message})
	}
	err := format.Write(c.stdout, result.Findings, options)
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
