package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"example.com/govet-escape/internal/checked"
)

// A behaviour is what a function of the standard library does.
type behaviour uint8

const (
	unknown  behaviour = iota
	computes           // a result from its operands, without a panic
	appends            // and puts that after its first operand
	builds             // writes to its receiver's own buffer
	formats            // its operands by their methods, and keeps none of them
	prints             // and then passes the text to a writer that may be anything
)

func behaviourOf(fn *types.Func) behaviour {
	name, signature := fn.Name(), fn.Signature()
	isMethod := signature.Recv() != nil
	switch path := fn.Pkg().Path(); {
	case path == "fmt" && (strings.HasPrefix(name, "Sprint") || strings.HasPrefix(name, "Print") || name == "Errorf"),
		path == "encoding/json" && !isMethod && strings.HasPrefix(name, "Marshal"):
		return formats
	case path == "fmt" && strings.Contains(strings.ToLower(name), "print"),
		path == "log" && strings.HasPrefix(name, "Print"),
		fn.FullName() == "(*encoding/json.Encoder).Encode":
		return prints
	case strings.HasPrefix(fn.FullName(), "(*strings.Builder).") && name != "Grow":
		return builds
	case isMethod, slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool { return is[*types.Signature](v.Type()) }):
		return unknown
	case path == "strconv" && strings.HasPrefix(name, "Append"):
		return appends
	case path == "strconv", path == "math", path == "strings" && name != "Repeat" && name != "NewReplacer",
		fn.FullName() == "errors.New", fn.FullName() == "encoding/hex.EncodeToString", fn.FullName() == "bytes.Equal":
		return computes
	}
	return unknown
}

func (f *fixer) isAppend(call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(f.Info, call)
	return f.builtinOf(call) == "append" || callee != nil && behaviourOf(callee) == appends
}

func (s *scan) call(call *ast.CallExpr) {
	if s.Info.Types[call.Fun].IsType() {
		t := s.Info.TypeOf(call)
		s.panics = s.panics || is[*types.Slice](s.Info.TypeOf(call.Args[0])) && is[*types.Array](pointee(t))
		return
	}
	callee := typeutil.StaticCallee(s.Info, call)
	if callee == nil {
		s.builtin(call)
		return
	}
	if callee.Pkg() == s.Pkg {
		s.include(s.effectsOf(callee))
		// A callee that formats them cannot know their types.
		if signature := callee.Signature(); signature.Variadic() && isAnySlice(signature.Params().At(signature.Params().Len()-1).Type()) {
			s.format(call, signature.Params().Len()-1)
		}
		s.panics = s.panics || s.isMethodExpr(call)
		return
	}
	switch behaviourOf(callee) {
	case appends:
		s.fill(call.Args[0])
		fallthrough
	case computes:
		// A base or a bit size may be out of range.
		if name := callee.Name(); callee.Pkg().Path() == "strconv" && (strings.HasPrefix(name, "Format") || strings.HasPrefix(name, "Append")) && len(call.Args) > 1 {
			s.panics = s.panics || s.Info.Types[call.Args[len(call.Args)-1]].Value == nil
		}
	case builds:
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok && s.isOwnBuilder(selector.X) {
			return
		}
		builder := pointee(callee.Signature().Recv().Type())
		s.add(write{pointer, builder, builder})
	case formats:
		s.format(call, s.firstOperand(callee))
	case prints:
		if !strings.HasPrefix(callee.Name(), "F") || !s.isOwnBuilder(addressed(call.Args[0])) {
			// The writer runs last, when the operands have been read.
			s.opaque = call.End() < s.limit
		}
		s.format(call, s.firstOperand(callee))
	default:
		s.opaque = true
	}
}

func isAnySlice(t types.Type) bool {
	slice, ok := t.(*types.Slice)
	return ok && types.IsInterface(slice.Elem())
}

func (s *scan) isMethodExpr(call *ast.CallExpr) bool {
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return ok && s.Info.Selections[selector] != nil && s.Info.Selections[selector].Kind() == types.MethodExpr
}

func (s *scan) firstOperand(callee *types.Func) int {
	if signature := callee.Signature(); signature.Variadic() {
		return signature.Params().Len() - 1
	}
	return 0
}

// isOwnBuilder reports whether e is a local strings.Builder that starts empty
// and is never overwritten.
func (s *scan) isOwnBuilder(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	v, ok := s.Info.Uses[name].(*types.Var)
	if !ok || v.Type().String() != "strings.Builder" || !checked.Holds(s.body.tree.Decl.Body, v.Pos()) {
		return false
	}
	spec, ok := s.body.tree.At(v.Pos()).Parent().Node().(*ast.ValueSpec)
	return ok && len(spec.Values) == 0 && !slices.ContainsFunc(s.body.places[v], func(c inspector.Cursor) bool { return !s.access(c).addressed })
}

func (s *scan) include(e effects) {
	s.opaque, s.panics = s.opaque || e.opaque, s.panics || e.panics
	for _, w := range e.writes {
		if w.through != local {
			s.add(w)
		}
	}
}

func (s *scan) builtin(call *ast.CallExpr) {
	switch s.builtinOf(call) {
	case "len", "cap", "min", "max", "new", "real", "imag", "complex":
	case "append", "copy", "clear", "delete":
		s.fill(call.Args[0])
	case "make":
		for _, size := range call.Args[1:] {
			inner, _ := size.(*ast.CallExpr)
			if s.Info.Types[size].Value == nil && (inner == nil || s.builtinOf(inner) != "len") {
				s.panics = true
			}
		}
		s.panics = s.panics || len(call.Args) == 3 && types.ExprString(call.Args[1]) != "0"
	case "panic":
		s.panics = true
	default:
		s.opaque = true
	}
}

// format adds the effects of the methods that may be called on a call's operands.
func (s *scan) format(call *ast.CallExpr, first int) {
	if call.Ellipsis.IsValid() {
		// Our callers answer for the operands that we pass on unchanged.
		name, _ := call.Args[first].(*ast.Ident)
		v, _ := s.Info.Uses[name].(*types.Var)
		signature := s.Info.Defs[s.body.tree.Decl.Name].(*types.Func).Signature()
		s.opaque = s.opaque || !signature.Variadic() || v != signature.Params().At(signature.Params().Len()-1) || len(s.body.places[v]) > 1
		return
	}
	seen := map[types.Type]bool{}
	for _, operand := range call.Args[min(first, len(call.Args)):] {
		s.formatValue(s.Info.TypeOf(operand), seen)
	}
}

func (s *scan) formatValue(t types.Type, seen map[types.Type]bool) {
	if seen[t] || s.opaque {
		return
	}
	seen[t] = true
	if name := t.String(); name == "time.Time" || name == "time.Duration" {
		return
	}
	for _, m := range formattingMethods(types.NewPointer(t)) {
		s.include(s.effectsOf(m))
	}
	switch t := t.Underlying().(type) {
	case *types.Basic, *types.Signature, *types.Chan:
	case *types.Struct:
		for field := range t.Fields() {
			s.formatValue(field.Type(), seen)
		}
	case *types.Map:
		s.formatValue(t.Key(), seen)
		s.formatValue(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		s.formatValue(t.Elem(), seen)
	default:
		s.opaque = true
	}
}

// formattingMethods returns those of t's methods that fmt or json may call.
func formattingMethods(t types.Type) (methods []*types.Func) {
	for _, name := range []string{"String", "GoString", "Error", "Format", "MarshalJSON", "MarshalJSONTo", "MarshalText", "AppendText", "IsZero"} {
		if m, _ := method(t, name); m != nil {
			methods = append(methods, m)
		}
	}
	return methods
}

// addressed returns the x of &x, or nil.
func addressed(e ast.Expr) ast.Expr {
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return address.X
	}
	return nil
}
