// Package route is the example of the README and the docs.
package route

import (
	"errors"
	"strings"
	"sync/atomic"

	"example.com/govet-escape/testdata/src/example/diag"
)

type Segment struct {
	Text     string
	Variable bool
}

type Pattern struct {
	Segments []Segment
	Names    map[string]int
}

var lastRejected *Segment

func Parse(text string) (*Pattern, error) {
	p := &Pattern{}
	for offset, part := range strings.Split(text, "/") {
		seg := Segment{Text: strings.Trim(part, "{}")}
		seg.Variable = seg.Text != part
		if seg.Variable && seg.Text == "" {
			return nil, diag.Errorf(offset, "%v has no name", &seg)
		}
		if _, taken := p.Names[seg.Text]; taken {
			return nil, reject(&seg)
		}
		p.add(seg)
	}
	return p, nil
}

func reject(s *Segment) error {
	lastRejected = s
	return errors.New("a name is used twice")
}

func (p *Pattern) add(seg Segment) {
	if seg.Variable {
		if p.Names == nil {
			p.Names = map[string]int{}
		}
		p.Names[seg.Text] = len(p.Segments)
	}
	p.Segments = append(p.Segments, seg)
}

var table atomic.Pointer[[]Pattern]

func Publish(patterns *[]Pattern) { table.Store(patterns) }

func Table() []Pattern {
	for table.Load() == nil {
	}
	return *table.Load()
}
