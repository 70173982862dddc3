package kernel

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Shim returns what this program does when GoNB calls it by another name: go, goimports or gopls.
func Shim(name string) (run func(args []string) error, ok bool) {
	run, ok = map[string]func([]string) error{"go": goShim, "goimports": goimportsShim, "gopls": goplsShim}[name]
	return run, ok
}

// goShim changes the three commands that GoNB gives in its workspace, and passes on every other.
func goShim(args []string) error {
	_, err := os.Stat("go.work")
	ownWorkspace := err == nil // The user has taken over, and -mod=mod is not allowed.
	switch line := strings.Join(args, " "); {
	case len(args) == 3 && strings.HasPrefix(line, "mod init gonb_"):
		return initWorkspace(".", args[2])
	case (line == "get" || line == "get -t") && !ownWorkspace:
		return nil // -mod=mod fetches a module when a cell does import a new one.
	case isCellBuild(args) && len(args) == 3 && archivesSuffice(args[2]):
		return buildFromArchives(args[2])
	case isCellBuild(args):
		flags := []string{args[0], noDebugInfo, "-ldflags=" + strings.Join(linkFlags(false), " ")}
		if !ownWorkspace {
			flags = append(flags, "-mod=mod")
		}
		args = append(flags, args[1:]...)
	}
	return replaceProcess(toolPath("go"), args, os.Environ())
}

func isCellBuild(args []string) bool {
	i := slices.Index(args, "-o")
	return i > 0 && i+1 < len(args) && (args[0] == "build" || args[0] == "test") && strings.HasPrefix(filepath.Base(args[i+1]), "gonb_")
}

// linkFlags makes linking, which is most of a cell's time, several times faster.
// Go's own linker handles go-xla's C code on Linux, but cannot be trusted with a stranger's.
func linkFlags(onlyOurs bool) []string {
	if onlyOurs && runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		return []string{"-s", "-w", "-linkmode=internal"}
	}
	return []string{"-s", "-w"}
}

// initWorkspace makes a module that has the library and the exact versions that it was built with,
// so that no build needs the network.
func initWorkspace(dir, name string) error {
	goMod, err := workspaceModule(name)
	if err != nil {
		return fmt.Errorf("%w. Run `causalnb install`", err)
	}
	sums, err := os.ReadFile(filepath.Join(sourceDir(), "go.sum"))
	if err != nil {
		return err
	}
	return writeFiles(dir, map[string][]byte{"go.mod": goMod, "go.sum": sums})
}

func workspaceModule(name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(sourceDir(), "go.mod"))
	content = fmt.Appendf(content, "\nrequire %s v0.0.0\n\nreplace %[1]s => %s\n", module, modfile.AutoQuote(sourceDir()))
	return bytes.Replace(content, []byte("module "+module), []byte("module "+name), 1), err
}

func writeFiles(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
