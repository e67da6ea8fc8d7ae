package contract

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"example.com/govet-escape/internal/directive"
	"example.com/govet-escape/internal/engine"
	"example.com/govet-escape/internal/escape"
	"example.com/govet-escape/internal/explain"
	"example.com/govet-escape/internal/ir"
	"example.com/govet-escape/internal/rule"
)

func (c *checker) noleak(d *directive.Directive) {
	known := parameterNames(d.Func)
	for _, name := range d.Names {
		switch {
		case len(known) == 0:
			c.reject(d, "//escape:noleak names %s, but the function has no named parameters", name)
		case !slices.Contains(known, name):
			c.reject(d, "//escape:noleak names %s, which is not a parameter; the function has %s", name, strings.Join(known, ", "))
		}
	}
	for _, top := range c.tops(d, d.Func) {
		fn, graph := c.standalone(top, d.Func)
		if fn == nil {
			c.reject(d, "//escape:noleak is not checked: the compiler makes no function of this literal; declare it as one")
			return
		}
		for i, param := range fn.Params {
			if slices.Contains(d.Names, param.Name) && param.Type.HasPointers() && fn.Tags[i].Leaks.To(ir.Heap) >= 0 {
				c.report(c.leak(graph, fn, i, c.title(top, d.Func)))
			}
		}
	}
}

func parameterNames(fn ast.Node) (names []string) {
	var lists []*ast.FieldList
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		lists = []*ast.FieldList{fn.Recv, fn.Type.Params}
	case *ast.FuncLit:
		lists = []*ast.FieldList{fn.Type.Params}
	}
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				if name.Name != "_" {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// standalone returns the function made from source in top, and its graph. A
// literal that is inlined wherever it is called is analysed as if it were not.
func (c *checker) standalone(top *ir.Func, source ast.Node) (*ir.Func, *escape.Graph) {
	find := func(top *ir.Func) (*ir.Func, *escape.Graph) {
		for _, fn := range c.analysed(top) {
			if isCodeOf(fn, source) {
				return fn, c.Graph(fn)
			}
		}
		return nil, nil
	}
	fn, graph := find(top)
	if declaration, ok := c.Lowered.Declaration(top); fn == nil && ok {
		variant := c.Try(top, engine.Variant{Declaration: declaration, Edit: func(v *ir.Func) {
			for _, closure := range v.Closures {
				if isCodeOf(closure, source) {
					closure.Pragmas |= ir.NoInline
				}
			}
		}})
		if variant != nil {
			return find(variant)
		}
	}
	return fn, graph
}

func (c *checker) leak(graph *escape.Graph, fn *ir.Func, index int, title string) Finding {
	param := fn.Params[index]
	f := Finding{Pos: param.Pos.Token(), Rule: rule.NoLeak}
	f.End = f.Pos + token.Pos(len(param.Name))
	f.Message = param.Name + " of " + title + " is marked //escape:noleak, but "
	if fn.Body == nil {
		f.Message += "a function without a Go body leaks every pointer, unless it is marked //go:noescape"
		return f
	}
	if fn.Tags[index].Leaks.To(ir.Heap) == 0 {
		f.Message += "it leaks to the heap"
	} else {
		f.Message += "a pointer that is read through it leaks to the heap"
	}
	for site := range graph.Sites() {
		if site.Node != param.Node {
			continue
		}
		if flows, _ := site.Leaks(); site.Escapes {
			flows, _ = site.Flows()
			f.Message += ", as " + param.Name + " itself moves there: " + explain.Cause(c.Analysis, site, flows[0])
			f.Steps = explain.Steps(c.Analysis, flows[0])
		} else if len(flows) > 0 {
			f.Message += ": it " + explain.ParameterFate(c.Analysis, flows[0].Last())
			f.Steps = explain.Steps(c.Analysis, flows[0])
		}
	}
	return f
}
