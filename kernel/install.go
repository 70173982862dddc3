package kernel

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/lib/device"
)

// The module that pins GoNB, goimports and gopls. A folder with a go.mod could not be embedded.
var (
	//go:embed tools.mod
	toolsMod []byte
	//go:embed tools.sum
	toolsSum []byte
)

// Install sets up the kernel and, unless kernelOnly, JupyterLab, the PJRT CPU plugin and MNIST.
// It writes only to the installation folder, Jupyter's kernel folder and Go's and pip's caches.
// It skips what is already done.
func Install(source fs.FS, kernelOnly bool, log io.Writer) error {
	if err := claimFolder(); err != nil {
		return err
	}
	lock := flock.New(lockPath())
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	say := func(text string) { _, _ = fmt.Fprintln(log, text) }

	downloads := make(chan error, 1) // They wait on the network while Go compiles.
	go func() {
		if kernelOnly {
			downloads <- nil
			return
		}
		_, err := datasets.FetchMNIST()
		downloads <- errors.Join(err, installPython(say))
	}()
	if err := errors.Join(installKernel(source, say), <-downloads); err != nil {
		return err
	}
	if err := writeKernelspec(); err != nil {
		return err
	}
	say("The causalnb kernel is ready, in " + home.Installed())
	if onPath("causalnb", "") != nil {
		say("For the command, add this folder to your PATH: " + filepath.Dir(commandPath()))
	}
	return nil
}

func installKernel(source fs.FS, say func(string)) error {
	if err := installTools(say); err != nil {
		return err
	}
	if err := unlessDone(sourceDir(), sourceDigest(source), func() error { return os.CopyFS(sourceDir(), source) }); err != nil {
		return err
	}
	err := unlessDone(archiveDir(), archiveVersion(source), func() error {
		say("Compiling the library for notebook cells")
		return installArchives()
	})
	if err != nil {
		return err
	}
	return installCommand()
}

// unlessDone fills a folder afresh, unless it was filled to the end for the same version.
func unlessDone(dir, version string, fill func() error) error {
	if isDone(dir, version) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return writeFiles(dir, map[string][]byte{".installed": []byte(version)})
}

func isDone(dir, version string) bool {
	stamp, _ := os.ReadFile(filepath.Join(dir, ".installed"))
	return string(stamp) == version
}

func installTools(say func(string)) error {
	dir := home.Installed("tools")
	env := goEnvironment("GOTOOLCHAIN=" + toolchain)
	root, err := output(home.Installed(), append(env, "GOEXPERIMENT="), "go", "env", "GOROOT") // Go 1.24 crashes on an experiment that it does not know.
	if err != nil {
		return fmt.Errorf("fetching %s needs Go 1.21 or later on PATH: %w", toolchain, err)
	}
	goCommand := filepath.Join(root, "bin", "go")
	if checkTools() != nil {
		_ = os.Remove(filepath.Join(dir, ".installed"))
	}
	return unlessDone(dir, digest.Of(toolsMod, toolsSum, goCommand), func() error {
		say("Building GoNB, goimports and gopls (a few minutes, once)")
		if err := writeFiles(dir, map[string][]byte{"go.mod": toolsMod, "go.sum": toolsSum}); err != nil {
			return err
		}
		if _, err := output(dir, env, goCommand, "build", noDebugInfo, "-o", "bin/", "tool"); err != nil {
			return err
		}
		return os.Symlink(goCommand, toolPath("go"))
	})
}

// installCommand copies this program, so that the kernel outlives the checkout, and links the shims to the copy.
// A program without SIMD builds itself again with it.
func installCommand() error {
	self, err := os.Executable()
	if !device.SIMD { // As after a plain `go install`.
		self = filepath.Join(sourceDir(), "causalnb")
		_, err = output(sourceDir(), cellEnvironment(), toolPath("go"), "build", noDebugInfo, "-o", self)
	}
	if err != nil {
		return err
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(commandPath()), 0o755), os.MkdirAll(shimDir(), 0o755)); err != nil {
		return err
	}
	return errors.Join(
		renameio.WriteFile(commandPath(), content, 0o755),
		renameio.Symlink(commandPath(), filepath.Join(shimDir(), "go")),
		renameio.Symlink(commandPath(), filepath.Join(shimDir(), "goimports")),
		renameio.Symlink(commandPath(), filepath.Join(shimDir(), "gopls")))
}

// PreferInstalled replaces a program without SIMD by the installation's copy of the same source, if there is one.
func PreferInstalled(source fs.FS) {
	if !device.SIMD && isDone(sourceDir(), sourceDigest(source)) {
		_ = replaceProcess(commandPath(), os.Args[1:], os.Environ()) // Failing that, this program warns that it is slow.
	}
}

func sourceDigest(source fs.FS) string {
	h := digest.New()
	_ = fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(source, name) // A folder has none.
		h.Add(name, content)
		return nil
	})
	return h.Sum()
}

func archiveVersion(source fs.FS) string {
	return digest.Of(sourceDigest(source), toolchain, preloaded, archiveDir())
}
