package repl

import (
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// declare adds imports, constants, types and functions, once their types check. It runs nothing.
func (s *Session) declare(input string) error {
	declared, err := s.entries(input)
	if err != nil {
		return err
	}
	before, names := s.names, maps.Clone(s.names)
	maps.Copy(names, declared)
	s.names = names
	for name := range declared {
		if old := before[name]; old != nil && old.source != declared[name].source {
			maps.DeleteFunc(names, func(other string, e *entry) bool {
				return e == old || slices.Contains(before.dependents(name), other) && e == before[other]
			})
		}
	}
	verify := func() error { return s.verify(names.reach(slices.Collect(maps.Keys(declared))...)) }
	if verify() != nil { // A type's earlier methods may not suit it any more.
		maps.DeleteFunc(names, func(name string, _ *entry) bool {
			receiver, _, _ := strings.Cut(name, ".")
			return declared[name] == nil && declared[receiver] != nil
		})
	}
	if err := verify(); err != nil {
		s.names = before
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if names[name] == nil {
			s.drop(name, "it was made from, or declared with, what this line replaces")
		}
	}
	return nil
}

func (s *Session) entries(input string) (scope, error) {
	all, err := parseDeclarations(input)
	if err != nil {
		return nil, err
	}
	declared := scope{}
	for _, spec := range all.file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		imported, err := s.importer.Import(importPath)
		if err != nil {
			return nil, err
		}
		name := imported.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." || name == "_" {
			return nil, errors.New("an import needs a name that later lines can use")
		}
		declared[name] = &entry{source: fmt.Sprintf("import %s %q", name, importPath)}
	}
	for _, declaration := range all.file.Decls {
		alone, _ := parseDeclarations(all.source(declaration))
		e := &entry{source: all.source(declaration), uses: alone.mentions()}
		for name, object := range alone.file.Scope.Objects {
			if declared[name] = e; object.Kind == ast.Var {
				return nil, errors.New("declare variables on lines of their own")
			}
		}
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv != nil && len(function.Recv.List) == 1 {
			receiver := function.Recv.List[0].Type
			if pointer, ok := receiver.(*ast.StarExpr); ok {
				receiver = pointer.X
			}
			declared[fmt.Sprint(nameOf(receiver), ".", function.Name)] = e
		} else if ok && (function.Name.Name == "main" || function.Name.Name == "init") {
			return nil, fmt.Errorf("there is no need for %s here: enter its statements", function.Name)
		}
	}
	return declared, nil
}
