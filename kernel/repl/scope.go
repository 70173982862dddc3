package repl

import (
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/kernel/keep"
)

// An entry is what a name stands for: a declaration, or a variable.
type entry struct {
	// source is Go. A variable's gives its type and no value. Constants that were declared together share an entry.
	source string
	// uses are the names that it cannot do without.
	uses []string
	// group holds a variable's value.
	group *keep.Group
}

// A scope is the session's names. A method's is Type.Method.
type scope map[string]*entry

// reach returns the part of the scope that the names need.
func (s scope) reach(names ...string) scope {
	reached := scope{}
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if e := s[name]; e != nil && reached[name] == nil {
			reached[name], pending = e, append(pending, e.uses...)
			for other := range s {
				if strings.HasPrefix(other, name+".") {
					pending = append(pending, other)
				}
			}
		}
	}
	return reached
}

// declarations lists each entry once, with the imports first.
func (s scope) declarations() string {
	var imports, others []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if source := s[name].source + "\n"; strings.HasPrefix(source, "import") {
			imports = append(imports, source)
		} else if !slices.Contains(others, source) {
			others = append(others, source)
		}
	}
	return strings.Join(append(imports, others...), "")
}

func (s scope) groups() (groups []*keep.Group) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if group := s[name].group; group != nil && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// dependents lists the variables whose types or values were made from a name.
func (s scope) dependents(name string) (names []string) {
	for other, e := range s {
		if e.group != nil && other != name && s.reach(other)[name] != nil {
			names = append(names, other)
		}
	}
	return names
}

var (
	alias     = regexp.MustCompile(`\b` + keep.AliasPrefix + `(?:[0-9a-f]{2})+\b`)
	keepAlias = keep.Alias(keep.Package)
)

func aliased(name string) string {
	importPath, _ := hex.DecodeString(strings.TrimPrefix(name, keep.AliasPrefix))
	return string(importPath)
}

func aliasImports(names []string) (imports string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if alias.FindString(name) == name {
			imports += fmt.Sprintf("import %s %q\n", name, aliased(name))
		}
	}
	return imports
}

// readable gives generated text the names that a person would write.
func readable(text string) string {
	return alias.ReplaceAllStringFunc(text, func(name string) string { return path.Base(strings.TrimSuffix(aliased(name), "/v2")) })
}
