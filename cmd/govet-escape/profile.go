package main

import (
	"context"
	"fmt"

	"example.com/govet-escape/internal/heapprofile"
	"example.com/govet-escape/internal/inspect"
	"example.com/govet-escape/internal/rank"
	"example.com/govet-escape/internal/survey"
)

// profileFlag defines -profile, for sites and report.
func (c *invocation) profileFlag() *string {
	return c.flags.String("profile", "", "rank the sites by the allocations in a heap profile `file`")
}

// inspect surveys packages, and ranks their sites if a profile is named. It
// prints the packages' errors first, as they may be why a profile does not match.
func (c *console) inspect(ctx context.Context, request survey.Request, profile string) (found *inspect.Survey, ranking *rank.Ranking, code status, err error) {
	var samples []heapprofile.Sample
	if profile != "" {
		if samples, err = heapprofile.Read(profile); err != nil {
			return nil, nil, statusFailed, err
		}
	}
	if found, err = inspect.All(ctx, request); err != nil {
		return nil, nil, statusFailed, err
	}
	code = c.reportErrors(found.Result)
	if len(found.Roots) == 0 {
		return nil, nil, statusFailed, nil
	}
	if profile != "" {
		if ranking, err = rank.Rank(found, samples); err != nil {
			return nil, nil, statusFailed, fmt.Errorf("%s does not match the source: %w", profile, err)
		}
		for _, change := range ranking.Changes {
			c.warn("%s does not match all of the source, so some allocations are left out: %s", profile, change)
		}
	}
	return found, ranking, code, nil
}

// rankSites is sites with -profile.
func (c *invocation) rankSites(ctx context.Context, request survey.Request, profile, format string) (status, error) {
	if format == "gc" {
		return statusFailed, c.usageError("-profile needs the format text or json")
	}
	found, ranking, code, err := c.inspect(ctx, request, profile)
	switch {
	case found == nil:
		return code, err
	case format == "json":
		return code, ranking.WriteJSON(c.stdout, c.options)
	}
	return code, ranking.WriteText(c.stdout, c.options)
}
