package synth_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/govet-escape/internal/synth"
)

func TestProgramsAreWellTypedAndVaried(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(300) {
		p := synth.Generate(seed)
		if err := p.Check(); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p)
		}
		if seed%20 == 0 && synth.Generate(seed) != p {
			t.Errorf("seed %d gives two programs", seed)
		}
		all.WriteString(p.String())
	}
	for feature, pattern := range map[string]string{
		"address":       `&v\d+`,
		"closure":       `:= func\(`,
		"method value":  `v\d+\.Do[,\n]`,
		"embedding":     `struct \{\n\t\*?(low\.)?S\d+_\d+\n`,
		"instantiation": `low\.G\d+_\d+\[`,
		"backward goto": `L\d+:\n.*\n.*\n.*\n\t+goto `,
		"defer":         `\tdefer `,
		"go":            `\tgo `,
		"select":        `\tselect `,
		"type switch":   `\.\(type\)`,
		"iterator":      `range \(?func\(`,
		"initializer":   `\nvar V\S+ .* = `,
		"old loops":     `go:build go1\.21`,
	} {
		if !regexp.MustCompile(pattern).MatchString(all.String()) {
			t.Errorf("no program has the feature %q", feature)
		}
	}
}

func TestShrinkKeepsWhatIsInteresting(t *testing.T) {
	interesting := func(p synth.Program) bool {
		if err := p.Check(); err != nil {
			t.Fatalf("asked about a broken program: %v\n%s", err, p)
		}
		return strings.Contains(p.Files[2], "defer ")
	}
	for seed, shrunk := uint64(0), 0; shrunk < 3; seed++ {
		p := synth.Generate(seed)
		if !interesting(p) {
			continue
		}
		shrunk++
		small := synth.Shrink(p, interesting)
		if !interesting(small) || len(small.String()) > len(p.String())/10 {
			t.Errorf("seed %d: %d bytes shrank to\n%s", seed, len(p.String()), small)
		}
	}
}
