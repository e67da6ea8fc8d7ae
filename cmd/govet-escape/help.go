package main

import (
	"context"
	"fmt"
	"strings"

	"example.com/govet-escape/analyzer"
	"example.com/govet-escape/internal/rule"
)

func runHelp(ctx context.Context, c *invocation) (status, error) {
	topics, err := c.parse()
	switch {
	case err != nil:
		return statusFailed, err
	case len(topics) == 0:
		return statusClean, c.print(overview())
	case len(topics) > 1:
		return statusFailed, c.usageError("help takes one topic")
	}
	topic := topics[0]
	if cmd, ok := findCommand(topic); ok {
		return cmd.run(ctx, newInvocation(c.console, cmd, []string{"-h"}))
	}
	for _, a := range analyzer.Suite() {
		if topic == a.Name {
			return statusClean, c.print(a.Name + ": " + strings.TrimSpace(a.Doc) + "\n")
		}
		topic = strings.TrimPrefix(topic, a.Name+"/") // as a finding spells it
	}
	if doc, ok := rule.Help(rule.Name(topic)); ok {
		return statusClean, c.print(doc.String())
	}
	return statusFailed, fmt.Errorf("%q is not a command, an analyzer or a rule; 'govet-escape help' lists them", topics[0])
}

func overview() string {
	var page strings.Builder
	row := func(name, summary string) { fmt.Fprintf(&page, "  %-15s %s\n", name, summary) }
	page.WriteString(`govet-escape reports Go values that move to the heap, and loops that wait without yielding.

Usage:
  govet-escape [flags] [packages]     check the packages, ./... by default
  govet-escape COMMAND [arguments]
  go vet -vettool=$(command -v govet-escape) [packages]

Commands:
`)
	for _, cmd := range commands() {
		row(cmd.name, cmd.summary)
	}
	for _, group := range []struct {
		title string
		rules []rule.Name
	}{
		{"Rules of heapescape", rule.Escapes()},
		{"Rules for //escape: directives", rule.Contracts()},
		{"Rules of yieldloop", rule.Loops()},
		{"Failures", []rule.Name{rule.Internal}},
	} {
		page.WriteString("\n" + group.title + ":\n")
		for _, name := range group.rules {
			doc, _ := rule.Help(name)
			row(string(name), doc.Summary)
		}
	}
	page.WriteString(`
Exit status: 0 if clean, 1 with findings, 2 if not everything could be checked.
Run 'govet-escape help check' for the flags, or 'govet-escape help RULE' for a rule.
`)
	return page.String()
}
