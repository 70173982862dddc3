package repl

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// survey returns the brackets that would close some input, and whether it breaks off in any other way.
func survey(input string) (closing string, brokenOff bool) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(input)), []byte(input), func(_ token.Position, problem string) {
		brokenOff = brokenOff || problem == "raw string literal not terminated" || problem == "comment not terminated"
	}, 0)
	for last := token.SEMICOLON; ; {
		_, kind, _ := tokens.Scan()
		switch kind {
		case token.EOF:
			return closing, brokenOff || last != token.SEMICOLON && last != token.ILLEGAL
		case token.LPAREN, token.LBRACK, token.LBRACE:
			closing = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}[kind] + closing
		case token.RPAREN, token.RBRACK, token.RBRACE:
			closing = closing[min(1, len(closing)):]
		}
		last = kind
	}
}

// isComplete reports whether input can run as it is, or needs more lines.
func isComplete(input string) bool {
	closing, brokenOff := survey(input)
	return closing == "" && !brokenOff
}

// A fragment is parsed Go source. Its positions count from 1 in text.
type fragment struct {
	text string
	file *ast.File
}

func parse(text string) (fragment, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, 0)
	if problems, ok := errors.AsType[scanner.ErrorList](err); ok {
		err = errors.New(problems[0].Msg)
	}
	return fragment{text, file}, err
}

func parseDeclarations(text string) (fragment, error) { return parse("package main\n" + text) }
func parseStatements(text string) (fragment, error) {
	return parseDeclarations("func _() {\n" + text + "\n}")
}

func (f fragment) source(node ast.Node) string { return f.text[node.Pos()-1 : node.End()-1] }

// mentions returns the names that the fragment uses and does not declare.
func (f fragment) mentions() (names []string) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			if node.Obj == nil {
				names = append(names, node.Name)
			}
		}
		return true
	}
	for _, declaration := range f.file.Decls {
		ast.Inspect(declaration, visit)
	}
	return names
}

// declarationStart tells a declaration from a statement, which may start with a function literal.
var declarationStart = regexp.MustCompile(`^(import|type|const)\b|^func\s*(\([^()]*\)\s*)?\w+\s*[\[(]`)

func isDeclaration(input string) bool {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(input)), []byte(input), nil, 0)
	first, _, _ := tokens.Scan()
	input = input[min(int(first)-1, len(input)):]
	_, asStatement := parseStatements(input)
	return declarationStart.MatchString(input) && (asStatement != nil || !strings.HasPrefix(input, "func"))
}

// oneLine joins an input's lines, without their comments, so that the history can give it back whole.
func oneLine(input string) string {
	if input = strings.TrimSpace(input); !strings.Contains(input, "\n") {
		return input
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(input)), []byte(input), nil, 0)
	var joined strings.Builder
	for end := token.Pos(1); ; {
		at, kind, text := tokens.Scan()
		switch text = cmp.Or(text, kind.String()); {
		case kind == token.EOF:
			return strings.TrimSuffix(joined.String(), ";")
		case text == "\n":
			text, at = ";", end
		case at > end:
			joined.WriteString(" ")
		}
		if end = at + token.Pos(len(text)); kind == token.STRING && strings.Contains(text, "\n") {
			text = strconv.Quote(strings.Trim(text, "`"))
		}
		joined.WriteString(text)
	}
}
