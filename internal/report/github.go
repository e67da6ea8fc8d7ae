package report

import (
	"fmt"
	"io"
	"strings"

	"example.com/govet-escape/internal/finding"
)

// GitHub writes the workflow commands that GitHub Actions shows as annotations.
func GitHub(w io.Writer, findings []finding.Finding, options Options) error {
	// The runner's escapes keep the user's text from starting a command of its own.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := [...]string{remark: "notice", warning: "warning", failure: "error"}
	ruler := newRuler(options)

	var out strings.Builder
	annotate := func(level severity, title string, at finding.Step) {
		fmt.Fprintf(&out, "::%s ", commands[level])
		if at.Pos.File != "" {
			path, _ := options.rootPath(at.Pos.File)
			fmt.Fprintf(&out, "file=%s,", property.Replace(path))
		}
		if at.Pos.Line > 0 {
			fmt.Fprintf(&out, "line=%d,", at.Pos.Line)
		}
		if at.Pos.Column > 0 {
			fmt.Fprintf(&out, "col=%d,", ruler.column(at.Pos))
			if at.End.Line == at.Pos.Line && at.End.Column > at.Pos.Column {
				fmt.Fprintf(&out, "endColumn=%d,", ruler.column(at.End))
			}
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property.Replace(title), data.Replace(at.Message))
	}
	for _, e := range options.Errors {
		annotate(failure, "govet-escape", e)
	}
	for _, f := range findings {
		annotate(severityOf(f.Rule), f.Analyzer+"/"+f.Rule, finding.Step{Pos: f.Pos, End: f.End, Message: f.Message})
	}
	_, err := io.WriteString(w, out.String())
	return err
}
