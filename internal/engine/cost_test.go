package engine_test

import (
	"bytes"
	"strings"
	"testing"

	"example.com/govet-escape/internal/engine"
)

// Importers are analysed again only if the fact changes.
func TestAFactChangesWithAllocationsButNotWithTheirLines(t *testing.T) {
	const source = `package lib

var kept any

//go:noinline
func F(n int) {
	kept = make([]int, n)
}
`
	encode := func(source string) []byte {
		data, err := engine.Analyse(check(t, source, nil)).Fact().GobEncode()
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if moved := strings.Replace(source, "{\n", "{\n\n\tn++\n", 1); !bytes.Equal(encode(source), encode(moved)) {
		t.Error("moving an allocation changes the fact")
	}
	if accepted := strings.Replace(source, "n)\n", "n) //escape:ignore noalloc rare\n", 1); bytes.Equal(encode(source), encode(accepted)) {
		t.Error("accepting an allocation leaves the fact as it was")
	}
}
