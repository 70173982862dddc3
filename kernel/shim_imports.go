package kernel

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// preloaded lists the packages that a cell can use by name, with no search.
var preloaded = slices.Concat(
	within(module, "datasets datasets/photo experiments plotting"),
	within(module+"/lib", "backbone baseline bounds course csg ct device dist eval explain lab methods nets pretrained scm store sweep trainer"),
	within("github.com/gomlx", "compute compute/dtypes compute/shapes gomlx/core/autodiff gomlx/core/graph gomlx/core/tensors"),
	within("gonum.org/v1", "gonum/floats gonum/mat gonum/stat plot plot/plotter plot/vg"),
	within("github.com/janpfeifer/gonb", "gonbui"),
	strings.Fields("bytes cmp context errors flag fmt io log maps math os path/filepath slices sort strconv strings sync testing time"),
)

func within(parent, names string) []string {
	var paths []string
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, parent+"/"+name)
	}
	return paths
}

// goimportsShim adds the preloaded imports itself, and calls the real goimports only for what is left.
func goimportsShim(args []string) error {
	if len(args) == 2 && args[0] == "-w" {
		source, err := os.ReadFile(args[1])
		if err != nil {
			return err
		}
		source, complete := addImports(source)
		if err := os.WriteFile(args[1], source, 0o644); err != nil || complete {
			return err
		}
	}
	return replaceProcess(toolPath("goimports"), args, os.Environ())
}

// addImports imports the preloaded packages that source uses. complete says that no import is missing or unused.
func addImports(source []byte) (result []byte, complete bool) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.AllErrors)
	if !file.Package.IsValid() {
		return source, false
	}
	missing := qualifiers(file) // Broken code has these too, which completion relies on.
	complete = err == nil
	for _, spec := range file.Imports {
		name, known := packageName(spec)
		complete = complete && known && missing[name]
		delete(missing, name)
	}
	var imports string
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		i := slices.IndexFunc(preloaded, func(importPath string) bool { return path.Base(importPath) == name })
		if i < 0 {
			complete = false
			continue
		}
		imports += fmt.Sprintf("; import %q", preloaded[i]) // On the package clause's line, so that line numbers hold.
	}
	at := positions.Position(file.Name.End()).Offset
	return slices.Concat(source[:at], []byte(imports), source[at:]), complete
}

// qualifiers returns each x of an x.y that the file does not declare.
func qualifiers(file *ast.File) map[string]bool {
	names := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
				names[x.Name] = true
			}
		}
		return true
	})
	return names
}

// packageName returns the name that an import binds, and whether the package is a preloaded one.
func packageName(spec *ast.ImportSpec) (name string, known bool) {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	name = path.Base(importPath)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	return name, slices.Contains(preloaded, importPath)
}
