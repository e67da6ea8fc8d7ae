// Govet-escape reports Go values that move to the heap, and loops that wait
// without yielding.
//
// Usage:
//
//	govet-escape [flags] [packages]
//	go vet -vettool=$(command -v govet-escape) [packages]
//
// Run "govet-escape help" for the other commands and the rules.
package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// A status is the process's exit code.
type status int

const (
	statusClean       status = 0
	statusFindings    status = 1
	statusFailed      status = 2 // not everything was checked
	statusInterrupted status = 130
)

// A command is one subcommand, in a file of its name.
type command struct {
	name    string
	usage   string // what follows the name
	summary string
	// run defines its flags on c.flags and calls c.parse before anything else.
	// An error is printed, and makes the status statusFailed.
	run func(ctx context.Context, c *invocation) (status, error)
}

// commands lists the subcommands in the order of the help, the default first.
func commands() []command {
	return []command{
		{"check", "[flags] [packages]", "report heap escapes and busy loops (the default command)", runCheck},
		{"sites", "[flags] [packages]", "list every allocation site with its verdict", runSites},
		{"explain", "[flags] FILE:LINE[:COLUMN]", "show every cause of an allocation, why a value stays on the stack, or why a loop spins", runExplain},
		{"report", "[-profile FILE] -o FILE.html [flags] [packages]", "write a page of annotated source, ranked by a heap profile", runReport},
		{"verify", "[flags] [packages]", "compare the verdicts with your own compiler's", runVerify},
		{"hook", "[flags] [FILES]", "report the findings that the staged changes add, for git and pre-commit", runHook},
		{"gopls", "[flags]", "build the Go language server with both analyzers linked in", runGopls},
		{"help", "[COMMAND | ANALYZER | RULE]", "describe a command, an analyzer or a rule", runHelp},
		{"version", "", "print the version", runVersion},
	}
}

func findCommand(name string) (command, bool) {
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd, true
		}
	}
	return command{}, false
}

func main() {
	if calledByVet(os.Args[1:]) {
		serveVet()
	}
	ballast := tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	code := execute(ctx, newConsole(os.Stdout, os.Stderr), os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(int(code))
}

func execute(ctx context.Context, out *console, args []string) status {
	cmd := commands()[0]
	if len(args) > 0 {
		if named, ok := findCommand(args[0]); ok {
			cmd, args = named, args[1:]
		}
	}
	code, err := cmd.run(ctx, newInvocation(out, cmd, args))
	switch {
	case err == nil:
		return code
	case errors.Is(err, flag.ErrHelp):
		return statusClean
	case ctx.Err() != nil:
		out.warn("interrupted")
		return statusInterrupted
	}
	out.warn("%v", err)
	return statusFailed
}
