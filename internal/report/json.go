package report

import (
	"bufio"
	"encoding/json"
	"io"

	"example.com/govet-escape/internal/finding"
)

type jsonFinding struct {
	Analyzer string `json:"analyzer"`
	Rule     string `json:"rule"`
	jsonPlace
	Package     string      `json:"package"`
	Declaration string      `json:"declaration,omitempty"`
	Related     []jsonPlace `json:"related,omitempty"`
	Fixes       []jsonFix   `json:"fixes,omitempty"`
}

type jsonPlace struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine,omitempty"`
	EndColumn int    `json:"endColumn,omitempty"`
	Message   string `json:"message"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	New   string `json:"new"`
}

// JSON writes one object per finding, each on a line.
func JSON(w io.Writer, findings []finding.Finding, options Options) error {
	place := func(pos, end finding.Position, message string) jsonPlace {
		return jsonPlace{options.Path(pos.File), pos.Line, pos.Column, end.Line, end.Column, message}
	}
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false) // messages are full of &x and <-c
	for _, f := range findings {
		object := jsonFinding{
			Analyzer:    f.Analyzer,
			Rule:        f.Rule,
			jsonPlace:   place(f.Pos, f.End, f.Message),
			Package:     f.Package,
			Declaration: f.Declaration,
		}
		for _, step := range f.Related {
			object.Related = append(object.Related, place(step.Pos, step.End, step.Message))
		}
		for _, fix := range f.Fixes {
			edits := make([]jsonEdit, len(fix.Edits))
			for i, edit := range fix.Edits {
				edits[i] = jsonEdit{options.Path(edit.File), edit.Start, edit.End, edit.NewText}
			}
			object.Fixes = append(object.Fixes, jsonFix{fix.Message, edits})
		}
		if err := encoder.Encode(object); err != nil {
			return err
		}
	}
	return out.Flush()
}
