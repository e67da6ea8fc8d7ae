package engine

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"example.com/govet-escape/internal/ir"
)

// A Failure is a reason not to trust some of a package's verdicts.
type Failure struct {
	Pos     token.Pos // always in the package
	Message string
}

// Failures lists what has gone wrong so far. Ask after the verdicts.
func (a *Analysis) Failures() []Failure {
	var failures []Failure
	add := func(pos ir.Pos, format string, args ...any) {
		f := Failure{pos.Token(), fmt.Sprintf(format, args...)}
		if !f.Pos.IsValid() {
			f.Pos = a.Files[0].Package
		}
		if !slices.Contains(failures, f) {
			failures = append(failures, f)
		}
	}
	for _, f := range a.Program.Failures {
		add(f.Func.Pos, "could not analyse %s, so findings in and around it may be missing or wrong: %s", a.Name(f.Func), f.Reason)
	}
	for _, fn := range a.Lowered.Missing {
		add(ir.Pos{}, "%s was not analysed with its package, so findings that depend on it may be wrong", fn.Display)
	}
	return failures
}

// Name returns a function's name as the package's code would write it.
func (a *Analysis) Name(fn *ir.Func) string { return a.Unqualified(fn.Display) }

// InstanceName is Name with the type arguments, if there are any.
func (a *Analysis) InstanceName(fn *ir.Func) string {
	if len(fn.TypeArgs) == 0 {
		return a.Name(fn)
	}
	args := make([]string, len(fn.TypeArgs))
	for i, arg := range fn.TypeArgs {
		args[i] = arg.Text(a.Pkg.Name())
	}
	return a.Name(fn) + "[" + strings.Join(args, ", ") + "]"
}

// Unqualified drops the package's own name from the start of an expression.
func (a *Analysis) Unqualified(text string) string { return strings.TrimPrefix(text, a.Pkg.Name()+".") }
