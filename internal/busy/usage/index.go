package usage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/checked"
)

// New indexes a package, with or without its tests, in one walk.
func New(source checked.Source, tests bool) *Index {
	x := &Index{
		source: source, writes: map[token.Pos][]site{}, parents: map[token.Pos]token.Pos{},
		channels: map[token.Pos]*Channel{}, initialised: map[token.Pos]bool{},
		callers: map[token.Pos][]token.Pos{}, cleared: map[token.Pos]bool{},
		launches: map[token.Pos][]site{}, arguments: map[token.Pos][]constant.Value{}, called: map[*ast.Ident]bool{},
		lent: map[ast.Expr]bool{},
	}
	for _, file := range source.Files {
		if tests || !source.InTest(file.Pos()) {
			ast.Walk(&indexer{Index: x, info: source.Info, in: &function{}}, file)
		}
	}
	return x
}

// An indexer walks one function.
type indexer struct {
	*Index
	info     *types.Info
	in       *function
	deferred bool
	started  *ast.CallExpr // the call of the latest go statement
}

func (w *indexer) enter(id token.Pos) *indexer {
	return &indexer{Index: w.Index, info: w.info, in: &function{id: id, test: w.in.test}}
}

// Visit implements ast.Visitor.
func (w *indexer) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Name.IsExported() {
			for _, field := range n.Type.Params.List {
				for _, name := range field.Names {
					w.mark(name, func(c *Channel) { c.Foreign = true })
				}
			}
		}
		inner := w.enter(n.Name.Pos())
		if fn, ok := w.info.Defs[n.Name].(*types.Func); ok {
			inner.in.declared = fn
		}
		if strings.HasPrefix(n.Name.Name, "Test") && w.source.InTest(n.Pos()) {
			inner.in.test = n
		}
		return inner
	case *ast.FuncLit:
		if w.deferred {
			return w // it runs as part of the function that defers it
		}
		return w.enter(n.Pos())
	case *ast.DeferStmt:
		inner := *w
		inner.deferred = true
		return &inner
	case *ast.GoStmt:
		w.started = n.Call
		w.launch(n.Call.Fun)
	case *ast.CallExpr:
		w.call(n)
	case *ast.AssignStmt:
		if receive, ok := n.Rhs[0].(*ast.UnaryExpr); ok && len(n.Lhs) == 2 {
			w.drain(receive.X, n.End())
		}
		for i, target := range n.Lhs {
			var value ast.Expr
			if len(n.Rhs) == len(n.Lhs) {
				value = n.Rhs[i]
			}
			name, _ := target.(*ast.Ident)
			if w.info.Defs[name] != nil {
				w.initialise(name, value)
			} else {
				v := w.variable(target)
				if literal, _ := value.(*ast.Ident); v != nil && (literal == nil || literal.Name != "true") {
					w.cleared[v.Pos()] = true
				}
				w.write(target)
				w.flow(v, value)
			}
		}
	case *ast.ValueSpec:
		if len(n.Values) == len(n.Names) {
			for i, name := range n.Names {
				w.initialise(name, n.Values[i])
			}
		}
	case *ast.CompositeLit:
		w.literal(n)
	case *ast.RangeStmt:
		w.drain(n.X, n.End())
	case *ast.IncDecStmt:
		w.write(n.X)
	case *ast.UnaryExpr:
		switch n.Op {
		case token.AND:
			w.write(n.X)
		case token.ARROW:
			w.in.waits = append(w.in.waits, n.Pos())
		}
	case *ast.SendStmt:
		w.mark(n.Chan, func(c *Channel) { c.Sent = true })
		w.signal(n.Chan)
		w.flow(nil, n.Value)
	case *ast.ReturnStmt:
		for i, value := range n.Results {
			result := w.result(w.in.declared, i)
			if w.flow(result, value); result != nil && w.in.declared.Exported() {
				w.flow(nil, value)
			}
		}
	case *ast.Ident:
		// A function that is used as a value has callers out of sight.
		if fn, ok := w.info.Uses[n].(*types.Func); ok && fn.Pkg() == w.source.Pkg && !w.called[n] {
			w.pass(fn, nil)
		}
	}
	return w
}

// result returns a result of one of the package's functions, if it is a channel.
func (w *indexer) result(fn *types.Func, i int) *types.Var {
	if fn == nil || fn.Pkg() != w.source.Pkg {
		return nil
	}
	if results := fn.Origin().Signature().Results(); i < results.Len() && isChannel(results.At(i).Type()) {
		return results.At(i)
	}
	return nil
}

// pass records the arguments of a call, which may be unknown.
func (w *indexer) pass(fn *types.Func, args []ast.Expr) {
	params := fn.Origin().Signature().Params()
	for i := range params.Len() {
		if _, basic := params.At(i).Type().Underlying().(*types.Basic); basic && !fn.Exported() {
			var value constant.Value
			if i < len(args) {
				value = w.info.Types[args[i]].Value
			}
			w.arguments[params.At(i).Pos()] = append(w.arguments[params.At(i).Pos()], value)
		}
	}
}

func (w *indexer) site(pos token.Pos) site { return site{pos, w.in, w.deferred} }

// variable returns the variable or field that e denotes, or nil.
func (w *indexer) variable(e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	if name, ok := e.(*ast.Ident); ok {
		v, _ := w.info.ObjectOf(name).(*types.Var)
		return v
	}
	return nil
}

func (w *indexer) signal(e ast.Expr) {
	if v := w.variable(e); v != nil {
		w.in.signals = append(w.in.signals, signal{w.site(e.Pos()), v.Pos()})
	}
}

func (w *indexer) drain(e ast.Expr, pos token.Pos) {
	if v := w.variable(e); v != nil && isChannel(v.Type()) {
		w.in.drains = append(w.in.drains, signal{w.site(pos), v.Pos()})
	}
}

func (w *indexer) write(target ast.Expr) {
	if index, ok := target.(*ast.IndexExpr); ok {
		if _, isMap := w.info.TypeOf(index.X).Underlying().(*types.Map); isMap {
			target = index.X
		}
	}
	if v := w.variable(target); v != nil {
		w.writes[v.Pos()] = append(w.writes[v.Pos()], w.site(target.Pos()))
		if !isChannel(v.Type()) && !w.lent[target] {
			w.signal(target)
		}
	}
}

func (w *indexer) initialise(name *ast.Ident, value ast.Expr) { w.start(w.variable(name), value) }

func (w *indexer) start(v *types.Var, value ast.Expr) {
	if v != nil && isChannel(v.Type()) {
		w.initialised[v.Pos()] = true
	}
	w.flow(v, value)
}

func (w *indexer) literal(n *ast.CompositeLit) {
	var fields *types.Struct
	if t := w.info.TypeOf(n); t != nil {
		fields, _ = t.Underlying().(*types.Struct)
	}
	for i, element := range n.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			w.start(w.variable(pair.Key), pair.Value)
		} else if fields != nil {
			w.start(fields.Field(i), element)
		} else if _, constant := element.(*ast.BasicLit); !constant {
			w.flow(nil, element)
		}
	}
}

// channel returns the record of a variable's class.
func (w *indexer) channel(variable token.Pos) *Channel {
	class := w.class(variable)
	if w.channels[class] == nil {
		w.channels[class] = new(Channel)
	}
	return w.channels[class]
}

func (w *indexer) mark(e ast.Expr, update func(*Channel)) {
	if v := w.variable(e); v != nil && isChannel(v.Type()) {
		update(w.channel(v.Pos()))
	}
}

// flow records that value, which may be unknown, is stored in to, which may be
// out of sight.
func (w *indexer) flow(to *types.Var, value ast.Expr) {
	if to == nil || !isChannel(to.Type()) {
		w.mark(value, func(c *Channel) { c.Foreign = true })
		return
	}
	c := w.channel(to.Pos())
	c.Foreign = c.Foreign || to.Exported() || to.Pkg() != w.source.Pkg
	if from := w.variable(value); from != nil {
		c.Foreign = c.Foreign || from.Exported()
		w.unite(to.Pos(), from.Pos())
		return
	}
	if call, ok := ast.Unparen(value).(*ast.CallExpr); ok {
		switch callee := typeutil.Callee(w.info, call).(type) {
		case *types.Builtin:
			c.Made = true
			w.unite(to.Pos(), call.Lparen)
			return
		case *types.Func:
			c.Done = c.Done || effect.ByConvention(callee) == effect.Done
			if result := w.result(callee, 0); result != nil && !c.Done && !types.IsInterface(receiverOf(callee)) {
				w.unite(to.Pos(), result.Pos())
				return
			}
		}
	}
	c.Foreign = c.Foreign || !w.info.Types[value].IsNil()
}

// receiverOf returns the type of a method's receiver, or an invalid type.
func receiverOf(fn *types.Func) types.Type {
	if receiver := fn.Signature().Recv(); receiver != nil {
		return receiver.Type()
	}
	return types.Typ[types.Invalid]
}

func (w *indexer) unite(a, b token.Pos) {
	kept, merged := w.channel(a), w.channel(b)
	if kept != merged {
		w.parents[w.class(b)] = w.class(a)
		*kept = Channel{
			kept.Made || merged.Made, kept.Sent || merged.Sent, kept.Done || merged.Done,
			kept.Foreign || merged.Foreign, append(kept.closes, merged.closes...),
		}
	}
}

func (w *indexer) launch(fun ast.Expr) {
	if literal, ok := ast.Unparen(fun).(*ast.FuncLit); ok {
		w.launches[literal.Pos()] = []site{w.site(literal.End())}
	} else if fn := typeutil.Callee(w.info, &ast.CallExpr{Fun: fun}); fn != nil {
		w.launches[fn.Pos()] = append(w.launches[fn.Pos()], w.site(fun.Pos()))
	}
}

func (w *indexer) call(call *ast.CallExpr) {
	var params *types.Tuple
	switch callee := typeutil.Callee(w.info, call).(type) {
	case *types.Builtin:
		switch callee.Name() {
		case "close":
			w.mark(call.Args[0], func(c *Channel) { c.closes = append(c.closes, w.site(call.Args[0].Pos())) })
			w.signal(call.Args[0])
		case "delete", "clear":
			w.write(call.Args[0])
		}
		if callee.Name() != "append" {
			return
		}
	case *types.Func:
		w.static(call, callee)
		if callee.Pkg() == w.source.Pkg {
			params = callee.Origin().Signature().Params()
			w.pass(callee, call.Args)
			name, _ := call.Fun.(*ast.Ident)
			if method, ok := call.Fun.(*ast.SelectorExpr); ok {
				name = method.Sel
			}
			w.called[name] = true
		}
	case *types.Var:
		if effect.IsCancel(callee.Type()) || NamedForQuitting(callee.Name()) {
			w.cancels = append(w.cancels, w.site(call.Pos()))
			w.in.signals = append(w.in.signals, signal{w.site(call.Pos()), Context})
		}
	default:
		if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
			params = w.info.TypeOf(literal).(*types.Signature).Params()
		}
	}
	for i, arg := range call.Args {
		var param *types.Var
		if i < params.Len() {
			param = params.At(i)
		}
		w.flow(param, arg)
		w.lend(param, arg)
	}
}

// lend puts a pointer parameter in one class with the variable that it is given.
func (w *indexer) lend(param *types.Var, arg ast.Expr) {
	if address, ok := arg.(*ast.UnaryExpr); ok && address.Op == token.AND {
		arg = address.X
	}
	if v := w.variable(arg); param != nil && v != nil {
		if _, pointer := param.Type().Underlying().(*types.Pointer); pointer {
			w.unite(param.Pos(), v.Pos())
			w.lent[arg] = true
		}
	}
}

func (w *indexer) static(call *ast.CallExpr, callee *types.Func) {
	if callee.Pkg() == w.source.Pkg && call != w.started {
		if w.in.calls == nil {
			w.in.calls = map[token.Pos]token.Pos{}
		}
		w.in.calls[callee.Pos()] = call.Pos()
	}
	if callee.Pkg() == w.source.Pkg && !callee.Exported() {
		caller := w.in.id
		if call == w.started {
			caller = token.NoPos
		}
		w.callers[callee.Pos()] = append(w.callers[callee.Pos()], caller)
	}
	if name := callee.Name(); (name == "AfterFunc" || name == "Go") && len(call.Args) > 0 {
		w.launch(call.Args[len(call.Args)-1])
	}
	switch effect.Of(callee) {
	case effect.Sleep, effect.Yield:
		w.in.waits = append(w.in.waits, call.Pos())
	case effect.Store, effect.Swap, effect.CompareAndSwap, effect.Add:
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			w.signal(method.X)
		}
	}
}
