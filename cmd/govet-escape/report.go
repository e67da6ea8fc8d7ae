package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"

	"example.com/govet-escape/internal/page"
	"example.com/govet-escape/internal/survey"
)

func runReport(ctx context.Context, c *invocation) (status, error) {
	config := c.loadFlags()
	noInline := c.flags.Bool("l", false, "turn inlining off, like -gcflags=-l")
	profile := c.profileFlag()
	output := c.flags.String("o", "", "write the page to this HTML `file`; - is standard output")
	if err := c.parsePackages(config); err != nil {
		return statusFailed, err
	}
	switch {
	case *output == "":
		return statusFailed, c.usageError("report needs a file to write, as in -o report.html")
	case filepath.Ext(*output) == ".go" || isSameFile(*output, *profile):
		return statusFailed, c.usageError("-o %s would write the page over an input", *output)
	}
	found, ranking, code, err := c.inspect(ctx, survey.Request{Run: c.analyse, Config: *config, NoInline: *noInline}, *profile)
	if found == nil {
		return code, err
	}
	if err := found.Follow(ctx); err != nil {
		return statusFailed, err
	}
	var html bytes.Buffer
	if err := page.Write(&html, strings.Join(config.Patterns, " "), found, ranking, c.options); err != nil {
		return statusFailed, err
	}
	if *output == "-" {
		return code, c.print(html.String())
	}
	return code, os.WriteFile(*output, html.Bytes(), 0o666)
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // a file that is missing is the same as no other
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
