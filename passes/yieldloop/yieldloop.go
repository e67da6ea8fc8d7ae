package yieldloop

import (
	_ "embed"
	"go/token"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/busy"
	"example.com/govet-escape/internal/busy/catalog"
	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/internal/target"
)

// Analyzer is yieldloop with its default settings.
var Analyzer = New(Config{})

// A Config holds the defaults of an analyzer's flags.
type Config struct {
	Disable []string // rules to turn off
}

// New returns an analyzer with flags of its own. Its result is a *[Result].
func New(config Config) *analysis.Analyzer {
	var names []rule.Name
	for _, name := range config.Disable {
		names = append(names, rule.Name(name))
	}
	disabled := rule.NewSet(append(rule.Loops(), rule.Directive), names...)
	a := &analysis.Analyzer{
		Name:       "yieldloop",
		Doc:        rule.AnalyzerHelp("yieldloop", doc),
		Requires:   []*analysis.Analyzer{catalog.Analyzer, target.Analyzer},
		ResultType: reflect.TypeFor[*Result](),
		Run:        func(pass *analysis.Pass) (any, error) { return run(pass, disabled), nil },
	}
	a.Flags.Var(disabled, "disable", "comma-separated `rules` to turn off")
	return a
}

func run(pass *analysis.Pass, disabled *rule.Set) *Result {
	checker := busy.New(catalog.For(pass), target.Of(pass))
	reporter := directive.NewReporter(pass, directive.Parse(pass.Fset, pass.Files), rule.Loops(), disabled)
	for _, finding := range checker.Findings() {
		reporter.Report(finding)
	}
	reporter.Finish()
	return &Result{checker: checker}
}

// A Result answers questions about the loops of a package.
type Result struct {
	mu      sync.Mutex
	checker *busy.Checker
}

// An Explanation is the verdict on one loop: its cycle if it is busy, and
// otherwise the reasons why it is not.
type Explanation = busy.Explanation

// Explain returns the verdicts on the loops that start on a line, or else on
// the innermost loop around it. It returns nothing if there is no such loop.
func (r *Result) Explain(file *token.File, line int) []Explanation {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.checker.Explain(file, line)
}

//go:embed doc.go
var doc string
