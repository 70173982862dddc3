package repl

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/kernel/keep"
)

// A program is one line, with the declarations and the restoring of variables that it needs.
type program struct {
	fragment
	info *types.Info
	main *types.Package
	// line is the function literal that holds the user's statements.
	line *ast.FuncLit
	// problems are the type errors.
	problems []types.Error
}

func pointers(names []string) string {
	var entries strings.Builder
	for _, name := range names {
		fmt.Fprintf(&entries, "%q: &%[1]s, ", name)
	}
	return keepAlias + ".Variables{" + entries.String() + "}"
}

// composeLine writes the program for a line, with what that needs and the names that are given.
func (s *Session) composeLine(statements string, names ...string) (*program, error) {
	line, err := parseStatements(statements)
	if err != nil {
		return nil, err
	}
	if len(line.file.Decls) != 1 {
		return nil, errors.New("its braces do not match")
	}
	return s.compose(s.names.reach(append(line.mentions(), names...)...), statements)
}

// compose writes the program for some statements.
func (s *Session) compose(needed scope, statements string) (*program, error) {
	var body strings.Builder
	fmt.Fprintf(&body, "func main() {\n%s.Begin(%q)\n", keepAlias, s.dir)
	for _, group := range needed.groups() {
		fmt.Fprintf(&body, "%s\n%s.Restore(%q, %s)\n", strings.Join(group.Needs, "\n"), keepAlias, group.File, pointers(group.Names))
	}
	fmt.Fprintf(&body, "func() {\n%s\n}()\n%s.Save()\n}\n", statements, keepAlias)
	return s.check(needed.declarations() + body.String())
}

// check gives a program its imports, and works out its types.
func (s *Session) check(text string) (*program, error) {
	bare, err := parseDeclarations(text)
	if err != nil {
		return nil, err
	}
	imports, err := s.packages.Imports("package main\n" + aliasImports(bare.mentions()) + text)
	if err != nil {
		return nil, err
	}
	if own := bare.file.Imports; len(own) > 0 { // The session's imports are among the others now, unless they are unused.
		text = bare.text[own[len(own)-1].End()-1:]
	}
	p := &program{fragment: fragment{text: "package main\n" + imports + text}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	positions := token.NewFileSet()
	if p.file, err = parser.ParseFile(positions, "", p.text, 0); err != nil {
		return nil, err
	}
	config := types.Config{Importer: s.importer, Error: func(err error) { p.problems = append(p.problems, err.(types.Error)) }} //nolint:errorlint // It is never wrapped.
	p.main, _ = config.Check("main", positions, []*ast.File{p.file}, p.info)
	body := p.file.Decls[len(p.file.Decls)-1].(*ast.FuncDecl).Body.List
	p.line = body[len(body)-2].(*ast.ExprStmt).X.(*ast.CallExpr).Fun.(*ast.FuncLit)
	return p, nil
}

// err joins the type errors, leaving out those that finishing the line will mend.
func (p *program) err() error {
	var errs []error
	for _, problem := range p.problems {
		bare := slices.ContainsFunc(p.line.Body.List, func(statement ast.Stmt) bool {
			_, isExpression := statement.(*ast.ExprStmt)
			return isExpression && statement.Pos() <= problem.Pos && problem.Pos < statement.End()
		})
		unused := strings.HasSuffix(problem.Msg, "is not used") && bare || strings.HasSuffix(problem.Msg, "and not used")
		if name, ok := strings.CutPrefix(problem.Msg, "declared and not used: "); ok {
			unused = p.declared().Lookup(name) != nil
		}
		if !unused {
			errs = append(errs, errors.New(readable(problem.Msg)))
		}
	}
	return errors.Join(errs...)
}

// declared is the scope of the line's own variables.
func (p *program) declared() *types.Scope { return p.info.Scopes[p.line.Type] }

func (p *program) spell(t types.Type) string {
	return types.TypeString(t, func(from *types.Package) string {
		if from == p.main {
			return ""
		}
		return keep.Alias(from.Path())
	})
}

// An edit puts text in place of a range of the program, which may be empty.
type edit struct {
	from, to token.Pos
	text     string
}

// cell returns the program as the kernel runs it: it prints bare expressions, notes origins, and declares the new variables.
func (p *program) cell() string {
	var edits []edit
	for _, statement := range p.line.Body.List {
		if bare, ok := statement.(*ast.ExprStmt); ok && p.printer(bare.X) != "" {
			edits = append(edits, edit{bare.Pos(), bare.Pos(), keepAlias + "." + p.printer(bare.X) + "("})
		}
	}
	edits = append(edits, p.origins()...)
	for _, statement := range p.line.Body.List {
		if bare, ok := statement.(*ast.ExprStmt); ok && p.printer(bare.X) != "" {
			edits = append(edits, edit{bare.End(), bare.End(), ")"})
		}
	}
	end := p.line.Body.Rbrace
	edits = append(edits, edit{end, end, keepAlias + ".Declare(" + pointers(p.declared().Names()) + ")\n"})
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })

	var text strings.Builder
	done := p.file.Name.End()
	for _, e := range edits {
		text.WriteString(p.text[done-1:e.from-1] + e.text)
		done = e.to
	}
	text.WriteString(p.text[done-1:])
	edited, _ := parseDeclarations(text.String())
	imports := aliasImports(slices.DeleteFunc(edited.mentions(), func(name string) bool { return strings.Contains(p.text, "import "+name+" ") }))
	// Indented, no line is taken for one of GoNB's commands.
	return imports + strings.ReplaceAll(text.String(), "\n", "\n ")
}

// printer names the function that shows a bare expression, if any should.
func (p *program) printer(expression ast.Expr) string {
	result := p.info.Types[expression]
	call, isCall := ast.Unparen(expression).(*ast.CallExpr)
	if !isCall {
		return "Print"
	}
	if callee := p.function(call.Fun); result.IsVoid() || callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt" && strings.Contains(callee.Name(), "rint") && callee.Name()[0] != 'S' {
		return ""
	}
	last := result.Type
	if tuple, ok := last.(*types.Tuple); ok {
		last = tuple.At(tuple.Len() - 1).Type()
	}
	if types.Identical(last, types.Universe.Lookup("error").Type()) {
		return "PrintOrFail"
	}
	return "Print"
}
