package main

import (
	"context"
	"flag"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/gopls"
)

func runGopls(ctx context.Context, c *invocation) (status, error) {
	config := gopls.Config{Flags: map[string]string{}, Progress: c.stderr}
	c.flags.StringVar(&config.Output, "o", "", "write the program to `file` (default: gopls-escape, where go install puts programs)")
	c.analyzerFlags(analyzer.Suite())
	operands, err := c.parse()
	if err != nil {
		return statusFailed, err
	}
	if len(operands) > 0 {
		return statusFailed, c.usageError("gopls takes no arguments; name the program's file with -o")
	}
	c.flags.Visit(func(f *flag.Flag) { config.Flags[f.Name] = f.Value.String() })
	delete(config.Flags, "o")
	program, err := gopls.Build(ctx, config)
	if err != nil {
		return statusFailed, err
	}
	return statusClean, c.print("Built " + program + "\n\n" + gopls.Settings(program))
}
