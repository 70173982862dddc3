package kernel

import (
	"bytes"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/internal/home"
)

// noDebugInfo makes archives a third smaller, and linking as much faster. The Makefile has it too, so that both share a build cache.
const noDebugInfo = "-gcflags=all=-dwarf=false"

// The installation keeps the compiled archive of the standard library, and of all that the preloaded packages need. Most cells are then
// built by the compiler and the linker alone, whatever is in the user's build cache.
func archiveDir() string   { return home.Installed("archives") }
func importConfig() string { return filepath.Join(archiveDir(), "importcfg") }

func installArchives() error {
	dir, err := os.MkdirTemp("", "causalnb-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := errors.Join(initWorkspace(dir, "gonb_archives"), os.MkdirAll(archiveDir(), 0o755)); err != nil {
		return err
	}
	list := slices.Concat([]string{"list", noDebugInfo, "-export", "-deps", "-f={{if .Export}}{{.ImportPath}} {{.Export}}{{end}}"}, preloaded, []string{module + "/kernel/keep", "std"})
	listed, err := output(dir, cellEnvironment(), toolPath("go"), list...)
	if err != nil {
		return err
	}
	var config []byte
	for i, line := range strings.Split(listed, "\n") {
		importPath, cached, _ := strings.Cut(line, " ")
		content, err := os.ReadFile(cached)
		kept := filepath.Join(archiveDir(), fmt.Sprint(i, ".a"))
		if err := errors.Join(err, os.WriteFile(kept, content, 0o644)); err != nil {
			return err
		}
		config = fmt.Appendf(config, "packagefile %s=%s\n", importPath, kept)
	}
	return os.WriteFile(importConfig(), config, 0o644)
}

// archivesSuffice reports whether the workspace is as the kernel made it, with one file that imports only what is installed.
func archivesSuffice(program string) bool {
	config, _ := os.ReadFile(importConfig())
	source, _ := os.ReadFile("main.go")
	files, _ := filepath.Glob("*.*")
	goMod, _ := os.ReadFile("go.mod")
	original, _ := workspaceModule(filepath.Base(program))
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	if err != nil || !slices.Equal(files, []string{"go.mod", "go.sum", "main.go"}) || !bytes.Equal(goMod, original) || bytes.Contains(source, []byte("//go:")) {
		return false
	}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		if !bytes.Contains(config, []byte("packagefile "+importPath+"=")) || slices.Contains(strings.Split(importPath, "/"), "internal") {
			return false
		}
	}
	return true
}

// buildFromArchives does what `go build -o program` would.
func buildFromArchives(program string) error {
	goCommand, err := filepath.EvalSymlinks(toolPath("go"))
	if err != nil {
		return fmt.Errorf("%w. Run `causalnb install`", err)
	}
	tools := filepath.Join(filepath.Dir(goCommand), "..", "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH)
	object := program + "_object"
	compile := exec.Command(filepath.Join(tools, "compile"), "-o", object, "-p", "main", "-complete", "-dwarf=false", "-importcfg", importConfig(), "-pack", "./main.go")
	compile.Stdout, compile.Stderr = os.Stderr, os.Stderr
	if err := compile.Run(); compile.ProcessState.ExitCode() > 0 {
		os.Exit(1) // GoNB reads the compiler's messages, and should get no other.
	} else if err != nil {
		return err
	}
	args := slices.Concat([]string{"-o", program, "-importcfg", importConfig(), "-buildmode=exe"}, linkFlags(true), []string{object})
	return replaceProcess(filepath.Join(tools, "link"), args, os.Environ())
}

func checkArchives() error {
	_, err := os.Stat(importConfig())
	return unless(err == nil, "the library is not compiled for cells. Run `causalnb install`")
}
