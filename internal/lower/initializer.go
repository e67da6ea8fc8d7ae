package lower

import (
	"go/ast"
	"go/types"

	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/layout"
)

// outlinedMapNodes is the size from which a map's initializer gets a function
// of its own, and so does not make the package's initializer a big caller.
const outlinedMapNodes = 20

// initializers lowers the package-level variables that have a value.
func (pkg *Package) initializers() (funcs []*ir.Func) {
	order := pkg.source.Info.InitOrder
	if len(order) == 0 {
		return nil
	}
	p := pkg.program
	newFunc := func(name string, pos ir.Pos) *ir.Func {
		fn := &ir.Func{Kind: ir.Initializer, Package: p.Package, Name: name, Display: "the package's initializer", Pos: pos}
		funcs = append(funcs, fn)
		return fn
	}
	init := newFunc("init", ir.PosOf(order[0].Lhs[0].Pos()))
	pkg.build(init, func(b *builder) {
		body := make([]*ir.Node, len(order))
		for i, initializer := range order {
			b.perLoop = pkg.hasPerLoopVariables(pkg.fileOf(initializer.Rhs))
			assign := b.initializer(initializer)
			body[i] = assign
			if assign.Op == ir.Assign && assign.X.Op == ir.Global && assign.X.Type.Is(layout.Map) &&
				ir.CountNodes(assign.Y) >= outlinedMapNodes && !ir.HasSideEffects(assign.Y) {
				outlined := newFunc("map init", assign.Pos)
				outlined.Body = p.MakeList(ir.Seq, assign.Pos, nil, p.ListOf(assign))
				body[i] = p.Make(ir.Call, assign.Pos, nil, p.Ref(assign.Pos, outlined, false), nil)
			}
		}
		init.Body = p.MakeList(ir.Seq, init.Pos, nil, body)
	})
	return funcs
}

func (pkg *Package) fileOf(n ast.Node) *ast.File {
	for _, file := range pkg.source.Files {
		if file.FileStart <= n.Pos() && n.Pos() <= file.FileEnd {
			return file
		}
	}
	return nil
}

func (b *builder) initializer(init *types.Initializer) *ir.Node {
	pos := ir.PosOf(init.Lhs[0].Pos())
	targets := b.NewList(len(init.Lhs))
	for i, obj := range init.Lhs {
		targets[i] = b.pkg.blank
		if obj.Name() != "_" {
			targets[i] = b.global(obj)
		}
	}
	if len(targets) == 1 {
		// The compiler puts this conversion at the name, not at the value.
		value := b.convertTo(targets[0].Type, pos, b.expr(init.Rhs))
		return b.Make(ir.Assign, pos, nil, targets[0], value)
	}
	tuple := b.info.TypeOf(init.Rhs).(*types.Tuple)
	_, isCall := ast.Unparen(init.Rhs).(*ast.CallExpr)
	for i, target := range targets {
		if isCall && target.Op != ir.Blank && target.Type != b.typ(tuple.At(i).Type()) {
			values := b.spread(pos, init.Rhs, func(i int) *layout.Type { return targets[i].Type })
			return b.AssignAll(pos, targets, values, nil)
		}
	}
	assign := b.MakeList(ir.AssignTuple, pos, nil, targets)
	assign.Y = b.expr(init.Rhs)
	return assign
}
