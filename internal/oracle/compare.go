package oracle

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// A Tally counts the distinct claims of one kind.
type Tally struct{ Compiler, Ours, Both int }

// Precision is the percentage of our claims that the compiler makes too.
func (t Tally) Precision() float64 { return percent(t.Both, t.Ours) }

// Recall is the percentage of the compiler's claims that we make too.
func (t Tally) Recall() float64 { return percent(t.Both, t.Compiler) }

// percent rounds down to two decimals, so that 100.00 means no disagreement.
func percent(part, whole int) float64 {
	if whole == 0 {
		return 100
	}
	return math.Floor(10000*float64(part)/float64(whole)) / 100
}

// A Side is one of the two parties to a comparison.
type Side string

// The sides.
const (
	Compiler Side = "compiler"
	Ours     Side = "ours"
)

// A Disagreement is a claim that only one side makes.
type Disagreement struct {
	Package string
	Kind    Kind
	Side    Side
	Line    Line
}

func (d Disagreement) String() string {
	return fmt.Sprintf("%s (%s: only %s, in %s)", d.Line, d.Kind, d.Side, d.Package)
}

// A Report is the outcome of a comparison.
type Report struct {
	Packages      int
	Tallies       [kindCount]Tally // by Kind
	Disagreements []Disagreement   // by package, kind and position

	dir string
}

// Compare compares ours with the compiler's output. It ignores our lines for
// packages that were not compiled; a package that we lack has said nothing.
func (c *Compilation) Compare(ours Output) *Report {
	report := &Report{Packages: len(c.Output), dir: c.sources.dir}
	compiled, predicted := c.claims(c.Output), c.claims(ours)
	for key, first := range compiled {
		report.Tallies[key.row].Compiler++
		if _, ok := predicted[key]; ok {
			report.Tallies[key.row].Both++
		} else {
			report.Disagreements = append(report.Disagreements, Disagreement{first.pkg, key.row, Compiler, first.line})
		}
	}
	for key, first := range predicted {
		report.Tallies[key.row].Ours++
		if _, ok := compiled[key]; !ok {
			report.Disagreements = append(report.Disagreements, Disagreement{first.pkg, key.row, Ours, first.line})
		}
	}
	slices.SortFunc(report.Disagreements, func(a, b Disagreement) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Kind, b.Kind), compareLines(a.Line, b.Line))
	})
	return report
}

// A placedClaim is the unit of comparison.
type placedClaim struct {
	fileLine
	column int
	claim
	row Kind // the claim's kind, or Generic
}

// saturatedColumn is the first column that the compiler does not print.
const saturatedColumn = 255

// A witness is a line, and the package in whose output it is.
type witness struct {
	pkg  string
	line Line
}

// claims maps each claim in an output to the first line that makes it.
func (c *Compilation) claims(output Output) map[placedClaim]witness {
	claims := map[placedClaim]witness{}
	for _, path := range slices.Sorted(maps.Keys(c.Output)) {
		for _, line := range output[path] {
			claim, ok := classify(line.Text)
			if !ok || line.Line == 0 || !inUserSource(line.File) {
				continue
			}
			line.File = c.sources.predictedFile(line.File)
			if line.Column >= saturatedColumn {
				line.Column = 0
			}
			key := placedClaim{fileLine{line.File, line.Line}, line.Column, claim, claim.kind}
			if c.sources.generic[key.fileLine] {
				key.row = Generic
			}
			if _, seen := claims[key]; !seen && !c.sources.inDependency(line) && !c.sources.inAdapter(line, claim) {
				claims[key] = witness{path, line}
			}
		}
	}
	return claims
}

// Write prints each disagreement, and then the agreement per kind. Files under
// the build's folder are named relative to it.
func (r *Report) Write(w io.Writer) error {
	var b strings.Builder
	for _, d := range r.Disagreements {
		if relative, err := filepath.Rel(r.dir, d.Line.File); err == nil && filepath.IsLocal(relative) {
			d.Line.File = relative
		}
		fmt.Fprintln(&b, d)
	}
	if len(r.Disagreements) > 0 {
		b.WriteByte('\n')
	}
	fmt.Fprintf(&b, "%-16s %9s %9s %10s %8s\n", "", Compiler, Ours, "precision", "recall")
	for kind, t := range r.Tallies {
		fmt.Fprintf(&b, "%-16s %9d %9d %9.2f%% %7.2f%%\n", Kind(kind), t.Compiler, t.Ours, t.Precision(), t.Recall())
	}
	fmt.Fprintf(&b, "\npackages: %d, disagreements: %d\n", r.Packages, len(r.Disagreements))
	_, err := io.WriteString(w, b.String())
	return err
}
