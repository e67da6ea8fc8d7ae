package cold

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/checked"
)

// A Kind tells how rare a path is.
type Kind uint8

// The kinds, the rarest last.
const (
	Normal Kind = iota
	Error
	Panic
)

// classify sets the kinds of one function's blocks.
func (f *Func) classify(blocks []block) {
	var rare []*block
	undecided := make([]int, len(blocks))
	for i := range blocks {
		b := &blocks[i]
		if b.kind = f.endOf(b); b.kind != Normal {
			b.next, rare = nil, append(rare, b)
		}
		undecided[i] = len(b.next)
	}
	// A loop never runs out of undecided successors, so it stays normal.
	for ; len(rare) > 0; rare = rare[1:] {
		for _, source := range rare[0].Preds {
			if undecided[source.Index]--; undecided[source.Index] == 0 {
				b := &blocks[source.Index]
				b.kind = slices.MinFunc(b.next, func(x, y *block) int { return int(x.kind) - int(y.kind) }).kind
				rare = append(rare, b)
			}
		}
	}
	var descend func(b *ssa.BasicBlock, failed bool)
	descend = func(b *ssa.BasicBlock, failed bool) {
		if failed = failed || followsFailure(b); failed {
			blocks[b.Index].kind = max(blocks[b.Index].kind, Error)
		}
		for _, child := range b.Dominees() {
			descend(child, failed)
		}
	}
	descend(blocks[0].BasicBlock, false)
}

// endOf returns the kind that a block has by how it ends.
func (f *Func) endOf(b *block) Kind {
	for _, instruction := range b.Instrs {
		switch instruction := instruction.(type) {
		case *ssa.Panic:
			return Panic
		case *ssa.Call:
			callee := instruction.Call.Method
			if static := instruction.Call.StaticCallee(); static != nil {
				callee, _ = static.Object().(*types.Func)
			}
			if f.diverges(callee) {
				return Panic
			}
		case *ssa.Return:
			if b.returns = true; instruction.Pos().IsValid() && f.returnsError(f.Tree.At(instruction.Pos())) {
				return Error
			}
		}
	}
	return Normal
}

// followsFailure reports whether the only way into b is finding an error not nil.
func followsFailure(b *ssa.BasicBlock) bool {
	if len(b.Preds) != 1 {
		return false
	}
	from := b.Preds[0]
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || !isError(test.X.Type()) {
		return false
	}
	other, ok := test.Y.(*ssa.Const)
	return ok && other.IsNil() && (test.Op == token.NEQ) == (from.Succs[0] == b)
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// returnsError reports whether a return statement plainly gives an error. One
// that passes on a variable or a call's result may just as well give nil.
func (f *Func) returnsError(c inspector.Cursor) bool {
	ret, ok := c.Node().(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	var signature *types.Signature
	for host := range c.Enclosing((*ast.FuncLit)(nil)) {
		signature = f.Info.TypeOf(host.Node().(ast.Expr)).(*types.Signature)
		break
	}
	if signature == nil {
		signature = f.Info.Defs[f.Decl.Name].Type().(*types.Signature)
	}
	results := signature.Results()
	if results.Len() != len(ret.Results) || !isError(results.At(results.Len()-1).Type()) {
		return false
	}
	last := ast.Unparen(ret.Results[len(ret.Results)-1])
	if tv := f.Info.Types[last]; tv.IsNil() || !types.IsInterface(tv.Type) {
		return !tv.IsNil()
	}
	switch last := last.(type) {
	case *ast.Ident:
		return checked.IsGlobal(f.Info.Uses[last])
	case *ast.SelectorExpr:
		return checked.IsGlobal(f.Info.Uses[last.Sel])
	case *ast.CallExpr:
		callee, ok := typeutil.Callee(f.Info, last).(*types.Func)
		return ok && makesError(callee)
	}
	return false
}

// makesError goes by the name: errors.New, Errorf, syntaxError, fail. Err and
// Error methods without operands only report what happened before.
func makesError(fn *types.Func) bool {
	if fn.Signature().Params().Len() == 0 {
		return false
	}
	name := strings.ToLower(fn.Name())
	return fn.Pkg().Name() == "errors" && name != "join" && name != "unwrap" ||
		strings.Contains(name, "error") || strings.HasPrefix(name, "fail") ||
		strings.HasPrefix(name, "err") || strings.HasSuffix(fn.Name(), "Err")
}

// diverges reports whether a function is sure never to return, in every build.
func (p *Package) diverges(fn *types.Func) bool {
	if fn == nil || fn.Pkg() == nil {
		return false
	}
	switch name := fn.Name(); fn.Pkg().Path() {
	case "os":
		return name == "Exit"
	case "runtime":
		return name == "Goexit"
	case "log":
		return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic")
	case "testing":
		return strings.HasPrefix(name, "Fatal") || name == "FailNow"
	}
	if fn.Pkg() != p.Pkg {
		return false
	}
	known, ok := p.diverging[fn]
	if !ok {
		p.diverging[fn] = false // for recursion
		known = p.endsInPanic(p.Body(fn))
		p.diverging[fn] = known
	}
	return known
}

func (p *Package) endsInPanic(decl *ast.FuncDecl) bool {
	if decl == nil || len(decl.Body.List) == 0 {
		return false
	}
	last, ok := decl.Body.List[len(decl.Body.List)-1].(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := ast.Unparen(last.X).(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.Callee(p.Info, call)
	if fn, _ := callee.(*types.Func); callee != types.Universe.Lookup("panic") && !p.diverges(fn) {
		return false
	}
	for n := range ast.Preorder(decl.Body) {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.DeferStmt: // a deferred call may recover
			return false
		}
	}
	return true
}
