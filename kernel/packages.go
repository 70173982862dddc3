package kernel

import (
	"bytes"
	"errors"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Packages finds the packages that cells use, for a front end that checks types itself.
type Packages struct{ workspace string }

// NewPackages works in an empty folder.
func NewPackages(dir string) (Packages, error) {
	if err := errors.Join(checkTools(), checkArchives()); err != nil {
		return Packages{}, err
	}
	return Packages{dir}, initWorkspace(dir, "gonb_packages")
}

// Preloaded lists the paths of the packages that a cell can use with no import.
func Preloaded() []string { return slices.Clone(preloaded) }

// Imports returns the import lines that the kernel would give a program.
func (p Packages) Imports(source string) (string, error) {
	imported, complete := addImports([]byte(source))
	if !complete {
		path := filepath.Join(p.workspace, "main.go")
		if err := os.WriteFile(path, imported, 0o644); err != nil {
			return "", err
		}
		if found, err := output(p.workspace, cellEnvironment(), toolPath("goimports"), path); err == nil {
			imported = []byte(found)
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", imported, parser.ImportsOnly)
	var lines strings.Builder
	for _, spec := range file.Imports {
		lines.WriteString("import " + string(imported[spec.Pos()-1:spec.Path.End()-1]) + "\n")
	}
	return lines.String(), err
}

// Open returns a package's compiled archive, which it builds or downloads if need be.
func (p Packages) Open(importPath string) (io.ReadCloser, error) {
	config, _ := os.ReadFile(importConfig())
	if _, rest, found := bytes.Cut(config, []byte("packagefile "+importPath+"=")); found {
		archive, _, _ := strings.Cut(string(rest), "\n")
		return os.Open(archive)
	}
	archive, err := output(p.workspace, cellEnvironment(), toolPath("go"), "list", "-mod=mod", noDebugInfo, "-export", "-f={{.Export}}", "--", importPath)
	if err != nil {
		return nil, err
	}
	return os.Open(archive)
}

// Doc returns what `go doc` says of a package's path, or of that and a name in it.
func (p Packages) Doc(subject ...string) (string, error) {
	return output(p.workspace, cellEnvironment(), toolPath("go"), append([]string{"doc"}, subject...)...)
}
