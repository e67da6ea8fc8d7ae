package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/survey"
)

func runSites(ctx context.Context, c *invocation) (status, error) {
	config := c.loadFlags()
	noInline := c.flags.Bool("l", false, "turn inlining off, like -gcflags=-l")
	format := c.flags.String("format", "text", "output `format`: text, json or gc")
	profile := c.profileFlag()
	if err := c.parsePackages(config); err != nil {
		return statusFailed, err
	}
	write := c.writeSites
	switch *format {
	case "text":
	case "json":
		write = c.writeSitesAsJSON
	case "gc":
		write = c.writeRemarks
	default:
		return statusFailed, c.usageError("unknown format %q; the formats are text, json and gc", *format)
	}
	if *profile != "" {
		return c.rankSites(ctx, survey.Request{Run: c.analyse, Config: *config, NoInline: *noInline}, *profile, *format)
	}
	out := bufio.NewWriter(c.stdout)
	result, err := write(ctx, out, survey.Request{Run: c.analyse, Config: *config, NoInline: *noInline})
	if err != nil {
		return statusFailed, err
	}
	err = out.Flush()
	return c.reportErrors(result), err
}

func (c *console) writeSites(ctx context.Context, out *bufio.Writer, request survey.Request) (*driver.Result, error) {
	sites, result, err := survey.Sites(ctx, request)
	for _, site := range sites {
		rule := ""
		if site.Escapes {
			rule = fmt.Sprintf(" (heapescape/%s)", site.Rule)
		}
		_, _ = fmt.Fprintf(out, "%s: %s%s\n", c.options.Place(site.Pos), site.Message(), rule) // Flush reports errors
	}
	return result, err
}

type jsonSite struct {
	Analyzer  string `json:"analyzer"`
	Rule      string `json:"rule"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	Message   string `json:"message"`
	Package   string `json:"package"`
	Function  string `json:"function"`
	Inlined   string `json:"inlined,omitempty"`
	Escapes   bool   `json:"escapes"`
	Silent    bool   `json:"silent,omitempty"`
	Cost      string `json:"cost"`
	Bytes     int64  `json:"bytes,omitempty"`
	Condition string `json:"condition,omitempty"`
}

func (c *console) writeSitesAsJSON(ctx context.Context, out *bufio.Writer, request survey.Request) (*driver.Result, error) {
	sites, result, err := survey.Sites(ctx, request)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, s := range sites {
		_ = encoder.Encode(jsonSite{ // Flush reports errors
			"heapescape", string(s.Rule), c.options.Path(s.Pos.File), s.Pos.Line, s.Pos.Column, s.Message(),
			s.Package, s.Function, s.Inlined, s.Escapes, s.Silent, s.Cost.Class.String(), s.Cost.Bytes, s.Cost.Condition(),
		})
	}
	return result, err
}

func (c *console) writeRemarks(ctx context.Context, out *bufio.Writer, request survey.Request) (*driver.Result, error) {
	remarks, result, err := survey.Remarks(ctx, request)
	for _, pkg := range slices.Sorted(maps.Keys(remarks)) {
		_, _ = io.WriteString(out, "# "+pkg+"\n") // Flush reports errors
		for _, remark := range remarks[pkg] {
			if !remark.Verbose {
				_, _ = fmt.Fprintf(out, "%s: %s\n", c.options.Place(survey.Locate(result, remark.Position)), remark.Text)
			}
		}
	}
	return result, err
}
