package heapescape_test

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"example.com/govet-escape/internal/rule"
	"example.com/govet-escape/passes/heapescape"
)

// The oracle's tests check the same expectations against the compiler.
func TestEscapes(t *testing.T) {
	t.Setenv("GOOS", "linux") // the expectations give sizes
	t.Setenv("GOARCH", "amd64")
	dir, err := filepath.Abs("../../testdata/src/escape")
	if err != nil {
		t.Fatal(err)
	}
	slides := map[string][]rule.Name{
		"slide_value_copy":        nil,
		"slide_pointer_through":   nil,
		"slide_param_address":     {rule.Returned},
		"slide_address_in_result": {rule.Returned},
		"slide_pointer_in_result": nil,
		"slide_out_parameter":     {rule.PointerStore},
		"slide_element_address":   {rule.Returned},
		"slide_element_copy":      {rule.Returned},
		"slide_map_value":         {rule.MapStore},
		"slide_slice_element":     {rule.SliceStore},
	}
	for _, result := range analysistest.Run(t, dir, heapescape.Analyzer, "./...") {
		folder := path.Base(result.Pass.Pkg.Path())
		var rules []rule.Name
		for _, d := range result.Diagnostics {
			rules = append(rules, rule.Name(d.Category))
			if strings.Contains(d.Message, "autotmp") || strings.ContainsAny(d.Message, "~#") {
				t.Errorf("%s: %q names a temporary", folder, d.Message)
			}
			if len(d.Related) == 0 && rule.Name(d.Category) != rule.TooLarge && rule.Name(d.Category) != rule.Avoidable {
				t.Errorf("%s: %q has no steps", folder, d.Message)
			}
		}
		if want, ok := slides[folder]; ok && !slices.Equal(rules, want) {
			t.Errorf("%s: the rules are %v, want %v", folder, rules, want)
		}
		delete(slides, folder)
		if name := rule.Name(folder); slices.Contains(rule.Escapes(), name) && !slices.Equal(slices.Compact(rules), []rule.Name{name}) {
			t.Errorf("%s: the rules are %v", folder, rules)
		}
	}
	if len(slides) > 0 {
		t.Errorf("not analysed: %v", slides)
	}
}
