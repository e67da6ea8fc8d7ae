package oracle_test

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"example.com/govet-escape/internal/oracle"
	"example.com/govet-escape/internal/rule"
)

// fixtures builds for the target whose sizes the expectations give.
func fixtures(name string) oracle.Build {
	return oracle.Build{Dir: "../../testdata/src/" + name, Env: append(os.Environ(), "GOOS=linux", "GOARCH=amd64")}
}

func loadFixtures(t *testing.T, build oracle.Build, pattern string) []*packages.Package {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: build.Dir, Env: build.Env}, pattern)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the fixtures do not load:", err)
	}
	return pkgs
}

func describeMove(pos token.Position, name, size string) string {
	return fmt.Sprintf("%s:%d: %s (%s B)", pos.Filename, pos.Line, name, size)
}

var wantPattern = regexp.MustCompile(`(\w+) \\\((\d+) B\\\) moves to the heap`)

// wantedMoves lists the variables that a package's want comments say move.
func wantedMoves(pkg *packages.Package) []string {
	var moves []string
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if !strings.HasPrefix(comment.Text, "// want ") {
					continue
				}
				for _, m := range wantPattern.FindAllStringSubmatch(comment.Text, -1) {
					moves = append(moves, describeMove(pkg.Fset.Position(comment.Pos()), m[1], m[2]))
				}
			}
		}
	}
	slices.Sort(moves)
	return moves
}

// compiledMoves lists the variables that the compiler moves at their declaring name.
func compiledMoves(pkg *packages.Package, lines []oracle.Line) []string {
	var moves []string
	for name, object := range pkg.TypesInfo.Defs {
		pos := pkg.Fset.Position(name.Pos())
		moved := line(pos.Filename, pos.Line, pos.Column, "moved to heap: "+name.Name)
		if v, ok := object.(*types.Var); ok && slices.Contains(lines, moved) {
			moves = append(moves, describeMove(pos, name.Name, fmt.Sprint(pkg.TypesSizes.Sizeof(v.Type()))))
		}
	}
	slices.Sort(moves)
	return moves
}

// checkWants checks the expectations in both directions, and counts them by folder.
func checkWants(t *testing.T, build oracle.Build, pattern string) map[string]int {
	t.Helper()
	output := compile(t, build, pattern).Output
	counts := map[string]int{}
	for _, pkg := range loadFixtures(t, build, pattern) {
		wanted, compiled := wantedMoves(pkg), compiledMoves(pkg, output[pkg.PkgPath])
		if !slices.Equal(wanted, compiled) {
			t.Errorf("%s expects\n\t%s\nbut the compiler moves\n\t%s", pkg, strings.Join(wanted, "\n\t"), strings.Join(compiled, "\n\t"))
		}
		counts[path.Base(pkg.PkgPath)] = len(wanted)
	}
	return counts
}

func TestExpectationsAgreeWithCompiler(t *testing.T) {
	t.Parallel()
	counts := checkWants(t, fixtures("escape"), "./...")
	for _, name := range rule.Escapes() {
		if name != rule.Avoidable && counts[string(name)] == 0 {
			t.Errorf("no variable moves in the fixture of the rule %s", name)
		}
	}
}

func TestSlidesMoveSevenVariablesWithoutInliningToo(t *testing.T) {
	t.Parallel()
	build := fixtures("escape")
	build.NoInline = true
	counts, moved := checkWants(t, build, "./slide_..."), 0
	for _, n := range counts {
		moved += n
	}
	if len(counts) != 10 || moved != 7 {
		t.Errorf("%d variables move in %d slides, want 7 in 10", moved, len(counts))
	}
}

func TestCompilerFixturesReachEveryStage(t *testing.T) {
	t.Parallel()
	c := compile(t, fixtures("compiler"), "./...")
	for kind, tally := range c.Compare(nil).Tallies {
		if tally.Compiler < 30 {
			t.Errorf("%s: only %d claims", oracle.Kind(kind), tally.Compiler)
		}
	}
	for _, edge := range []string{"can inline atBudget with cost 80", "cannot inline overBudget: function too complex: cost 81 exceeds budget 80"} {
		if !slices.ContainsFunc(c.Output["compiler/inlining"], func(l oracle.Line) bool { return l.Text == edge }) {
			t.Errorf("the compiler does not say %q", edge)
		}
	}
}
