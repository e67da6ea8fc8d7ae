package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/busy/flow"
)

// maxHops is how many variables a setting is followed back through.
const maxHops = 3

// Settings returns the constants that the package gives to a parameter, field or
// package variable that no other can set, with 1 for true and for any function. It
// returns nothing if another value may be given, or if the variable is state.
func (x *Index) Settings(variable token.Pos) []int64 {
	name := x.name(variable)
	if name == nil {
		return nil
	}
	v, _ := x.source.Info.Defs[name].(*types.Var)
	return x.settings(v, maxHops)
}

func (x *Index) settings(v *types.Var, hops int) (all []int64) {
	if v == nil || hops == 0 || !is[*types.Basic](v.Type()) && !is[*types.Signature](v.Type()) {
		return nil
	}
	for _, value := range x.sources(v.Origin()) {
		values := x.evaluate(value, hops)
		if len(values) == 0 {
			return nil
		}
		all = append(all, values...)
	}
	return all
}

// sources returns the expressions that a variable gets its value from, with nil
// for one that is out of sight.
func (x *Index) sources(v *types.Var) (all []ast.Expr) {
	writes := x.writesOf(v.Pos())
	// Hooks and delays are settings even when they are assigned.
	if len(writes) > 0 && !is[*types.Signature](v.Type()) && !effect.IsDuration(v.Type()) {
		return nil
	}
	switch {
	case v.Kind() == types.ParamVar:
		if all = x.arguments(v); len(all) == 0 {
			return nil
		}
	case v.Exported() || v.Kind() != types.FieldVar && v.Kind() != types.PackageVar:
		return nil
	case v.IsField():
		all = x.positional(v)
	}
	for _, m := range slices.Concat(writes, x.mentions(v.Pos(), given)) {
		all = append(all, m.value)
	}
	return all
}

func (x *Index) evaluate(e ast.Expr, hops int) []int64 {
	if e == nil {
		return nil
	}
	if typed := x.source.Info.Types[e]; typed.Value != nil || typed.IsNil() {
		if in := flow.Constant(typed.Value); in.Op == flow.Const {
			return []int64{in.N}
		}
		return nil
	}
	_, literal := e.(*ast.FuncLit)
	if _, declared := x.source.Info.Uses[nameOf(e)].(*types.Func); literal || declared {
		return []int64{1}
	}
	return x.settings(variableOf(x.source.Info, e), hops-1)
}

// arguments returns what is passed for a parameter, if every call is in sight.
func (x *Index) arguments(param *types.Var) (all []ast.Expr) {
	path := x.path(param.Pos())
	if len(path) < 2 {
		return nil
	}
	decl, ok := path[1].(*ast.FuncDecl)
	if !ok || decl.Name.IsExported() {
		return nil
	}
	fn := x.source.Info.Defs[decl.Name].(*types.Func)
	i := slices.Index(slices.Collect(fn.Signature().Params().Variables()), param)
	if i < 0 || x.escapes(fn) {
		return nil
	}
	for _, m := range x.mentions(fn.Pos(), called) {
		args := m.value.(*ast.CallExpr).Args
		if i >= len(args) {
			return nil
		}
		all = append(all, args[i])
	}
	return all
}

// escapes reports whether a function is used as a value.
func (x *Index) escapes(fn *types.Func) bool {
	return slices.ContainsFunc(x.spellings, func(part func() *spellings) bool {
		return slices.ContainsFunc(part().values, func(name *ast.Ident) bool {
			if name.Name != fn.Name() {
				return false
			}
			object := x.source.Info.Uses[name]
			return object != nil && object.Pos() == fn.Pos()
		})
	})
}

// positional returns what composite literals without keys give to a field.
func (x *Index) positional(field *types.Var) (all []ast.Expr) {
	for _, part := range x.spellings {
		for _, literal := range part().positional {
			if t := x.source.Info.TypeOf(literal); is[*types.Struct](t) {
				for i, element := range literal.Elts {
					if t.Underlying().(*types.Struct).Field(i).Origin() == field {
						all = append(all, element)
					}
				}
			}
		}
	}
	return all
}
