package page

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/govet-escape/internal/finding"
	"example.com/govet-escape/internal/inspect"
	"example.com/govet-escape/internal/rank"
	"example.com/govet-escape/internal/report"
	"example.com/govet-escape/internal/trail"
)

// data is what the script reads. Strings and callees repeat a great deal, so each
// is stored once, and referred to by its index. Index 0 is the empty one.
type data struct {
	Texts []string `json:"texts"`
	Files []*file  `json:"files"`
	Leaks []leak   `json:"leaks"`
	Sites []site   `json:"sites"`
	Rows  []row    `json:"rows"` // nil without a profile
}

type (
	textID int
	leakID int
)

// A file has either all its text, or some lines.
type file struct {
	Name  string         `json:"name"`
	Text  string         `json:"text,omitempty"`
	Lines map[int]string `json:"lines,omitempty"`

	index int
	all   []string // of a file that is only quoted
}

// A step is a file's index, a line, a column and a textID.
type step [4]int

type cause struct {
	Steps  []step `json:"steps"`
	Callee leakID `json:"callee,omitempty"`
}

type leak struct {
	Causes  []cause `json:"causes"`
	Folded  int     `json:"folded,omitempty"`  // how many more it has
	Foreign bool    `json:"foreign,omitempty"` // it is in another module
}

type site struct {
	At       step   `json:"at"` // with the message
	Kind     textID `json:"kind"`
	Package  textID `json:"pkg"`
	Function textID `json:"fn,omitempty"`
	Subject  textID `json:"subject"`
	Rule     textID `json:"rule,omitempty"`
	Class    textID `json:"cost,omitempty"`
	Bytes    int64  `json:"bytes,omitempty"`
	InLoop   bool   `json:"loop,omitempty"`
	Variable bool   `json:"variable,omitempty"`
	Cold     bool   `json:"cold,omitempty"`
	Price    textID `json:"price,omitempty"`
	Remedy   textID `json:"remedy,omitempty"`
	Fixable  bool   `json:"fix,omitempty"`
	Heading  textID `json:"heading,omitempty"`

	Causes []cause `json:"causes,omitempty"`
}

type row struct {
	At      step    `json:"at"`
	Sites   []int   `json:"sites"`
	Objects int64   `json:"objects"`
	Bytes   int64   `json:"bytes"`
	Percent float64 `json:"percent"`
	Amount  string  `json:"amount"`
}

// An encoder fills in data.
type encoder struct {
	data
	survey  *inspect.Survey
	options report.Options
	folders map[string]string // import paths
	texts   map[string]textID
	files   map[string]*file
	leaks   map[*trail.Leak]leakID
}

func newData(s *inspect.Survey, ranking *rank.Ranking, options report.Options) *data {
	e := &encoder{
		data: data{Texts: []string{""}, Leaks: []leak{{}}, Sites: []site{}}, survey: s, options: options,
		folders: map[string]string{}, texts: map[string]textID{"": 0}, files: map[string]*file{}, leaks: map[*trail.Leak]leakID{nil: 0},
	}
	for _, pkg := range slices.Backward(slices.Sorted(maps.Keys(s.Dirs))) { // p rather than p_test
		e.folders[s.Dirs[pkg]] = pkg
	}
	for _, root := range s.Roots {
		for _, name := range root.Files {
			f := e.file(name)
			f.Text, f.all = cmp.Or(f.Text, strings.Join(f.all, "\n")), nil
		}
	}
	numbers := map[*inspect.Entry]int{}
	for i, entry := range s.Entries {
		numbers[entry], e.Sites = i, append(e.Sites, e.site(entry))
	}
	if ranking != nil {
		for _, r := range ranking.Rows {
			e.addRow(r, ranking.Share(r.Amount), numbers)
		}
	}
	return &e.data
}

func (e *encoder) text(text string) textID {
	id, known := e.texts[text]
	if !known {
		id, e.Texts = textID(len(e.Texts)), append(e.Texts, text)
		e.texts[text] = id
	}
	return id
}

// file names a file so that it means the same to a reader on another machine.
func (e *encoder) file(name string) *file {
	if f := e.files[name]; f != nil {
		return f
	}
	f := &file{Name: filepath.Base(name), index: len(e.Files)}
	// A //line directive can name any file, and the page is made to be passed on.
	if pkg, ok := e.folders[filepath.Dir(name)]; ok {
		content, _ := e.options.ReadFile(name) // the script says that there is no source
		f.Name, f.all = pkg+"/"+f.Name, strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n")
	}
	if relative := e.options.Path(name); filepath.IsLocal(relative) {
		f.Name = filepath.ToSlash(relative)
	}
	e.files[name], e.Files = f, append(e.Files, f)
	return f
}

// quoted is how many lines are kept on each side of a step outside the roots.
const quoted = 5

func (e *encoder) step(pos finding.Position, text string) step {
	f := e.file(pos.File)
	for line := max(pos.Line-quoted, 1); line <= min(pos.Line+quoted, len(f.all)); line++ {
		if f.Lines == nil {
			f.Lines = map[int]string{}
		}
		f.Lines[line] = f.all[line-1]
	}
	return step{f.index, pos.Line, pos.Column, int(e.text(text))}
}

func (e *encoder) steps(steps []trail.Step) (encoded []step) {
	for _, s := range e.survey.Locate(steps) {
		encoded = append(encoded, e.step(s.Pos, s.Message))
	}
	return encoded
}

func (e *encoder) causes(causes []*trail.Cause) []cause {
	encoded := make([]cause, len(causes))
	for i, steps := range trail.Tell(causes) {
		encoded[i] = cause{e.steps(steps), e.leak(causes[i].Callee)}
	}
	return encoded
}

func (e *encoder) leak(l *trail.Leak) leakID {
	id, known := e.leaks[l]
	if !known && len(l.Causes) > 0 {
		shown := e.survey.Library.Shown(l)
		encoded := leak{e.causes(shown), len(l.Causes) - len(shown), !e.survey.Library.Unfolded(l.Package)}
		id, e.Leaks = leakID(len(e.Leaks)), append(e.Leaks, encoded)
		e.leaks[l] = id
	}
	return id
}

func (e *encoder) site(entry *inspect.Entry) site {
	s := site{
		At: e.step(entry.Pos, entry.Message), Kind: e.text(kindName(entry.Kind)),
		Package: e.text(entry.Package), Function: e.text(entry.Function), Subject: e.text(entry.Subject), Rule: e.text(string(entry.Rule)),
		InLoop: entry.InLoop, Variable: entry.Variable, Cold: entry.Cold != "",
		Price: e.text(entry.Price()), Remedy: e.text(entry.Remedy), Fixable: entry.Fixable, Heading: e.text(entry.Heading()),
	}
	if entry.Cost != nil {
		s.Class, s.Bytes = e.text(entry.Cost.Class.String()), entry.Cost.Bytes
	}
	s.Causes = e.causes(entry.Grounds())
	return s
}

func kindName(kind inspect.Kind) string {
	switch kind {
	case inspect.Heap:
		return "heap"
	case inspect.BusyLoop:
		return "loop"
	case inspect.Runtime:
		return "runtime"
	}
	return "stack"
}

// addRow adds a row of the profile. One that has no site is given one.
func (e *encoder) addRow(r *rank.Row, percent float64, numbers map[*inspect.Entry]int) {
	encoded := row{At: e.step(r.Pos, r.Message()), Objects: r.Objects, Bytes: r.Bytes, Percent: percent, Amount: r.String()}
	for _, entry := range r.Sites {
		encoded.Sites = append(encoded.Sites, numbers[entry])
	}
	if len(r.Sites) == 0 {
		subject := "an unknown site"
		if r.Callee != "" {
			subject = "call of " + r.Callee
		}
		encoded.Sites = []int{len(e.Sites)}
		e.Sites = append(e.Sites, site{
			At: encoded.At, Kind: e.text("callee"), Package: e.text(r.Package), Function: e.text(r.Function),
			Subject: e.text(subject), Remedy: e.text(r.Remedy()),
		})
	}
	e.Rows = append(e.Rows, encoded)
}
