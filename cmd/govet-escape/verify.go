package main

import (
	"context"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/oracle"
	"example.com/govet-escape/internal/survey"
)

func runVerify(ctx context.Context, c *invocation) (status, error) {
	config := &driver.Config{CacheDir: driver.DefaultCacheDir()}
	c.flags.StringVar(&config.Tags, "tags", "", "comma-separated build `tags`")
	noInline := c.flags.Bool("l", false, "turn inlining off on both sides")
	if err := c.parsePackages(config); err != nil {
		return statusFailed, err
	}
	ours, result, err := survey.Predict(ctx, survey.Request{Run: c.analyse, Config: *config, NoInline: *noInline})
	if err != nil {
		return statusFailed, err
	}
	code := c.reportErrors(result)
	if len(ours) == 0 && code == statusFailed {
		return code, nil
	}
	compiled, compileErr := oracle.Compile(ctx, oracle.Build{Tags: config.Tags, NoInline: *noInline}, config.Patterns...)
	if compiled == nil {
		return statusFailed, compileErr
	}
	report := compiled.Compare(ours)
	if err := report.Write(c.stdout); err != nil {
		return statusFailed, err
	}
	if len(report.Disagreements) > 0 {
		code = max(code, statusFindings)
	}
	return code, compileErr
}
