package kernel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/internal/home"
)

// jupyterCommand returns the command for a Jupyter application: from the installation, or else the user's own.
func jupyterCommand(application string, args ...string) (*exec.Cmd, error) {
	if _, err := os.Stat(venvPython()); err == nil && isDone(home.Installed("jupyter"), jupyterPackages) {
		pythonModule := map[string]string{"lab": "jupyterlab", "nbconvert": "nbconvert"}[application]
		return exec.Command(venvPython(), append([]string{"-m", pythonModule}, args...)...), nil
	}
	command := exec.Command("jupyter-"+application, args...)
	if command.Err != nil {
		return nil, fmt.Errorf("jupyter %s is not installed. Run `causalnb install`", application)
	}
	return command, nil
}

var addressFlag = regexp.MustCompile(`^--(ServerApp\.)?ip(=|$)`)

// OpenLab replaces this process with JupyterLab. Its token is on, as it is by default.
func OpenLab(args []string) error {
	flags := []string{"--MappingKernelManager.default_kernel_name=" + Name}
	if !slices.ContainsFunc(args, addressFlag.MatchString) { // Jupyter refuses a second one.
		flags = append(flags, "--ServerApp.ip=127.0.0.1")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--allow-root")
	}
	command, err := jupyterCommand("lab", append(flags, args...)...)
	if err := errors.Join(err, checkKernelspec()); err != nil {
		return err
	}
	return syscall.Exec(command.Path, command.Args, os.Environ())
}

// Outputs says where an executed notebook goes. An empty path is skipped.
type Outputs struct {
	Text           io.Writer
	Notebook, HTML string
}

// RunNotebook executes a notebook with nbconvert and the causalnb kernel. If a cell fails, nothing is written.
func RunNotebook(path string, to Outputs) error {
	if err := checkKernelspec(); err != nil {
		return err
	}
	executed, err := nbconvert(path, "--to=notebook", "--execute", "--ExecutePreprocessor.kernel_name="+Name, "--ExecutePreprocessor.record_timing=False")
	if err != nil {
		return err
	}
	if err := errors.Join(printOutputs(to.Text, executed), save(to.Notebook, executed)); err != nil || to.HTML == "" {
		return err
	}
	dir, err := os.MkdirTemp("", "causalnb-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	copyPath := filepath.Join(dir, filepath.Base(path)) // The page takes its title from the file's name.
	if err := save(copyPath, executed); err != nil {
		return err
	}
	page, err := nbconvert(copyPath, "--to=html")
	if err != nil {
		return err
	}
	return save(to.HTML, page)
}

func nbconvert(path string, args ...string) ([]byte, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// nbconvert takes its argument for a pattern, in which [*] is a literal star.
	literal := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
	command, err := jupyterCommand("nbconvert", append(args, "--stdout", "--log-level=ERROR", literal)...)
	if err != nil {
		return nil, err
	}
	var log strings.Builder
	command.Env, command.Stderr = append(os.Environ(), rawErrorsEnv+"=1"), &log
	converted, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s failed: %s", filepath.Base(path), failure(log.String(), err))
	}
	return converted, nil
}

var (
	pythonException = regexp.MustCompile(`(?ms).*^[\w.]+(?:Error|Exception): (.*)`)
	cellException   = regexp.MustCompile(`(?s)CellExecutionError: (.*)`)
)

// failure picks the cause out of nbconvert's log, which also holds GoNB's log and Python's traceback.
func failure(log string, exit error) string {
	for _, pattern := range []*regexp.Regexp{cellException, pythonException} {
		if match := pattern.FindStringSubmatch(log); match != nil {
			return strings.TrimSpace(match[1])
		}
	}
	return fmt.Sprint(exit, "\n", log)
}

func save(path string, content []byte) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o644, renameio.WithExistingPermissions())
}

// printOutputs writes what the cells printed, and the plain-text form of what they displayed.
func printOutputs(w io.Writer, executed []byte) error {
	var notebook struct {
		Cells []struct {
			Outputs []struct {
				Text []string
				Data struct {
					Plain []string `json:"text/plain"`
				}
			}
		}
	}
	if err := json.Unmarshal(executed, &notebook); err != nil {
		return fmt.Errorf("reading the executed notebook: %w", err)
	}
	var text strings.Builder
	for _, cell := range notebook.Cells {
		for _, out := range cell.Outputs {
			text.WriteString(strings.Join(out.Text, ""))
			if plain := strings.Join(out.Data.Plain, ""); strings.Contains(plain, "\n") {
				text.WriteString("\n" + plain + "\n")
			} else if plain != "" {
				text.WriteString(plain + "\n")
			}
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
