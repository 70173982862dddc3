package repl

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/causalnb/causalnb/kernel"
)

// Completion and help come from the types that the REPL checks anyway. GoNB's own are not ready until it has run for 12 s.

var lastWord = regexp.MustCompile(`[\pL\pN_]*$`)

// placeholder stands for a name that is yet to be typed.
const placeholder = "X_"

// complete returns the words that may end some input, and what comes before them.
func (s *Session) complete(input string) (head string, words []string) {
	word := lastWord.FindString(input)
	if head = strings.TrimSuffix(input, word); strings.HasSuffix(head, ".") {
		words = s.members(strings.TrimPrefix(head, "?"))
	} else {
		words = append(slices.Collect(maps.Keys(s.names)), types.Universe.Names()...)
		for _, importPath := range kernel.Preloaded() {
			words = append(words, path.Base(importPath))
		}
	}
	words = slices.DeleteFunc(words, func(found string) bool { return !strings.HasPrefix(found, word) || strings.Contains(found, ".") })
	return head, slices.Compact(slices.Sorted(slices.Values(words)))
}

// members lists what may follow the dot that ends some input.
func (s *Session) members(input string) (names []string) {
	closing, _ := survey(input)
	p, err := s.composeLine(input + placeholder + closing)
	if err != nil {
		return nil
	}
	var objects []types.Object
	for node := range ast.Preorder(p.line) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == placeholder {
			objects = p.membersOf(selector.X)
		}
	}
	for _, object := range objects {
		if object.Exported() || object.Pkg() == p.main {
			names = append(names, object.Name())
		}
	}
	return names
}

func (p *program) membersOf(x ast.Expr) (objects []types.Object) {
	if imported, ok := p.info.Uses[nameOf(x)].(*types.PkgName); ok {
		for _, name := range imported.Imported().Scope().Names() {
			objects = append(objects, imported.Imported().Scope().Lookup(name))
		}
	} else if t := p.info.Types[x].Type; t != nil {
		for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
			objects = append(objects, method.Obj())
		}
		objects = append(objects, fields(t, 4)...)
	}
	return objects
}

// fields includes those of embedded structs, down to a depth.
func fields(t types.Type, depth int) (all []types.Object) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if structure, ok := t.Underlying().(*types.Struct); ok && depth > 0 {
		for field := range structure.Fields() {
			if all = append(all, field); field.Embedded() {
				all = append(all, fields(field.Type(), depth-1)...)
			}
		}
	}
	return all
}

// describe prints the documentation of a package, a member of one, or one of the session's names.
func (s *Session) describe(name string) error {
	if own := s.names[name]; own != nil && !strings.HasPrefix(own.source, "import") {
		s.display.print(readable(own.source) + "\n")
		return nil
	}
	expression := name
	if !strings.Contains(name, ".") {
		expression += "." + placeholder
	}
	p, err := s.composeLine(expression)
	if err != nil {
		return err
	}
	var subject []string
	for node := range ast.Preorder(p.line) {
		if selector, ok := node.(*ast.SelectorExpr); ok && subject == nil {
			subject = p.subject(selector)
		}
	}
	if subject == nil {
		return fmt.Errorf("there is no documentation for %s", name)
	}
	text, err := s.packages.Doc(subject...)
	s.display.print(text + "\n")
	return err
}

// subject is what `go doc` calls a selection.
func (p *program) subject(selector *ast.SelectorExpr) []string {
	if imported, ok := p.info.Uses[nameOf(selector.X)].(*types.PkgName); ok {
		return slices.DeleteFunc([]string{imported.Imported().Path(), selector.Sel.Name}, func(part string) bool { return part == placeholder })
	}
	member := p.info.Uses[selector.Sel]
	if member == nil || member.Pkg() == nil || member.Pkg() == p.main {
		return nil
	}
	owner := p.info.Types[selector.X].Type
	if method, ok := member.(*types.Func); ok {
		owner = method.Signature().Recv().Type()
	} else if selection := p.info.Selections[selector]; selection != nil {
		for _, embedded := range selection.Index()[:len(selection.Index())-1] {
			owner = fields(owner, 1)[embedded].Type()
		}
	}
	typeName := strings.TrimPrefix(types.TypeString(owner, func(*types.Package) string { return "" }), "*")
	return []string{member.Pkg().Path(), typeName + "." + member.Name()}
}
