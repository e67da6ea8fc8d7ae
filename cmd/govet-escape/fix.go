package main

import (
	"cmp"
	"context"
	"fmt"

	"example.com/govet-escape/internal/apply"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/report"
)

// fix is the check command under -fix or, if diff is set, under -diff.
func (c *invocation) fix(ctx context.Context, analyse func(context.Context, driver.Config) (*driver.Result, error),
	config driver.Config, format report.Format, diff bool,
) (status, error) {
	if diff && format.Name != report.Formats()[0].Name {
		return statusFailed, c.usageError("-diff prints a diff, so it cannot be used with -format=%s", format.Name)
	}
	plan, err := apply.Prepare(ctx, func(ctx context.Context, overlay map[string][]byte) (*driver.Result, error) {
		config.Overlay = overlay
		return analyse(ctx, config)
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return statusFailed, err
	}
	for _, refusal := range plan.Refused {
		c.note("%s: not fixed: %s\n", c.options.Place(refusal.Finding.Pos), refusal.Reason)
	}
	summary := fmt.Sprintf("%s in %s", counted(plan.Applied, "fix", "fixes"), counted(len(plan.Files()), "file", "files"))

	if diff {
		err := plan.Diff(c.stdout, c.options.Path)
		if len(plan.Before.Findings) > 0 {
			c.warn("-fix would make %s and leave %s", summary, counted(len(plan.After.Findings), "finding", "findings"))
		}
		return max(c.reportErrors(plan.Before), statusOf(plan.Before.Findings)), err
	}
	if err := plan.Write(); err != nil {
		return statusFailed, err
	}
	code, err := c.reportResult(plan.After, format)
	if plan.Applied > 0 {
		c.warn("made %s", summary)
	}
	return code, err
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
