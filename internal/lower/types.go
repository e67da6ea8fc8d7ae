package lower

import (
	"go/types"
	"slices"

	"example.com/govet-escape/internal/layout"
)

// A typeMap translates go/types' types into layout's.
type typeMap struct {
	table *layout.Table
	known map[types.Type]*layout.Type
	basic [types.UntypedNil + 1]*layout.Type

	// inScope holds the type parameters of the function being lowered. A type
	// declared inside it has them as hidden parameters, before its own.
	inScope []*types.TypeParam
	locals  map[*types.TypeName]localType
	generic map[uint64]*types.Named // by label
}

type localType struct {
	ordinal uint64
	hidden  int
}

func newTypeMap(table *layout.Table) *typeMap {
	return &typeMap{
		table: table, known: make(map[types.Type]*layout.Type, 256),
		locals: map[*types.TypeName]localType{}, generic: map[uint64]*types.Named{},
	}
}

// typeParams returns those of the receiver, then those of the function.
func typeParams(sig *types.Signature) []*types.TypeParam {
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

func (m *typeMap) enter(params []*types.TypeParam) {
	m.inScope = params
	m.number(params, 0)
}

func (m *typeMap) number(params []*types.TypeParam, first int) {
	for i, param := range params {
		m.known[param] = m.param(first + i)
	}
}

func (m *typeMap) param(index int) *layout.Type { return m.table.Make(layout.Param, uint64(index)) }

func (m *typeMap) word() *layout.Type    { return m.of(types.Typ[types.UnsafePointer]) }
func (m *typeMap) integer() *layout.Type { return m.of(types.Typ[types.Int]) }
func (m *typeMap) boolean() *layout.Type { return m.of(types.Typ[types.Bool]) }

func (m *typeMap) of(t types.Type) *layout.Type {
	if basic, ok := t.(*types.Basic); ok {
		if m.basic[basic.Kind()] == nil {
			m.basic[basic.Kind()] = m.translateBasic(basic)
		}
		return m.basic[basic.Kind()]
	}
	result := m.known[t]
	if result == nil {
		result = m.translate(t)
		m.known[t] = result
	}
	return result
}

func (m *typeMap) translateBasic(t *types.Basic) *layout.Type {
	if t.Kind() == types.UntypedNil {
		return m.word()
	}
	t = types.Typ[types.Default(t).(*types.Basic).Kind()] // byte is uint8
	kind := layout.UnsafePointer
	switch info := t.Info(); {
	case t.Kind() == types.Invalid:
		panic("invalid type")
	case t.Kind() == types.Uintptr:
		kind = layout.Uintptr
	case info&types.IsBoolean != 0:
		kind = layout.Bool
	case info&types.IsUnsigned != 0:
		kind = layout.Uint
	case info&types.IsInteger != 0:
		kind = layout.Int
	case info&types.IsFloat != 0:
		kind = layout.Float
	case info&types.IsComplex != 0:
		kind = layout.Complex
	case info&types.IsString != 0:
		kind = layout.String
	}
	sizes := types.StdSizes{WordSize: m.table.WordSize, MaxAlign: m.table.WordSize}
	return m.table.Basic(kind, t.String(), sizes.Sizeof(t))
}

func (m *typeMap) translate(t types.Type) *layout.Type {
	var parts []*layout.Type
	var label uint64
	switch t := t.(type) {
	case *types.Alias:
		return m.of(types.Unalias(t))
	case *types.Named:
		return m.named(t)
	case *types.TypeParam:
		return m.param(t.Index())
	case *types.Pointer:
		return m.table.PointerTo(m.of(t.Elem()))
	case *types.Slice:
		return m.table.Make(layout.Slice, 0, m.of(t.Elem()))
	case *types.Array:
		return m.table.Make(layout.Array, uint64(t.Len()), m.of(t.Elem()))
	case *types.Chan:
		return m.table.Make(layout.Chan, uint64(t.Dir()), m.of(t.Elem()))
	case *types.Map:
		return m.table.Make(layout.Map, 0, m.of(t.Key()), m.of(t.Elem()))
	case *types.Struct:
		for i := range t.NumFields() {
			label = layout.Mix(label, layout.Hash(t.Field(i).Name(), t.Tag(i)))
			parts = append(parts, m.of(t.Field(i).Type()))
		}
		return m.table.Make(layout.Struct, label, parts...)
	case *types.Signature:
		label = uint64(2 * t.Params().Len())
		if t.Variadic() {
			label++
		}
		return m.table.Make(layout.Func, label, append(m.tuple(t.Params()), m.tuple(t.Results())...)...)
	case *types.Interface:
		return m.iface(t)
	}
	panic("unexpected type " + t.String())
}

func (m *typeMap) tuple(tuple *types.Tuple) []*layout.Type {
	list := make([]*layout.Type, tuple.Len())
	for i := range list {
		list[i] = m.of(tuple.At(i).Type())
	}
	return list
}

func (m *typeMap) list(args *types.TypeList) []*layout.Type {
	var list []*layout.Type
	for arg := range args.Types() {
		list = append(list, m.of(arg))
	}
	return list
}

func (m *typeMap) iface(t *types.Interface) *layout.Type {
	if t.NumMethods() == 0 {
		return m.table.Make(layout.Interface, 0)
	}
	var label uint64
	for method := range t.Methods() {
		label = layout.Mix(label, layout.Hash(method.Name()))
	}
	// A method's signature can lead back here: type I interface{ M() interface{ I } }
	m.known[t] = m.table.Make(layout.Interface, label|1)
	var parts []*layout.Type
	for method := range t.Methods() {
		parts = append(parts, m.of(method.Type()))
	}
	return m.table.Make(layout.Interface, label|1, parts...)
}

func (m *typeMap) named(t *types.Named) *layout.Type {
	obj := t.Obj()
	name, label := obj.Name(), layout.Hash(obj.Name())
	var args []*layout.Type
	if pkg := obj.Pkg(); pkg != nil {
		name, label = pkg.Name()+"."+name, layout.Hash(pkg.Path(), name)
		if pkg.Scope().Lookup(obj.Name()) != obj {
			local := m.local(t.Origin())
			label = layout.Mix(label, local.ordinal)
			for i := range local.hidden {
				args = append(args, m.param(i))
			}
		}
	}
	if t.TypeArgs().Len() > 0 {
		return m.table.Named(name, label, append(args, m.list(t.TypeArgs())...), m.of(t.Origin()), nil)
	}
	for range t.TypeParams().Len() {
		args, m.generic[label] = append(args, m.param(len(args))), t
	}
	return m.table.Named(name, label, args, nil, func() *layout.Type { return m.of(t.Underlying()) })
}

func (m *typeMap) local(t *types.Named) localType {
	local, ok := m.locals[t.Obj()]
	if !ok {
		local = localType{ordinal: uint64(len(m.locals) + 1)}
		// A type of another function can reach this one through a variable.
		for scope := t.Obj().Parent(); scope != nil && len(m.inScope) > 0; scope = scope.Parent() {
			if scope == m.inScope[0].Obj().Parent() {
				local.hidden = len(m.inScope)
			}
		}
		m.locals[t.Obj()] = local
		m.number(slices.Collect(t.TypeParams().TypeParams()), local.hidden)
	}
	return local
}

// core returns the underlying type of t. For a type parameter it is that of a
// member of its type set, which all support the same operations.
func core(t types.Type) types.Type {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		if members := terms(param.Constraint()); len(members) > 0 {
			return members[0].Underlying()
		}
	}
	return t.Underlying()
}

// terms lists the types that a constraint allows, or nil if it names none.
func terms(constraint types.Type) []types.Type {
	switch t := constraint.Underlying().(type) {
	case *types.Union:
		var all []types.Type
		for term := range t.Terms() {
			members := terms(term.Type())
			if members == nil {
				return nil
			}
			all = append(all, members...)
		}
		return all
	case *types.Interface:
		var common []types.Type
		for embedded := range t.EmbeddedTypes() {
			if members := terms(embedded); common == nil {
				common = members
			} else if members != nil {
				common = slices.DeleteFunc(common, func(x types.Type) bool {
					return !slices.ContainsFunc(members, func(y types.Type) bool { return types.Identical(x.Underlying(), y.Underlying()) })
				})
			}
		}
		return common
	}
	return []types.Type{constraint}
}
