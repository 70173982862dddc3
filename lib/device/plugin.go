package device

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/causalnb/causalnb/internal/home"
)

const pluginPathEnv = "PJRT_PLUGIN_LIBRARY_PATH"

// Plugin returns the path of the PJRT plugin for CPU or CUDA, or says how to get one.
// It looks at file names only: go-xla's own search loads every plugin that it finds.
func Plugin(name string) (string, error) {
	if !hasPJRT {
		return "", fmt.Errorf("device %s is missing: this program was built without cgo. Install a C compiler and rebuild", name)
	}
	kind := strings.TrimPrefix(name, "xla:")
	for _, dir := range pluginDirs() {
		entries, _ := os.ReadDir(dir) // Most of these folders do not exist.
		for _, entry := range entries {
			if match, _ := filepath.Match("pjrt_c_api_"+kind+"*_plugin.*", entry.Name()); match {
				return filepath.Abs(filepath.Join(dir, entry.Name()))
			}
		}
	}
	remedy := "Run `causalnb install`"
	if name == CUDA {
		remedy = "See docs/devices.md for how to add it"
	}
	return "", fmt.Errorf("device %s is missing: there is no pjrt_c_api_%s_plugin.so in %s. %s",
		name, kind, strings.Join(pluginDirs(), ", "), remedy)
}

// pluginDirs puts the user's own plugins before the one that installation brings.
func pluginDirs() []string {
	dirs := filepath.SplitList(os.Getenv(pluginPathEnv))
	if user, err := os.UserHomeDir(); err == nil {
		local := filepath.Join(user, ".local", "lib", "go-xla")
		dirs = append(dirs, local, filepath.Join(local, "nvidia"))
	}
	return append(dirs, home.Plugins())
}
