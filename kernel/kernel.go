// Package kernel installs and launches GoNB as the Jupyter kernel "causalnb", and runs notebooks with it.
//
// GoNB itself is unchanged. It calls go, goimports and gopls from its PATH, so the
// kernel puts this program there under those names. That is how the library comes preloaded.
package kernel

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/internal/jupyter"
)

const (
	// Name is the kernelspec's name.
	Name = "causalnb"

	module    = "github.com/causalnb/causalnb"
	toolchain = "go1.27.3"
	// rawErrorsEnv makes GoNB report errors as text, for a notebook that runs with no browser.
	rawErrorsEnv = "CAUSALNB_RAW_ERRORS"
)

// The parts of an installation.
func commandPath() string         { return home.Installed("bin", "causalnb") }
func sourceDir() string           { return home.Installed("src") }
func shimDir() string             { return home.Installed("shims") }
func toolPath(name string) string { return home.Installed("tools", "bin", name) }
func venvPython() string          { return home.Installed("jupyter", "bin", "python") }

// Launch replaces this process with GoNB.
func Launch(connectionFile string) error {
	args := []string{"--kernel", connectionFile}
	if os.Getenv(rawErrorsEnv) != "" {
		args = append(args, "--raw_error")
	}
	return replaceProcess(toolPath("gonb"), args, cellEnvironment())
}

// cellEnvironment is the user's environment with the pinned toolchain, SIMD and the shims.
func cellEnvironment() []string {
	return goEnvironment("GOTOOLCHAIN=local", "PATH="+shimDir()+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// goEnvironment drops the user's settings that would redirect a build, and adds the given ones.
func goEnvironment(settings ...string) []string {
	settings = append(settings, "GOEXPERIMENT=simd", "GOFLAGS=-buildvcs=false", "GO111MODULE=on", "GOROOT=", "GOWORK=", "GOOS=", "GOARCH=")
	if home.Shared() { // The toolchain and the library's dependencies must be where every user can read them.
		settings = append(settings, "GOMODCACHE="+home.Installed("modules"))
	}
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(settings, func(setting string) bool { return strings.HasPrefix(setting, name+"=") })
	})
	return append(kept, settings...)
}

func replaceProcess(program string, args, env []string) error {
	path, err := filepath.EvalSymlinks(program) // go finds its GOROOT from where it really is.
	if err == nil {
		err = syscall.Exec(path, append([]string{path}, args...), env)
	}
	return fmt.Errorf("starting %s: %w. Run `causalnb install`", program, err)
}

// output runs a command, and puts what it printed in the error if it fails.
func output(dir string, env []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	var stderr strings.Builder
	command.Dir, command.Env, command.Stderr = dir, env, &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(program), strings.Join(args, " "), err, stdout, stderr.String())
	}
	return strings.TrimSpace(string(stdout)), nil
}

// Start runs the installed kernel for a front end in this process.
func Start() (*jupyter.Client, error) { return start(cellEnvironment()) }

// StartStock runs the same GoNB and toolchain with nothing of ours, to compare with.
func StartStock() (*jupyter.Client, error) {
	path := filepath.Dir(toolPath("go")) + string(filepath.ListSeparator) + os.Getenv("PATH")
	return start(append(goEnvironment("PATH="+path), "GOEXPERIMENT="))
}

func start(env []string) (*jupyter.Client, error) {
	if err := checkTools(); err != nil {
		return nil, err
	}
	return jupyter.Start(func(connectionFile string) *exec.Cmd {
		command := exec.Command(toolPath("gonb"), "--kernel", connectionFile, "--raw_error")
		command.Env = env
		return command
	})
}
