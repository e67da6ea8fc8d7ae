package heapescape

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/fix"
	"example.com/govet-escape/internal/rule"
)

// Analyzer is heapescape with its default settings.
var Analyzer = New(Config{})

// A Config holds the defaults of an analyzer's flags.
type Config struct {
	All     bool     // also report the allocations that the author asked for
	Disable []string // rules to turn off
}

//go:embed doc.go
var doc string

// New returns an analyzer with flags of its own.
func New(config Config) *analysis.Analyzer {
	var names []rule.Name
	for _, name := range config.Disable {
		names = append(names, rule.Name(name))
	}
	disabled := rule.NewSet(rules(), names...)
	a := &analysis.Analyzer{
		Name:     "heapescape",
		Doc:      rule.AnalyzerHelp("heapescape", doc),
		Requires: []*analysis.Analyzer{engine.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			(&checker{Pass: pass, all: config.All, disabled: disabled}).run()
			return nil, nil
		},
	}
	a.Flags.BoolVar(&config.All, "all", config.All, "also report ordinary allocations, such as &T{} and make")
	a.Flags.Var(disabled, "disable", "comma-separated `rules` to turn off")
	return a
}

func rules() []rule.Name { return slices.Concat(rule.Escapes(), rule.Contracts()) }

// A checker reports on one package.
type checker struct {
	*analysis.Pass
	all      bool
	disabled *rule.Set

	analysis   *engine.Analysis
	directives []*directive.Directive
	reporter   *directive.Reporter
	generated  []*ast.File
}

func (c *checker) run() {
	if len(c.Files) == 0 {
		return
	}
	result := c.ResultOf[engine.Analyzer].(*engine.Result)
	if result.Analysis == nil {
		c.failPackage(result.Problem)
		return
	}
	c.analysis = result.Analysis
	c.analysis.Lock()
	defer c.analysis.Unlock()
	defer func() {
		if problem := recover(); problem != nil {
			c.failPackage(fmt.Sprint(problem))
		}
	}()

	c.generated = slices.DeleteFunc(slices.Clone(c.Files), func(file *ast.File) bool { return !directive.Generated(file) })
	c.directives = directive.Parse(c.Fset, c.Files)
	c.reporter = directive.NewReporter(c.Pass, c.directives, rules(), c.disabled)
	c.reportEscapes()
	c.reportContracts()
	c.reporter.Finish()
	for _, failure := range c.analysis.Failures() {
		c.Report(analysis.Diagnostic{Pos: failure.Pos, Category: string(rule.Internal), Message: failure.Message})
	}
}

func (c *checker) failPackage(problem string) {
	c.Report(analysis.Diagnostic{
		Pos: c.Files[0].Package, Category: string(rule.Internal),
		Message: fmt.Sprintf("could not analyse package %s: %s", c.Pkg.Path(), problem),
	})
}

func (c *checker) reportEscapes() {
	for _, f := range fix.Findings(c.analysis, c.ReadFile, func(escape.Site) bool { return c.all }) {
		if !c.isGenerated(f.Pos) {
			c.reporter.Report(c.diagnostic(f))
		}
	}
	// An ignore may be there for a finding that only -all shows.
	if !c.all && len(c.directives) > 0 {
		for _, f := range explain.Findings(c.analysis, func(escape.Site) bool { return true }) {
			c.reporter.Ignored(f.Pos, f.Rule)
		}
	}
}

func (c *checker) isGenerated(pos token.Pos) bool {
	return slices.ContainsFunc(c.generated, func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })
}

func (c *checker) diagnostic(f fix.Finding) analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: f.Pos, End: f.End, Category: string(f.Rule), Message: f.Message}
	if f.Fix != nil {
		d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	if len(f.Flows) == 0 {
		return d
	}
	for _, step := range explain.Steps(c.analysis, f.Flows[0]) {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: step.Pos, Message: step.Text})
	}
	return d
}
