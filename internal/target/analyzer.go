package target

import (
	"cmp"
	"go/constant"
	"go/types"
	"os"
	"reflect"
	"runtime"

	"golang.org/x/tools/go/analysis"
)

// Analyzer's result is the [Target] of the package. A driver that has asked the
// go command supplies that result itself, and need not run the analyzer.
var Analyzer = &analysis.Analyzer{
	Name:             "escapetarget",
	Doc:              "find the platform and Go release that a package is built for",
	FactTypes:        []analysis.Fact{new(evidence)},
	ResultType:       reflect.TypeFor[Target](),
	RunDespiteErrors: true,
	Run:              func(pass *analysis.Pass) (any, error) { return gather(pass).resolve(pass), nil },
}

// Of returns the target of a pass that requires [Analyzer].
func Of(pass *analysis.Pass) Target { return pass.ResultOf[Analyzer].(Target) }

// evidence is what a package and its imports show; other fields are zero.
type evidence Target

func (*evidence) AFact()           {}
func (e *evidence) String() string { return Target(*e).String() }

// newestMarked is the last release that [read] can tell from its predecessor.
const newestMarked = 27

func gather(pass *analysis.Pass) evidence {
	e := read(pass.Pkg)
	for _, imported := range pass.Pkg.Imports() {
		var known evidence
		if pass.ImportPackageFact(imported, &known) {
			e = evidence{cmp.Or(e.GOOS, known.GOOS), cmp.Or(e.GOARCH, known.GOARCH), max(e.Release, known.Release)}
		}
	}
	if e != (evidence{}) {
		pass.ExportPackageFact(new(e))
	}
	return e
}

// read returns what the constants of pkg itself show.
func read(pkg *types.Package) evidence {
	value := func(name string) constant.Value {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok {
			return c.Val()
		}
		return constant.MakeUnknown()
	}
	switch pkg.Path() {
	case "internal/goos":
		return evidence{GOOS: constant.StringVal(value("GOOS"))}
	case "internal/goarch":
		return evidence{GOARCH: constant.StringVal(value("GOARCH"))}
	case "internal/goversion":
		minor, _ := constant.Int64Val(value("Version"))
		return evidence{Release: int(minor)}
	case "internal/goexperiment":
		// Few programs import internal/goversion, but the runtime imports this
		// package, which gains a constant with each new experiment.
		if value("MapSplitGroup").Kind() == constant.Bool {
			return evidence{Release: 27}
		}
		return evidence{Release: 26}
	}
	return evidence{}
}

// resolve fills in what the evidence leaves open.
func (e evidence) resolve(pass *analysis.Pass) Target {
	t := Target(e)
	t.GOOS = cmp.Or(t.GOOS, os.Getenv("GOOS"), runtime.GOOS)
	if t.GOARCH == "" {
		t.GOARCH = withWordSize(cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH), pass.TypesSizes)
	}
	switch t.Release {
	case 0:
		t.Release = cmp.Or(release(os.Getenv("GOVERSION")), release(runtime.Version()), newestMarked)
	case newestMarked:
		t.Release = max(t.Release, release(os.Getenv("GOVERSION")))
	}
	t.Release = max(t.Release, release(pass.Pkg.GoVersion()))
	return t
}

// withWordSize returns goarch, or a common architecture if sizes contradicts it.
func withWordSize(goarch string, sizes types.Sizes) string {
	word := types.Typ[types.Uintptr]
	assumed := types.SizesFor("gc", goarch)
	switch {
	case sizes == nil, assumed != nil && assumed.Sizeof(word) == sizes.Sizeof(word):
		return goarch
	case sizes.Sizeof(word) == 4:
		return "386"
	}
	return "amd64"
}
