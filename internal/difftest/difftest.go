// Package difftest compares an analysis with the compiler on generated programs.
//
// Programs are built many to a module. A disagreement is charged to the program
// whose file it is in; a batch that fails as a whole is halved until the failure
// has one program to blame.
package difftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/govet-escape/internal/oracle"
	"example.com/govet-escape/internal/synth"
)

// A Predictor yields our side's lines for every package of the module in
// build.Dir. It is called from several goroutines at once.
type Predictor func(ctx context.Context, build oracle.Build) (oracle.Output, error)

// A Test says what to compare.
type Test struct {
	Predict  Predictor
	NoInline bool
}

// A Failure is a program on which the two sides differ.
type Failure struct {
	Program       synth.Program
	Disagreements []oracle.Disagreement // with file names as in the program
	Err           error                 // from the predictor
}

func (f Failure) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "seed %d\n", f.Program.Seed)
	if f.Err != nil {
		fmt.Fprintln(&b, f.Err)
	}
	for _, d := range f.Disagreements {
		fmt.Fprintln(&b, d)
	}
	return b.String() + f.Program.String()
}

// A Result sums up a run.
type Result struct {
	Claims   int       // how many the compiler made
	Failures []Failure // by seed
	// Rejected holds the programs that the compiler could not build, with its
	// error. Generated programs are well typed, so these are its own faults.
	Rejected []Failure
}

func (r *Result) add(other Result) {
	r.Claims += other.Claims
	r.Failures = append(r.Failures, other.Failures...)
	r.Rejected = append(r.Rejected, other.Rejected...)
}

// batchSize keeps the initializer that a batch's programs share below the size
// from which the inliner treats a caller differently.
const batchSize = 50

// Run tests the programs of count seeds, starting from first.
func (t Test) Run(ctx context.Context, first uint64, count int) (Result, error) {
	results := make([]Result, (count+batchSize-1)/batchSize)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range results {
		group.Go(func() error {
			var programs []synth.Program
			for i := batch * batchSize; i < min(count, (batch+1)*batchSize); i++ {
				programs = append(programs, synth.Generate(first+uint64(i)))
			}
			return withScratch(func(scratch string) (err error) {
				results[batch], err = t.compare(ctx, scratch, programs)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	var total Result
	for _, result := range results {
		total.add(result)
	}
	if count > 0 && len(total.Rejected) == count {
		return Result{}, fmt.Errorf("no program compiles: %w", total.Rejected[0].Err)
	}
	return total, nil
}

// Shrink returns a small program that fails as f does: with an error from the
// predictor, or else with a disagreement of the same kind and side as f's first.
// It returns f if its program fails only in the company of its batch.
func (t Test) Shrink(ctx context.Context, f Failure) (Failure, error) {
	alike := func(g Failure) bool {
		if f.Err != nil {
			return g.Err != nil
		}
		return slices.ContainsFunc(g.Disagreements, func(d oracle.Disagreement) bool {
			return d.Kind == f.Disagreements[0].Kind && d.Side == f.Disagreements[0].Side
		})
	}
	smallest := f
	err := withScratch(func(scratch string) (err error) {
		fails := func(p synth.Program) bool {
			var result Result
			if err == nil {
				result, err = t.compare(ctx, scratch, []synth.Program{p})
			}
			if len(result.Failures) == 0 || !alike(result.Failures[0]) {
				return false
			}
			smallest = result.Failures[0]
			return true
		}
		if fails(f.Program) {
			synth.Shrink(f.Program, fails)
		}
		return err
	})
	return smallest, err
}

func withScratch(use func(dir string) error) error {
	dir, err := os.MkdirTemp("", "difftest")
	if err != nil {
		return err
	}
	return errors.Join(use(dir), os.RemoveAll(dir))
}

// compare builds programs together under scratch.
func (t Test) compare(ctx context.Context, scratch string, programs []synth.Program) (Result, error) {
	// The programs need no library, so a build cache of their own costs nothing
	// and keeps gigabytes of remarks out of the user's.
	build := oracle.Build{
		Dir:      filepath.Join(scratch, "module"),
		Env:      append(os.Environ(), "GOWORK=off", "GOCACHE="+filepath.Join(scratch, "cache")),
		NoInline: t.NoInline,
	}
	if err := errors.Join(os.RemoveAll(build.Dir), synth.WriteModule(build.Dir, programs...)); err != nil {
		return Result{}, err
	}
	var ours oracle.Output
	compilation, err := oracle.Compile(ctx, build, "./...")
	compiled := err == nil
	if compiled {
		ours, err = t.Predict(ctx, build)
	}

	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err == nil:
		return charge(compilation.Compare(ours), programs), nil
	case len(programs) == 1 && compiled:
		return Result{Failures: []Failure{{Program: programs[0], Err: err}}}, nil
	case len(programs) == 1:
		return Result{Rejected: []Failure{{Program: programs[0], Err: err}}}, nil
	}
	var total Result
	for half := range slices.Chunk(programs, (len(programs)+1)/2) {
		result, err := t.compare(ctx, scratch, half)
		if err != nil {
			return Result{}, err
		}
		total.add(result)
	}
	if compiled && len(total.Failures) == 0 {
		return Result{}, fmt.Errorf("the %d programs from seed %d fail only together: %w", len(programs), programs[0].Seed, err)
	}
	return total, nil
}

// charge divides a report among its programs. The first takes the blame for
// lines in files that none of them has.
func charge(report *oracle.Report, programs []synth.Program) Result {
	var result Result
	for _, tally := range report.Tallies {
		result.Claims += tally.Compiler
	}
	charged := make([][]oracle.Disagreement, len(programs))
	for _, d := range report.Disagreements {
		dir, name := filepath.Split(d.Line.File)
		d.Line.File = filepath.Base(dir) + "/" + name
		i := max(0, slices.IndexFunc(programs, func(p synth.Program) bool { return p.FileName() == name }))
		charged[i] = append(charged[i], d)
	}
	for i, disagreements := range charged {
		if len(disagreements) > 0 {
			// The earliest stage is the likeliest cause of the rest.
			slices.SortStableFunc(disagreements, func(a, b oracle.Disagreement) int { return int(a.Kind - b.Kind) })
			result.Failures = append(result.Failures, Failure{Program: programs[i], Disagreements: disagreements})
		}
	}
	return result
}
