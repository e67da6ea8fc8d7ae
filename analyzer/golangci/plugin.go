// Package golangci registers the passes as module plugins of golangci-lint v2.
//
// Each pass is a linter of its own name, so //nolint:heapescape does not hide a
// busy loop. Import this package from .custom-gcl.yml; see docs/golangci-lint.md.
package golangci

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/passes/heapescape"
	"example.com/govet-escape/passes/yieldloop"
)

func init() {
	register.Plugin("heapescape", newHeapescape)
	register.Plugin("yieldloop", newYieldloop)
}

func newHeapescape(raw any) (register.LinterPlugin, error) {
	settings, err := register.DecodeSettings[struct {
		All     bool     `json:"all"`
		Disable []string `json:"disable"`
	}](raw)
	if err != nil {
		return nil, err
	}
	return newPlugin(heapescape.New(heapescape.Config{All: settings.All}), settings.Disable)
}

func newYieldloop(raw any) (register.LinterPlugin, error) {
	settings, err := register.DecodeSettings[struct {
		Disable []string `json:"disable"`
	}](raw)
	if err != nil {
		return nil, err
	}
	return newPlugin(yieldloop.New(yieldloop.Config{}), settings.Disable)
}

type plugin struct{ analyzer *analysis.Analyzer }

func newPlugin(a *analysis.Analyzer, disable []string) (register.LinterPlugin, error) {
	if len(disable) > 0 {
		// The flag rejects a misspelt rule.
		if err := a.Flags.Set("disable", strings.Join(disable, ",")); err != nil {
			return nil, fmt.Errorf("setting disable: %w", err)
		}
	}
	adapted := *a
	adapted.Run = func(pass *analysis.Pass) (any, error) {
		inner := *pass
		inner.Report = func(d analysis.Diagnostic) { pass.Report(adapt(pass.Fset, d)) }
		return a.Run(&inner)
	}
	return plugin{&adapted}, nil
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{p.analyzer}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

// adapt returns a finding in the form that golangci-lint handles correctly.
func adapt(fset *token.FileSet, d analysis.Diagnostic) analysis.Diagnostic {
	// It drops the category, and its exclusions match the text.
	d.Message = d.Category + ": " + d.Message
	// It makes an issue of each related entry, which //nolint does not cover.
	d.Related = nil
	// It applies alternative fixes together, and of a fix only the edits in the
	// finding's file, which would leave callers broken.
	d.SuggestedFixes = d.SuggestedFixes[:min(1, len(d.SuggestedFixes))]
	elsewhere := func(edit analysis.TextEdit) bool { return fset.File(edit.Pos) != fset.File(d.Pos) }
	if len(d.SuggestedFixes) > 0 && slices.ContainsFunc(d.SuggestedFixes[0].TextEdits, elsewhere) {
		d.SuggestedFixes = nil
	}
	return d
}
