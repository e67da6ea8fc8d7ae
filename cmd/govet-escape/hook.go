package main

import (
	"context"
	"os"
	"path/filepath"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/since"
)

func runHook(ctx context.Context, c *invocation) (status, error) {
	config := c.loadFlags(analyzer.Suite()...)
	c.analyzerFlags(config.Analyzers)
	format := c.formatFlag()
	files, err := c.parse()
	if err != nil {
		return statusFailed, err
	}
	commit := since.Commit{Files: files}
	// pre-commit sets this for --from-ref and before a push, when nothing is staged.
	if from := os.Getenv("PRE_COMMIT_FROM_REF"); from != "" {
		commit.Parent = from + "..."
	}
	result, readStaged, err := since.Staged(ctx, c.analyse, *config, commit)
	if err != nil {
		return statusFailed, err
	}
	c.options.ReadFile = readStaged
	if dir, err := filepath.EvalSymlinks(c.options.Dir); err == nil {
		c.options.Dir = dir // as the findings name it
	}
	return c.reportResult(result, *format)
}
