package usage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/busy/effect"
	"example.com/govet-escape/internal/checked"
)

// traffic is where a package's channels flow, and how its functions signal and wait.
type traffic struct {
	source      checked.Source
	parents     map[token.Pos]token.Pos   // union-find over variables
	sources     map[token.Pos][]token.Pos // by variable, those that flow into it
	channels    map[token.Pos]*Channel    // by class
	functions   map[token.Pos]*function
	initialised map[token.Pos]bool        // by a declaration or a composite literal
	callers     map[token.Pos][]token.Pos // by function; NoPos for a go statement
	cancels     []site
	unlistens   []site             // calls that close a listener
	afterCancel map[token.Pos]bool // literals given to context.AfterFunc
}

// A function is a declaration or a literal, without the literals in it.
type function struct {
	id       token.Pos
	body     *ast.BlockStmt
	declared *types.Func // nil for a literal
	test     ast.Node    // the Test function around it, if any
	signals  []signal
	sends    []*ast.SendStmt
	drains   []signal                // where it learns that a channel is closed
	waits    []token.Pos             // where it blocks
	lastCall token.Pos               // of a function of the package, other than by go
	calls    map[token.Pos]token.Pos // by callee, its last call that is not a go statement
}

// A signal is a write, send, close or cancellation.
type signal struct {
	site
	variable token.Pos // or Context
}

func trace(source checked.Source, files []*ast.File) *traffic {
	outside := new(function)
	t := &traffic{
		source: source, parents: map[token.Pos]token.Pos{}, channels: map[token.Pos]*Channel{},
		functions: map[token.Pos]*function{token.NoPos: outside}, initialised: map[token.Pos]bool{}, callers: map[token.Pos][]token.Pos{},
		sources: map[token.Pos][]token.Pos{}, afterCancel: map[token.Pos]bool{},
	}
	for _, file := range files {
		ast.Walk(&indexer{traffic: t, info: source.Info, in: outside}, file)
	}
	return t
}

func (t *traffic) class(variable token.Pos) token.Pos {
	parent, ok := t.parents[variable]
	if !ok {
		return variable
	}
	t.parents[variable] = t.class(parent)
	return t.parents[variable]
}

// An indexer walks one function.
type indexer struct {
	*traffic
	info     *types.Info
	in       *function
	deferred bool
	started  *ast.CallExpr // the call of the latest go statement
	lent     []ast.Expr    // variables whose addresses go to functions of the package
}

func (w *indexer) enter(id token.Pos, body *ast.BlockStmt) *indexer {
	w.functions[id] = &function{id: id, body: body, test: w.in.test}
	return &indexer{traffic: w.traffic, info: w.info, in: w.functions[id]}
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
		inner := w.enter(n.Name.Pos(), n.Body)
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
		return w.enter(n.Pos(), n.Body)
	case *ast.DeferStmt:
		inner := *w
		inner.deferred = true
		return &inner
	case *ast.GoStmt:
		w.started = n.Call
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
			if n.Tok == token.DEFINE && w.info.Defs[name] != nil {
				w.initialise(name, value)
			} else {
				w.write(target)
				w.flow(w.variable(target), value)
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
		w.in.sends = append(w.in.sends, n)
		w.flow(nil, n.Value)
	case *ast.ReturnStmt:
		for i, value := range n.Results {
			result := w.result(w.in.declared, i)
			if w.flow(result, value); result != nil && w.in.declared.Exported() {
				w.flow(nil, value)
			}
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

func (w *indexer) site(pos token.Pos) site { return site{pos, w.in.id, w.deferred} }

func (w *indexer) variable(e ast.Expr) *types.Var { return variableOf(w.info, e) }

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
	if index, ok := target.(*ast.IndexExpr); ok && is[*types.Map](w.info.TypeOf(index.X)) {
		target = index.X
	}
	if v := w.variable(target); v != nil && !isChannel(v.Type()) && !slices.Contains(w.lent, target) {
		w.signal(target)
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

// unite records that b flows into a.
func (w *indexer) unite(a, b token.Pos) {
	w.sources[a] = append(w.sources[a], b)
	kept, merged := w.channel(a), w.channel(b)
	if kept != merged {
		w.parents[w.class(b)] = w.class(a)
		*kept = Channel{
			kept.Made || merged.Made, kept.Sent || merged.Sent, kept.Done || merged.Done,
			kept.Foreign || merged.Foreign, append(kept.closes, merged.closes...),
		}
	}
}

func (w *indexer) call(call *ast.CallExpr) {
	var params *types.Tuple
	switch callee := typeutil.Callee(w.info, call).(type) {
	case *types.Builtin:
		switch callee.Name() {
		case "close":
			w.mark(call.Args[0], func(c *Channel) {
				c.closes = append(c.closes, signal{w.site(call.Args[0].Pos()), w.variable(call.Args[0]).Pos()})
			})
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
		if param != nil && is[*types.Pointer](param.Type()) {
			w.lend(param, arg)
		} else if param == nil || !is[*types.Basic](param.Type()) {
			w.flow(param, arg)
		}
	}
}

// lend puts a pointer parameter in one class with the variable that it is given.
func (w *indexer) lend(param *types.Var, arg ast.Expr) {
	if address, ok := arg.(*ast.UnaryExpr); ok && address.Op == token.AND {
		arg = address.X
		w.lent = append(w.lent, arg)
	}
	if v := w.variable(arg); v != nil {
		w.unite(param.Pos(), v.Pos())
	}
}

func (w *indexer) static(call *ast.CallExpr, callee *types.Func) {
	if callee.Pkg() == w.source.Pkg && call != w.started {
		if w.in.calls == nil {
			w.in.calls = map[token.Pos]token.Pos{}
		}
		w.in.calls[callee.Pos()], w.in.lastCall = call.Pos(), call.Pos()
	}
	if callee.Pkg() == w.source.Pkg && !callee.Exported() {
		caller := w.in.id
		if call == w.started {
			caller = token.NoPos
		}
		w.callers[callee.Pos()] = append(w.callers[callee.Pos()], caller)
	}
	switch callee.Name() {
	case "AfterFunc":
		if len(call.Args) == 2 && effect.IsContext(w.info.TypeOf(call.Args[0])) {
			w.afterCancel[call.Args[1].Pos()] = true
		}
	case "Close":
		if accept, _, _ := types.LookupFieldOrMethod(receiverOf(callee), true, nil, "Accept"); accept != nil {
			w.unlistens = append(w.unlistens, w.site(call.Pos()))
		}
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
