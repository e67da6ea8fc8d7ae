package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/inspect"
	"example.com/govet-escape/internal/report"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/survey"
)

func runExplain(ctx context.Context, c *invocation) (status, error) {
	config := driver.Config{CacheDir: driver.DefaultCacheDir()}
	c.flags.StringVar(&config.Tags, "tags", "", "comma-separated build `tags`")
	noInline := c.flags.Bool("l", false, "turn inlining off, like -gcflags=-l")
	all := c.flags.Bool("all", false, "fold nothing: show every cause in every callee")
	operands, err := c.parse()
	if err != nil {
		return statusFailed, err
	}
	if len(operands) != 1 {
		return statusFailed, c.usageError("explain takes one place, as FILE:LINE or FILE:LINE:COLUMN")
	}
	place, ok := parsePlace(operands[0])
	if !ok {
		return statusFailed, c.usageError("%q is not a place; write FILE:LINE or FILE:LINE:COLUMN, counting from 1", operands[0])
	}
	if place.File, err = filepath.Abs(place.File); err != nil {
		return statusFailed, err
	}
	found, err := inspect.At(ctx, survey.Request{Run: c.analyse, Config: config, NoInline: *noInline}, inspect.Query{Place: place, Unfold: *all})
	if err != nil {
		return statusFailed, fmt.Errorf("%s: %w", c.options.Place(place), err)
	}
	err = report.Explain(c.stdout, found.Explanations(*all), c.options)
	code := c.reportErrors(found.Result)
	for _, e := range found.Entries {
		if e.Rule == rule.Internal {
			code = statusFailed
		}
	}
	return code, err
}

// parsePlace reads FILE:LINE or FILE:LINE:COLUMN, with the final colon that a
// place copied from a finding may have. The name may hold colons too.
func parsePlace(text string) (place finding.Position, ok bool) {
	place.File = strings.TrimSuffix(text, ":")
	for range 2 {
		colon := strings.LastIndexByte(place.File, ':')
		number, err := strconv.Atoi(place.File[colon+1:])
		if colon <= 0 || err != nil {
			break
		}
		if number < 1 {
			return place, false
		}
		place = finding.Position{File: place.File[:colon], Line: number, Column: place.Line}
	}
	return place, place.Line > 0
}
