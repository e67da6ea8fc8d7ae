package busy

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// pins tells where a goroutine may be pinned to its processor by the runtime's
// procPin, which packages reach through //go:linkname. It goes by the order of
// calls in the source.
type pins struct {
	shift map[*types.Func]int // +1 pins, -1 unpins
	calls map[ast.Node][]call // by function, in order
	sites map[*types.Func][]call
	funcs map[ast.Node]*types.Func
	decls map[*types.Func]ast.Node
}

type call struct {
	pos    token.Pos
	callee *types.Func
	in     ast.Node
	late   bool // deferred
}

func (u *unit) pinned(l *loop) bool {
	if u.pins == nil {
		u.pins = u.findPins()
	}
	return u.pins.at(u.function, l.pos, map[ast.Node]bool{})
}

func pinShift(name string) int {
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, "procpin"):
		return 1
	case strings.HasSuffix(name, "procunpin"):
		return -1
	}
	return 0
}

func (c *Checker) findPins() *pins {
	p := &pins{map[*types.Func]int{}, map[ast.Node][]call{}, map[*types.Func][]call{}, map[ast.Node]*types.Func{}, map[*types.Func]ast.Node{}}
	for _, file := range c.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if rest, ok := strings.CutPrefix(comment.Text, "//go:linkname "); ok {
					if names := strings.Fields(rest); len(names) == 2 && pinShift(names[1]) != 0 {
						fn, _ := c.Pkg.Scope().Lookup(names[0]).(*types.Func)
						p.shift[fn] = pinShift(names[1])
					}
				}
			}
		}
		for _, function := range functions(file) {
			p.index(c.Info, function)
		}
	}
	return p
}

func (p *pins) index(info *types.Info, function ast.Node) {
	if decl, ok := function.(*ast.FuncDecl); ok {
		fn := info.Defs[decl.Name].(*types.Func)
		p.funcs[function], p.decls[fn] = fn, function
	}
	var deferred, started ast.Node = function, nil
	for n := range ast.Preorder(function) {
		switch n := n.(type) {
		case *ast.DeferStmt:
			deferred = n
		case *ast.GoStmt:
			started = n.Call
		case *ast.CallExpr:
			if callee := typeutil.StaticCallee(info, n); callee != nil && n != started {
				c := call{n.Pos(), callee, function, deferred != function && n.Pos() < deferred.End()}
				p.calls[function], p.sites[callee] = append(p.calls[function], c), append(p.sites[callee], c)
			}
		}
	}
}

// shiftOf returns 1 if a call of fn leaves the goroutine pinned, -1 if it unpins it.
func (p *pins) shiftOf(fn *types.Func) int {
	shift, ok := p.shift[fn]
	if ok {
		return shift
	}
	shift = pinShift(fn.Name())
	p.shift[fn] = shift
	if shift == 0 {
		for _, c := range p.calls[p.decls[fn]] {
			shift += p.shiftOf(c.callee)
		}
		shift = max(-1, min(shift, 1))
		p.shift[fn] = shift
	}
	return shift
}

// at reports whether a function may be pinned when it reaches pos.
func (p *pins) at(function ast.Node, pos token.Pos, seen map[ast.Node]bool) bool {
	depth := 0
	for _, c := range p.calls[function] {
		shift := p.shiftOf(c.callee)
		if c.late || c.pos >= pos || shift < 0 && inEarlierBranch(function, c.pos, pos) {
			continue
		}
		depth += shift
	}
	if depth != 0 || seen[function] {
		return depth > 0
	}
	seen[function] = true
	return slices.ContainsFunc(p.sites[p.funcs[function]], func(c call) bool { return p.at(c.in, c.pos, seen) })
}

// inEarlierBranch reports whether pos is in a branch that ends before limit, and so
// may not have run.
func inEarlierBranch(function ast.Node, pos, limit token.Pos) bool {
	for n := range ast.Preorder(function) {
		switch n.(type) {
		case *ast.IfStmt, *ast.CaseClause:
			if n.Pos() <= pos && pos < n.End() && n.End() <= limit {
				return true
			}
		}
	}
	return false
}
