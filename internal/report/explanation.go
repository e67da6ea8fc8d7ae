package report

import (
	"io"
	"strconv"
	"strings"

	"example.com/govet-escape/internal/finding"
)

// An Explanation is a verdict with its grounds.
type Explanation struct {
	Pos      finding.Position
	Message  string
	Origin   string // analyzer/rule, or empty
	Sections []Section
}

// A Section is a titled text, or a titled tree.
type Section struct {
	Title    string
	Text     string
	Branches []Branch
}

// A Branch is a run of steps in one function, and what follows in its callee.
// A step without a position is a remark.
type Branch struct {
	Steps    []finding.Step
	Branches []Branch
}

// Explain writes explanations, each step with its source line.
func Explain(w io.Writer, explanations []Explanation, options Options) error {
	p := treePrinter{options: options, sources: map[string]*sourceLines{}}
	for i, e := range explanations {
		if i > 0 {
			p.WriteString("\n")
		}
		p.WriteString(options.paint(bold, printable(options.Place(e.Pos))+": "+printable(e.Message)))
		if e.Origin != "" {
			p.WriteString(" " + options.paint(faint, "("+e.Origin+")"))
		}
		p.WriteString("\n" + p.source(e.Pos.File).excerpt(e.Pos))
		for _, section := range e.Sections {
			p.section(section)
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// Printable spells out the control characters of a text that is bound for a terminal.
func Printable(text string) string { return printable(text) }

type treePrinter struct {
	strings.Builder
	options Options
	sources map[string]*sourceLines
}

func (p *treePrinter) source(file string) *sourceLines {
	if p.sources[file] == nil {
		p.sources[file] = &sourceLines{options: p.options}
	}
	return p.sources[file]
}

// textWidth is where a section's text is wrapped.
const textWidth = 100

func (p *treePrinter) section(s Section) {
	p.WriteString("  " + p.options.paint(green, s.Title+":"))
	column := len(s.Title) + 3
	for word := range strings.FieldsSeq(printable(s.Text)) {
		if column += 1 + len(word); column > textWidth {
			p.WriteString("\n" + gutter[1:])
			column = len(gutter) + len(word)
		}
		p.WriteString(" " + word)
	}
	p.WriteString("\n")
	p.branches(s.Branches, "  ")
}

func (p *treePrinter) branches(branches []Branch, indent string) {
	for i, branch := range branches {
		fork, rest := indent+"├─ ", indent+"│  "
		if i == len(branches)-1 {
			fork, rest = indent+"└─ ", indent+"   "
		}
		for _, step := range branch.Steps {
			p.step(step, fork, rest)
			fork = rest
		}
		p.branches(branch.Branches, rest)
	}
}

func (p *treePrinter) step(step finding.Step, fork, rest string) {
	o := p.options
	if step.Pos.File == "" {
		p.WriteString(o.paint(faint, fork+printable(step.Message)) + "\n")
		return
	}
	p.WriteString(o.paint(faint, fork) + printable(step.Message) + "  " + o.paint(faint, printable(o.Place(step.Pos))) + "\n")
	// The place already has the column, so the caret is left out.
	if code, _, ok := strings.Cut(p.source(step.Pos.File).excerpt(step.Pos), "\n"); ok {
		p.WriteString(o.paint(faint, rest+"  "+strconv.Itoa(step.Pos.Line)+" | ") + o.paint(yellow, strings.TrimPrefix(code, gutter)) + "\n")
	}
}
