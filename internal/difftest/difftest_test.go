package difftest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/govet-escape/internal/difftest"
	"example.com/govet-escape/internal/oracle"
)

// compilerWithout predicts what the compiler says, less some lines.
func compilerWithout(drop func(oracle.Line) bool) difftest.Predictor {
	return func(ctx context.Context, build oracle.Build) (oracle.Output, error) {
		c, err := oracle.Compile(ctx, build, "./...")
		if err != nil {
			return nil, err
		}
		for path, lines := range c.Output {
			c.Output[path] = slices.DeleteFunc(lines, drop)
		}
		return c.Output, nil
	}
}

func TestProgramsCompileAndStraddleTheBudget(t *testing.T) {
	t.Parallel()
	var under, over int // one batch means one call of the predictor
	test := difftest.Test{Predict: compilerWithout(func(l oracle.Line) bool {
		for _, digit := range "0123456789" {
			if strings.HasSuffix(l.Text, "with cost 7"+string(digit)) {
				under++
			} else if strings.HasSuffix(l.Text, "cost 8"+string(digit)+" exceeds budget 80") {
				over++
			}
		}
		return false
	})}
	result, err := test.Run(t.Context(), 0, 50)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range slices.Concat(result.Rejected, result.Failures) {
		t.Error(f)
	}
	if result.Claims < 3000 || under < 10 || over < 10 {
		t.Errorf("%d claims; %d functions just under the budget and %d just over", result.Claims, under, over)
	}
}

func TestFaultIsChargedToItsProgramAndShrunk(t *testing.T) {
	t.Parallel()
	test := difftest.Test{Predict: compilerWithout(func(l oracle.Line) bool {
		return filepath.Base(l.File) == "p103.go" && strings.HasPrefix(l.Text, "leaking param")
	})}
	result, err := test.Run(t.Context(), 100, 5)
	if err != nil || len(result.Failures) != 1 || result.Failures[0].Program.Seed != 103 {
		t.Fatalf("got %v, %v", result.Failures, err)
	}
	small, err := test.Shrink(t.Context(), result.Failures[0])
	if err != nil || len(small.Disagreements) == 0 || strings.Count(small.Program.String(), "\n") > 30 {
		t.Errorf("shrank to %v, %v", small, err)
	}
}

func TestPredictorErrorIsChargedToItsProgram(t *testing.T) {
	t.Parallel()
	crash := errors.New("crash")
	test := difftest.Test{Predict: func(ctx context.Context, build oracle.Build) (oracle.Output, error) {
		if _, err := os.Stat(filepath.Join(build.Dir, "top", "p2.go")); err == nil {
			return nil, crash
		}
		return compilerWithout(func(oracle.Line) bool { return false })(ctx, build)
	}}
	result, err := test.Run(t.Context(), 0, 4)
	if err != nil || len(result.Failures) != 1 || result.Failures[0].Program.Seed != 2 || !errors.Is(result.Failures[0].Err, crash) {
		t.Errorf("got %v, %v", result.Failures, err)
	}
}
