package repl

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/kernel/keep"
)

// origins returns the edits that tell package keep where functions and handles come from.
func (p *program) origins() (edits []edit) {
	called := map[ast.Expr]bool{}
	var closers [][]edit // For each node on the way down, what goes after its children's edits.
	ast.Inspect(p.file, func(node ast.Node) bool {
		if node == nil {
			edits, closers = append(edits, closers[len(closers)-1]...), closers[:len(closers)-1]
			return true
		}
		var after []edit
		switch node := node.(type) {
		case *ast.BasicLit:
			if text, err := strconv.Unquote(node.Value); err == nil && strings.Contains(node.Value, "\n") {
				edits = append(edits, edit{node.Pos(), node.End(), strconv.Quote(text)}) // So that indenting leaves it alone.
			}
		case *ast.CallExpr:
			called[ast.Unparen(node.Fun)] = true
			edits = append(edits, p.libraryCall(node)...)
		case *ast.FuncLit:
			if !called[node] && p.standsAlone(node) {
				edits = append(edits, edit{node.Pos(), node.Pos(), fmt.Sprintf("%s.Func(%q, ", keepAlias, p.source(node))})
				after = []edit{{node.End(), node.End(), ")"}}
			}
		case ast.Expr:
			if f := p.function(node); f != nil && f.Signature().Recv() == nil {
				if name := p.spellFunction(node, f); !called[node] && p.standsAlone(node) {
					edits = append(edits, edit{node.Pos(), node.End(), fmt.Sprintf("%s.Func(%q, %s)", keepAlias, name, p.instantiated(node))})
				}
				return false
			}
		}
		closers = append(closers, after)
		return true
	})
	return edits
}

// nameOf returns the identifier that ends f, pkg.f or f[T].
func nameOf(expression ast.Expr) *ast.Ident {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression
	case *ast.SelectorExpr:
		return expression.Sel
	case *ast.IndexExpr:
		return nameOf(expression.X)
	case *ast.IndexListExpr:
		return nameOf(expression.X)
	}
	return nil
}

// function returns the declared function or method that an expression names, or nil.
func (p *program) function(expression ast.Expr) *types.Func {
	f, _ := p.info.Uses[nameOf(expression)].(*types.Func)
	return f
}

func (p *program) typeArguments(expression ast.Expr) string {
	var arguments []string
	for argument := range p.info.Instances[nameOf(expression)].TypeArgs.Types() {
		arguments = append(arguments, p.spell(argument))
	}
	if arguments == nil {
		return ""
	}
	return "[" + strings.Join(arguments, ", ") + "]"
}

// instantiated is a function as the user named it, with all its type arguments.
func (p *program) instantiated(expression ast.Expr) string {
	return p.text[expression.Pos()-1:nameOf(expression).End()-1] + p.typeArguments(expression)
}

// spellFunction is the same, as any later program can name it.
func (p *program) spellFunction(expression ast.Expr, f *types.Func) string {
	if f.Pkg() == p.main {
		return p.instantiated(expression)
	}
	return keep.Alias(f.Pkg().Path()) + "." + f.Name() + p.typeArguments(expression)
}

// standsAlone reports whether a node will mean the same on a later line: from outside, it uses only the session's names.
func (p *program) standsAlone(node ast.Node) bool {
	alone := true
	ast.Inspect(node, func(inner ast.Node) bool {
		name, _ := inner.(*ast.Ident)
		object := p.info.Uses[name]
		switch {
		case object == nil || object.Pkg() != p.main || object.Parent() == nil || node.Pos() <= object.Pos() && object.Pos() < node.End():
		case object.Parent() == p.main.Scope():
			alone = alone && p.declared().Lookup(name.Name) == nil
		default:
			_, isPackage := object.(*types.PkgName)
			alone = alone && (isPackage || object.Parent() == p.declared())
		}
		return alone
	})
	return alone
}

// libraryCall passes a call through keep.Call, if it may make handles. x.M(a) becomes T.M(x, a) on the way.
func (p *program) libraryCall(call *ast.CallExpr) []edit {
	f := p.function(call.Fun)
	if f == nil || f.Pkg() == nil || !strings.HasPrefix(f.Pkg().Path(), keep.Module) || !makesHandles(f.Signature()) {
		return nil
	}
	if f.Signature().Recv() == nil {
		return []edit{{call.Fun.Pos(), call.Fun.End(), fmt.Sprintf("%s.Call(%q, %s)", keepAlias, p.spellFunction(call.Fun, f), p.instantiated(call.Fun))}}
	}
	selector, _ := call.Fun.(*ast.SelectorExpr)
	selection := p.info.Selections[selector]
	if selection == nil || selection.Kind() != types.MethodVal || len(call.Args) == 1 && isTuple(p.info.Types[call.Args[0]].Type) {
		return nil
	}
	receiver, address := selection.Recv(), ""
	if types.NewMethodSet(receiver).Lookup(f.Pkg(), f.Name()) == nil {
		receiver, address = types.NewPointer(receiver), "&"
	}
	method := fmt.Sprintf("(%s).%s", p.spell(receiver), f.Name())
	return []edit{{call.Pos(), call.Pos(), fmt.Sprintf("%s.Call(%q, %[2]s)(%s", keepAlias, method, address)}, {selector.X.End(), call.Lparen + 1, ", "}}
}

func isTuple(t types.Type) bool {
	_, is := t.(*types.Tuple)
	return is
}

// makesHandles leaves out graph code, whose results last only while a graph is built, and generic helpers such as Must.
func makesHandles(signature *types.Signature) bool {
	parameters := signature.Params().String() + fmt.Sprint(signature.Recv())
	if signature.TypeParams() != nil || strings.Contains(parameters, "nets.Scope,") || strings.Contains(parameters, "nets.Scope)") {
		return false
	}
	return holdsHandles(signature.Results(), map[types.Type]bool{})
}

func holdsHandles(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Signature:
		return true
	case *types.Pointer:
		parts = append(parts, t.Elem())
	case *types.Slice:
		parts = append(parts, t.Elem())
	case *types.Tuple:
		for part := range t.Variables() {
			parts = append(parts, part.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Named:
		if from := t.Obj().Pkg(); from != nil && types.IsInterface(t) {
			return true
		} else if from != nil && strings.HasPrefix(from.Path(), keep.Module) {
			parts = append(parts, t.Underlying())
		}
	}
	return slices.ContainsFunc(parts, func(part types.Type) bool { return holdsHandles(part, seen) })
}
