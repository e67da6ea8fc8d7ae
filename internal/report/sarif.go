package report

import (
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/identity"
	"example.com/govet-escape/internal/rule"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// SARIF writes a SARIF 2.1.0 log. It names files from the top of the
// repository, so the log is the same in every checkout.
func SARIF(w io.Writer, findings []finding.Finding, options Options) error {
	s := sarifWriter{options, newRuler(options)}
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "govet-escape", Version: options.Version}
	rules := rule.All()
	for _, name := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(name))
	}
	invocation := sarifInvocation{ExecutionSuccessful: len(options.Errors) == 0}
	for _, e := range options.Errors {
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications,
			sarifNotification{"error", sarifMessage(e.Message), s.locations(e.Pos, e.End)})
	}
	fingerprints := identity.Fingerprints(identity.Version{Findings: findings, ReadFile: options.ReadFile})
	for i, f := range findings {
		result := sarifResult{
			RuleID:              f.Rule,
			RuleIndex:           slices.Index(rules, rule.Name(f.Rule)),
			Level:               sarifLevel(f.Rule),
			Message:             sarifMessage(f.Message),
			Locations:           s.locations(f.Pos, f.End),
			PartialFingerprints: map[string]string{"govetEscape/v1": fingerprints[i]},
			CodeFlows:           s.codeFlows(f),
		}
		for _, fix := range f.Fixes {
			if len(fix.Edits) > 0 {
				result.Fixes = append(result.Fixes, s.fix(fix))
			}
		}
		run.Results = append(run.Results, result)
		invocation.ExecutionSuccessful = invocation.ExecutionSuccessful && severityOf(f.Rule) != failure
	}
	run.Invocations = []sarifInvocation{invocation}

	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}

func sarifLevel(name string) string {
	return [...]string{remark: "note", warning: "warning", failure: "error"}[severityOf(name)]
}

func sarifRuleOf(name rule.Name) sarifRule {
	doc, _ := rule.Help(name)
	r := sarifRule{
		ID:               string(name),
		ShortDescription: sarifText{Text: doc.Summary},
		FullDescription:  sarifText{Text: strings.Join(strings.Fields(doc.Explanation), " ")},
		Help:             sarifText{Text: doc.String(), Markdown: doc.String()},
	}
	r.DefaultConfiguration.Level = sarifLevel(string(name))
	return r
}

// sarifMessage keeps code such as T{0} and f[T](x) from being read as a
// placeholder or a link.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{Text: strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

type sarifWriter struct {
	options Options
	ruler   ruler
}

func (s sarifWriter) artifact(file string) sarifArtifact {
	path, inside := s.options.rootPath(file)
	if inside {
		return sarifArtifact{(&url.URL{Path: path}).String(), "%SRCROOT%"}
	}
	return sarifArtifact{URI: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()}
}

func (s sarifWriter) region(pos, end finding.Position) sarifRegion {
	if pos.Line < 1 {
		return sarifRegion{}
	}
	region := sarifRegion{StartLine: pos.Line, StartColumn: s.ruler.column(pos)}
	if end.File == pos.File && end.Compare(pos) >= 0 {
		region.EndLine, region.EndColumn = end.Line, s.ruler.column(end)
	}
	return region
}

func (s sarifWriter) location(pos, end finding.Position) (location sarifLocation) {
	if pos.File != "" {
		location.PhysicalLocation.ArtifactLocation = s.artifact(pos.File)
		location.PhysicalLocation.Region = s.region(pos, end)
	}
	return location
}

func (s sarifWriter) locations(pos, end finding.Position) []sarifLocation {
	if pos.File == "" {
		return nil
	}
	return []sarifLocation{s.location(pos, end)}
}

// codeFlows leads from the finding through its related places.
func (s sarifWriter) codeFlows(f finding.Finding) []sarifCodeFlow {
	if len(f.Related) == 0 {
		return nil
	}
	var flow sarifCodeFlow
	for _, step := range append([]finding.Step{{Pos: f.Pos, End: f.End, Message: f.Message}}, f.Related...) {
		location := s.location(step.Pos, step.End)
		location.Message = sarifMessage(step.Message)
		flow.ThreadFlows[0].Locations = append(flow.ThreadFlows[0].Locations, sarifStep{location})
	}
	return []sarifCodeFlow{flow}
}

func (s sarifWriter) fix(fix finding.Fix) sarifFix {
	out := sarifFix{Description: sarifMessage(fix.Message)}
	for _, edit := range fix.Edits {
		artifact := s.artifact(edit.File)
		i := slices.IndexFunc(out.ArtifactChanges, func(c sarifChange) bool { return c.ArtifactLocation == artifact })
		if i < 0 {
			i, out.ArtifactChanges = len(out.ArtifactChanges), append(out.ArtifactChanges, sarifChange{ArtifactLocation: artifact})
		}
		region := s.region(s.ruler.position(edit.File, edit.Start), s.ruler.position(edit.File, edit.End))
		out.ArtifactChanges[i].Replacements = append(out.ArtifactChanges[i].Replacements, sarifReplacement{region, sarifText{Text: edit.NewText}})
	}
	return out
}
