package kernel

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/causalnb/causalnb/internal/home"
)

type kernelspec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

func writeKernelspec() error {
	content, err := json.MarshalIndent(kernelspec{
		Argv:        []string{commandPath(), "kernel", "{connection_file}"},
		DisplayName: "Go (causalnb)", Language: "go", InterruptMode: "message",
		Env: map[string]string{home.InstalledEnv(): strings.ReplaceAll(home.Installed(), "$", "$$")}, // Jupyter expands $ here.
	}, "", "  ")
	if err != nil {
		return err
	}
	return writeFiles(kernelspecDir(), map[string][]byte{"kernel.json": content})
}

// kernelspecDir follows jupyter_core's rule for the user's data folder. A shared installation has its Jupyter's own.
func kernelspecDir() string {
	user, _ := os.UserHomeDir()
	data := filepath.Join(user, ".local", "share", "jupyter")
	switch {
	case home.Shared():
		data = home.Installed("jupyter", "share", "jupyter")
	case os.Getenv("JUPYTER_DATA_DIR") != "":
		data = os.Getenv("JUPYTER_DATA_DIR")
	case runtime.GOOS == "darwin":
		data = filepath.Join(user, "Library", "Jupyter")
	case os.Getenv("XDG_DATA_HOME") != "":
		data = filepath.Join(os.Getenv("XDG_DATA_HOME"), "jupyter")
	}
	return filepath.Join(data, "kernels", Name)
}

// registeredCommand is the program that the kernelspec starts, or "".
func registeredCommand() string {
	var spec kernelspec
	content, _ := os.ReadFile(filepath.Join(kernelspecDir(), "kernel.json"))
	if json.Unmarshal(content, &spec) != nil || len(spec.Argv) == 0 {
		return ""
	}
	return spec.Argv[0]
}

func checkKernelspec() error {
	return unless(onPath(registeredCommand(), "") == nil, "the causalnb kernel is not registered in "+kernelspecDir()+". Run `causalnb install`")
}
