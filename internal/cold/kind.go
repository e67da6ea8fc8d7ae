package cold

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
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

// isError reports whether t is error, or a pointer or an interface that is one.
func isError(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Interface, *types.Pointer:
		return types.Implements(t, types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
	}
	return false
}

// givesUp reports whether a return statement ends in an ok that is false.
func (f *Func) givesUp(ret *ast.ReturnStmt) bool {
	if len(ret.Results) < 2 {
		return false
	}
	value := f.Info.Types[ret.Results[len(ret.Results)-1]].Value
	return value != nil && value.Kind() == constant.Bool && !constant.BoolVal(value)
}

// returnsError reports whether a return statement plainly gives an error, or
// comes right after reporting one. One that passes on a variable or a call's
// result may just as well give nil.
func (f *Func) returnsError(c inspector.Cursor) bool {
	ret, ok := c.Node().(*ast.ReturnStmt)
	if !ok {
		return false
	}
	var previous ast.Node
	if sibling, ok := c.PrevSibling(); ok {
		previous = sibling.Node()
	}
	results := f.signatureAround(c).Results()
	fallible := results.Len() > 0 && isError(results.At(results.Len()-1).Type())
	report, ok := previous.(*ast.ExprStmt)
	reported := ok && f.makesError(report.X)
	if len(ret.Results) == 0 {
		return reported || fallible && f.isErrorValue(f.assigned(previous, results.At(results.Len()-1)))
	}
	last := ast.Unparen(ret.Results[len(ret.Results)-1])
	if !fallible || results.Len() != len(ret.Results) {
		return reported || f.makesError(last)
	}
	if f.Info.Types[last].IsNil() {
		return false
	}
	if name, ok := last.(*ast.Ident); ok {
		if value := f.assigned(previous, f.Info.Uses[name]); value != nil {
			return f.isErrorValue(value)
		}
	}
	return reported || f.isErrorValue(last)
}

// assigned returns the value that a statement gives to v alone, or nil.
//
//	err = errors.New(text); return
func (f *Func) assigned(statement ast.Node, v types.Object) ast.Expr {
	if assign, ok := statement.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
		if name, ok := assign.Lhs[0].(*ast.Ident); ok && f.Info.ObjectOf(name) == v {
			return assign.Rhs[0]
		}
	}
	return nil
}

// isErrorValue reports whether an operand of type error, if there is one, is
// plainly not nil.
func (f *Func) isErrorValue(e ast.Expr) bool {
	if f.makesError(e) {
		return true
	}
	switch e := e.(type) {
	case *ast.Ident:
		return checked.IsGlobal(f.Info.Uses[e])
	case *ast.SelectorExpr:
		return checked.IsGlobal(f.Info.Uses[e.Sel])
	case *ast.CallExpr:
		return f.Info.Types[e.Fun].IsType()
	case *ast.UnaryExpr:
		return e.Op == token.AND
	}
	_, literal := e.(*ast.CompositeLit)
	return literal
}

func (f *Func) signatureAround(c inspector.Cursor) *types.Signature {
	for host := range c.Enclosing((*ast.FuncLit)(nil)) {
		return f.Info.TypeOf(host.Node().(ast.Expr)).(*types.Signature)
	}
	return f.Info.Defs[f.Decl.Name].Type().(*types.Signature)
}

// makesError reports whether e is a call that makes or records an error, going
// by its name: errors.New, Errorf, p.syntaxError, fail. One that only returns a
// value, such as Err, Error or isError, tells what happened before.
func (f *Func) makesError(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	fn, ok := typeutil.Callee(f.Info, call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return false
	}
	if results := fn.Signature().Results(); results.Len() > 0 {
		_, isBasic := results.At(0).Type().Underlying().(*types.Basic)
		if len(call.Args) == 0 || results.Len() == 1 && isBasic {
			return false
		}
	}
	// Given an error, it may return nil for nil, as many a wrapper does.
	if len(call.Args) > 0 && isError(f.Info.TypeOf(call.Args[0])) {
		return false
	}
	return fn.Pkg().Name() == "errors" && fn.Name() == "New" || errorMaker.MatchString(fn.Name()) && !errorHandler.MatchString(fn.Name())
}

var (
	errorMaker   = regexp.MustCompile(`^(?i:fail(ed|ure)?|err(or)?)f?($|[^a-z])|(?i:errorf?|errf)$|Err$`)
	errorHandler = regexp.MustCompile(`^(?i:clear|reset|check|ignore)[^a-z]`)
)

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
