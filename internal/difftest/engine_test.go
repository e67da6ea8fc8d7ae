package difftest_test

import (
	"context"
	"errors"
	"flag"
	"testing"

	"example.com/govet-escape/internal/difftest"
	"example.com/govet-escape/internal/driver"
	"example.com/govet-escape/internal/oracle"
	"example.com/govet-escape/internal/survey"
)

var (
	first    = flag.Uint64("first", 0, "the first `seed`")
	programs = flag.Int("programs", 100, "how many programs to compare")
	shrunk   = flag.Int("shrink", 3, "how many failures to shrink and print")
)

func predict(ctx context.Context, build oracle.Build) (oracle.Output, error) {
	config := driver.Config{Dir: build.Dir, Env: build.Env, Patterns: []string{"./..."}}
	ours, result, err := survey.Predict(ctx, survey.Request{Run: driver.Run, Config: config, NoInline: build.NoInline})
	if err == nil && len(result.Errors) > 0 {
		err = errors.New(result.Errors[0].Message)
	}
	return ours, err
}

func TestEngineAgreesWithCompiler(t *testing.T) {
	for name, noInline := range map[string]bool{"default": false, "noinline": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test := difftest.Test{Predict: predict, NoInline: noInline}
			result, err := test.Run(t.Context(), *first, *programs)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range result.Rejected {
				t.Logf("seed %d is left out: %v", f.Program.Seed, f.Err)
			}
			disagreements := 0
			for i, f := range result.Failures {
				disagreements += len(f.Disagreements)
				if i < *shrunk {
					small, err := test.Shrink(t.Context(), f)
					if err != nil {
						t.Fatal(err)
					}
					t.Log(small)
				} else {
					t.Log("seed", f.Program.Seed, f.Err, f.Disagreements[:min(2, len(f.Disagreements))])
				}
			}
			t.Logf("%d of %d programs differ, with %d disagreements in %d claims", len(result.Failures), *programs, disagreements, result.Claims)
			if len(result.Failures) > 0 {
				t.Fail()
			}
		})
	}
}
