package rank

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/report"
)

// WriteText writes the rows, each with its share, its cause and its remedy.
func (r *Ranking) WriteText(w io.Writer, options report.Options) error {
	var lines []string
	add := func(format string, args ...any) {
		lines = append(lines, report.Printable(fmt.Sprintf(format, args...))+"\n")
	}
	const indent = "        "
	for _, row := range r.Rows {
		add("%5.1f%%  %s: %s", r.Share(row.Amount), options.Place(row.Pos), row.Amount)
		if len(row.Sites) != 1 {
			add("%s%s", indent, row.Message())
		}
		if remedy := row.Remedy(); remedy != "" {
			add("%sremedy: %s", indent, remedy)
		}
		for _, site := range row.Sites {
			text := site.Message
			if len(row.Sites) > 1 {
				text = fmt.Sprintf("column %d: %s", site.Pos.Column, text)
			}
			if site.Rule != "" {
				text += " (" + site.Origin() + ")"
			}
			if add("%s%s", indent, text); site.Cold != "" {
				add("%s%s", indent, site.Cold)
			}
			if site.Remedy != "" {
				add("%sremedy: %s", indent, site.Remedy)
			}
		}
	}
	add("%s", strings.Join(r.Remarks(), " "))
	_, err := io.WriteString(w, strings.Join(lines, ""))
	return err
}

type jsonRow struct {
	Analyzer    string     `json:"analyzer"`
	Rule        string     `json:"rule"`
	File        string     `json:"file"`
	Line        int        `json:"line"`
	Column      int        `json:"column"`
	Message     string     `json:"message"`
	Package     string     `json:"package"`
	Function    string     `json:"function"`
	Allocations int64      `json:"allocations"`
	Allocated   int64      `json:"allocated_bytes"`
	Percent     float64    `json:"percent"`
	Remedy      string     `json:"remedy,omitempty"`
	Callee      string     `json:"callee,omitempty"`
	Candidates  []jsonSite `json:"candidates,omitempty"`
}

type jsonSite struct {
	Rule    string `json:"rule"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

// WriteJSON writes one object for each row, on a line of its own.
func (r *Ranking) WriteJSON(w io.Writer, options report.Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, row := range r.Rows {
		out := jsonRow{
			Analyzer: "heapescape", File: options.Path(row.Pos.File), Line: row.Pos.Line, Column: row.Pos.Column,
			Message: row.Message(), Package: row.Package, Function: row.Function, Callee: row.Callee, Remedy: row.Remedy(),
			Allocations: row.Objects, Allocated: row.Bytes, Percent: r.Share(row.Amount),
		}
		for _, site := range row.Sites {
			if len(row.Sites) == 1 {
				out.Rule, out.Remedy = string(site.Rule), site.Remedy
			} else {
				out.Candidates = append(out.Candidates, jsonSite{string(site.Rule), site.Pos.Column, site.Message, site.Remedy})
			}
		}
		if err := encoder.Encode(out); err != nil {
			return err
		}
	}
	return nil
}

// Share returns the percentage of all the profile's objects that a has.
func (r *Ranking) Share(a Amount) float64 { return 100 * float64(a.Objects) / float64(r.Total.Objects) }

// Remarks sums the profile up, and says what is in no row.
func (r *Ranking) Remarks() []string {
	remarks := []string{"The profile has " + r.Total.String() + "."}
	if r.Share(r.Outside) >= 0.05 {
		remarks = append(remarks, fmt.Sprintf("%.1f%% of them are made outside these packages and what they call.", r.Share(r.Outside)))
	}
	if r.Changed.Objects > 0 {
		remarks = append(remarks, fmt.Sprintf("%.1f%% of them are left out, because the profile does not match the source there: %s.", r.Share(r.Changed), r.Changes[0]))
	}
	return remarks
}

func (a Amount) String() string {
	count := strconv.FormatInt(a.Objects, 10)
	for i := len(count) - 3; i > 0; i -= 3 {
		count = count[:i] + "," + count[i:]
	}
	if count += " allocation"; a.Objects != 1 {
		count += "s"
	}
	size, unit := float64(a.Bytes), ""
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	if unit == "" {
		return fmt.Sprintf("%s, %d B", count, a.Bytes)
	}
	return fmt.Sprintf("%s, %.1f %s", count, size, unit)
}
