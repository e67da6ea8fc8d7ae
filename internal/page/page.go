// Package page writes a survey as one self-contained HTML page.
//
// The page is a fixed shell, style and script around one JSON value. The script
// builds only what is in view, and puts every string into the document as a text
// node. The page's policy forbids all requests.
package page

import (
	_ "embed"
	"html/template"
	"io"

	"example.com/govet-escape/internal/inspect"
	"example.com/govet-escape/internal/rank"
	"example.com/govet-escape/internal/report"
)

var (
	//go:embed page.html
	shell string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Write writes the page. The ranking may be nil.
func Write(w io.Writer, title string, s *inspect.Survey, ranking *rank.Ranking, options report.Options) error {
	t, err := template.New("page").Parse(shell)
	if err != nil {
		return err
	}
	contents := struct {
		Title, Target     string
		Remarks, Problems []string
		Style             template.CSS
		Script            template.JS
		Data              *data
	}{Title: title, Target: s.Target.String(), Style: template.CSS(style), Script: template.JS(script), Data: newData(s, ranking, options)}
	if ranking != nil {
		contents.Remarks = ranking.Remarks()
	}
	for _, e := range s.Errors {
		problem := e.Message
		if e.Pos.File != "" {
			problem = options.Place(e.Pos) + ": " + problem
		}
		contents.Problems = append(contents.Problems, problem)
	}
	for _, pkg := range s.Skipped {
		contents.Problems = append(contents.Problems, pkg+" was not checked, because of errors in its imports")
	}
	return t.Execute(w, contents)
}
