package lower

import (
	"cmp"
	"go/types"
	"slices"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// describeGeneric returns nil unless sig has type parameters.
func (pkg *Package) describeGeneric(sig *types.Signature) *ir.Generic {
	params := typeParams(sig)
	if len(params) == 0 {
		return nil
	}
	pkg.types.number(params, 0)
	g := &ir.Generic{}
	for _, param := range params {
		g.MethodsOnly = append(g.MethodsOnly, param.Underlying().(*types.Interface).IsMethodSet())
	}
	// The rules tell types apart by whether they hold pointers, whether they
	// fit an interface, and by size.
	word := pkg.types.word()
	for _, sample := range []*layout.Type{
		pkg.types.integer(),
		pkg.types.table.PointerTo(pkg.types.integer()),
		pkg.types.table.Make(layout.Array, 4, word),
	} {
		probe := prober{types: pkg.types, params: params, sample: sample, args: make([]*layout.Type, len(params))}
		for i := range params {
			probe.choose(i)
		}
		if !slices.ContainsFunc(g.Probes, func(known []*layout.Type) bool { return slices.Equal(known, probe.args) }) {
			g.Probes = append(g.Probes, probe.args)
		}
	}
	return g
}

// TermProbes returns type arguments for one of the package's templates, such
// that each term of each constraint is among them.
func (pkg *Package) TermProbes(template *ir.Func) (probes [][]*layout.Type) {
	d := pkg.decls[template]
	params := typeParams(d.Info.Defs[d.Decl.Name].(*types.Func).Signature())
	pkg.types.number(params, 0)
	for i, param := range params {
		for _, term := range terms(param.Constraint()) {
			probe := prober{types: pkg.types, params: params, sample: pkg.types.integer(), args: make([]*layout.Type, len(params))}
			probe.args[i] = probe.sample
			probe.args[i] = probe.close(term)
			for other := range params {
				probe.choose(other)
			}
			probes = append(probes, probe.args)
		}
	}
	return probes
}

// A prober picks type arguments as like a sample as the constraints allow.
type prober struct {
	types  *typeMap
	params []*types.TypeParam
	sample *layout.Type
	args   []*layout.Type
}

func (p *prober) choose(i int) {
	if p.args[i] != nil {
		return
	}
	p.args[i] = p.sample // also ends a cycle, as in [S ~[]S]
	var members []*layout.Type
	for _, term := range terms(p.params[i].Constraint()) {
		members = append(members, p.close(term))
	}
	if len(members) > 0 {
		p.args[i] = slices.MinFunc(members, func(x, y *layout.Type) int { return cmp.Compare(p.distance(x), p.distance(y)) })
	}
}

func (p *prober) close(term types.Type) *layout.Type {
	member := p.types.of(term)
	p.chooseMentioned(member)
	return p.types.table.Substitute(member, p.args)
}

func (p *prober) chooseMentioned(t *layout.Type) {
	if t.Form == layout.Param {
		p.choose(int(t.Label))
	} else if t.Open {
		for _, part := range t.Parts {
			p.chooseMentioned(part)
		}
	}
}

func (p *prober) distance(t *layout.Type) int {
	switch {
	case t.HasPointers() != p.sample.HasPointers():
		return 2
	case t.FitsInterface() != p.sample.FitsInterface():
		return 1
	}
	return 0
}
