package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
)

func runVersion(_ context.Context, c *invocation) (status, error) {
	operands, err := c.parse()
	if err != nil {
		return statusFailed, err
	}
	if len(operands) > 0 {
		return statusFailed, c.usageError("version takes no arguments")
	}
	return statusClean, c.print(fmt.Sprintf("govet-escape %s, built with %s for %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
}

// version returns the module's version, as the go command recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
