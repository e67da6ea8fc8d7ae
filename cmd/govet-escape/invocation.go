package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/driver"
)

// An invocation is one call of a command.
type invocation struct {
	*console
	command command
	flags   *flag.FlagSet
	args    []string
}

func newInvocation(out *console, cmd command, args []string) *invocation {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard) // parse words the errors
	return &invocation{out, cmd, flags, args}
}

// parse reads the flags, wherever they stand, and returns the other arguments.
// For -h it prints the command's help and returns [flag.ErrHelp].
func (c *invocation) parse() (operands []string, err error) {
	for args := c.args; len(args) > 0; {
		switch err := c.flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			return nil, errors.Join(err, c.printUsage())
		case err != nil:
			return nil, c.usageError("%v", err)
		}
		rest := c.flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return operands, nil
}

// usageError returns an error that also tells where the command's help is.
func (c *invocation) usageError(format string, args ...any) error {
	return fmt.Errorf("%s\nRun 'govet-escape help %s' for usage", fmt.Sprintf(format, args...), c.command.name)
}

func (c *invocation) printUsage() error {
	var flags strings.Builder
	c.flags.SetOutput(&flags)
	c.flags.PrintDefaults()
	page := fmt.Sprintf("govet-escape %s: %s\n\nUsage: %s\n", c.command.name, c.command.summary,
		strings.TrimSpace("govet-escape "+c.command.name+" "+c.command.usage))
	if flags.Len() > 0 {
		page += "\nFlags:\n" + flags.String()
	}
	if c.command.name == commands()[0].name {
		page += "\nRun 'govet-escape help' for the other commands and the rules.\n"
	}
	return c.print(page)
}

// loadFlags defines the flags that choose the code to analyse, and returns the
// configuration that they fill in.
func (c *invocation) loadFlags(analyzers ...*analysis.Analyzer) *driver.Config {
	config := &driver.Config{Analyzers: analyzers, CacheDir: driver.DefaultCacheDir()}
	c.flags.StringVar(&config.Tags, "tags", "", "comma-separated build `tags`")
	c.flags.BoolVar(&config.Tests, "test", false, "include test files")
	return config
}

// analyzerFlags defines -ANALYZER.FLAG for each flag of each analyzer.
func (c *invocation) analyzerFlags(analyzers []*analysis.Analyzer) {
	for _, a := range analyzers {
		a.Flags.VisitAll(func(f *flag.Flag) { c.flags.Var(f.Value, a.Name+"."+f.Name, f.Usage) })
	}
}

// parsePackages is parse for a command whose arguments are packages.
func (c *invocation) parsePackages(config *driver.Config) (err error) {
	if config.Patterns, err = c.parse(); len(config.Patterns) == 0 {
		config.Patterns = []string{"./..."}
	}
	return err
}
