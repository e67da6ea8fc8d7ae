package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"example.com/govet-escape/internal/checked"
)

// spellings indexes some files by syntax alone.
type spellings struct {
	mentions   map[string][]mention
	literals   map[token.Pos]site  // where a function literal is started as a goroutine
	positional []*ast.CompositeLit // those without keys, which may set any field
	values     []*ast.Ident        // unexported names that are not being called or selected from
}

// A mention is a use of a name that the index has an interest in.
type mention struct {
	site
	role  role
	name  *ast.Ident
	value ast.Expr // what is assigned, if that is known; or the call
}

type role uint8

const (
	assigned role = iota
	indexed       // an element is assigned, which changes the variable if it is a map
	given         // its first value, by a declaration or a composite literal
	called
	launched
)

func spell(files []*ast.File) *spellings {
	s := &spellings{mentions: map[string][]mention{}, literals: map[token.Pos]site{}}
	for _, file := range files {
		ast.Walk(&speller{spellings: s}, file)
	}
	return s
}

// A speller walks one function.
type speller struct {
	*spellings
	in       token.Pos
	deferred bool
	callee   *ast.Ident // of the latest call
}

func (w *speller) add(r role, e, value ast.Expr) {
	if name := nameOf(e); name != nil && name.Name != "_" {
		w.mentions[name.Name] = append(w.mentions[name.Name], mention{site{e.Pos(), w.in, w.deferred}, r, name, value})
	}
}

func (w *speller) write(target, value ast.Expr) {
	if index, ok := target.(*ast.IndexExpr); ok {
		w.add(indexed, index.X, nil)
	} else {
		w.add(assigned, target, value)
	}
}

// Visit implements ast.Visitor.
func (w *speller) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return &speller{spellings: w.spellings, in: n.Name.Pos()}
	case *ast.FuncLit:
		if !w.deferred {
			return &speller{spellings: w.spellings, in: n.Pos()}
		}
	case *ast.DeferStmt:
		return &speller{spellings: w.spellings, in: w.in, deferred: true}
	case *ast.FieldList:
		return nil
	case *ast.GoStmt:
		w.launch(n.Call.Fun)
	case *ast.CallExpr:
		w.call(n)
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			var value ast.Expr
			if len(n.Rhs) == len(n.Lhs) && (n.Tok == token.ASSIGN || n.Tok == token.DEFINE) {
				value = n.Rhs[i]
			}
			if n.Tok != token.DEFINE || len(n.Lhs) > 1 { // which may also assign
				w.write(target, value)
			}
		}
	case *ast.ValueSpec:
		if len(n.Values) == len(n.Names) {
			for i, name := range n.Names {
				w.add(given, name, n.Values[i])
			}
		}
	case *ast.KeyValueExpr:
		w.add(given, n.Key, n.Value)
	case *ast.CompositeLit:
		if len(n.Elts) > 0 {
			if _, keyed := n.Elts[0].(*ast.KeyValueExpr); !keyed {
				w.positional = append(w.positional, n)
			}
		}
	case *ast.IncDecStmt:
		w.write(n.X, nil)
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			w.write(n.X, nil)
		}
	case *ast.Ident:
		if n != w.callee && !n.IsExported() {
			w.values = append(w.values, n)
		}
	}
	return w
}

func (w *speller) call(call *ast.CallExpr) {
	name := calleeName(call.Fun)
	if w.callee = name; name == nil || len(call.Args) == 0 {
		return
	}
	switch name.Name {
	case "AfterFunc", "Go":
		w.launch(call.Args[len(call.Args)-1])
	case "delete", "clear":
		w.write(call.Args[0], nil)
	}
	if !name.IsExported() {
		w.add(called, name, call)
	}
}

func calleeName(fun ast.Expr) *ast.Ident {
	switch instance := ast.Unparen(fun).(type) {
	case *ast.IndexExpr:
		fun = instance.X
	case *ast.IndexListExpr:
		fun = instance.X
	}
	return nameOf(fun)
}

func (w *speller) launch(fun ast.Expr) {
	if literal, ok := ast.Unparen(fun).(*ast.FuncLit); ok {
		w.literals[literal.Pos()] = site{literal.End(), w.in, w.deferred}
	} else if name := calleeName(fun); name != nil {
		w.add(launched, name, nil)
	}
}

// name returns the identifier at a position in the package, or nil.
func (x *Index) name(pos token.Pos) *ast.Ident {
	name, ok := x.declared[pos]
	if !ok {
		for _, n := range x.path(pos) {
			if id, ok := n.(*ast.Ident); ok && id.Pos() == pos {
				name = id
			}
		}
		x.declared[pos] = name
	}
	return name
}

// path returns the nodes around a position, outermost first.
func (x *Index) path(pos token.Pos) (path []ast.Node) {
	if file := x.source.File(pos); file != nil {
		ast.Inspect(file, func(n ast.Node) bool {
			if n == nil || !checked.Holds(n, pos) {
				return false
			}
			path = append(path, n)
			return true
		})
	}
	return path
}

// mentions returns those that refer to what is declared at pos, in one of the roles.
func (x *Index) mentions(pos token.Pos, roles ...role) (all []mention) {
	name := x.name(pos)
	if name == nil {
		return nil
	}
	for _, part := range x.spellings {
		for _, m := range part().mentions[name.Name] {
			if !slices.Contains(roles, m.role) {
				continue
			}
			object := x.source.Info.Uses[m.name]
			if object != nil && object.Pos() == pos && (m.role != indexed || is[*types.Map](object.Type())) || m.role == given && m.name == name {
				all = append(all, m)
			}
		}
	}
	return all
}
