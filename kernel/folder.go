package kernel

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/causalnb/causalnb/internal/home"
)

// parts are the folders that installation makes, and may empty.
var parts = []string{"archives", "jupyter", "modules", "pjrt", "shims", "src", "tools"}

// lockPath also marks a folder as an installation.
func lockPath() string { return home.Installed("install.lock") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// claimFolder refuses a folder in which installation would replace someone's files.
func claimFolder() error {
	for _, part := range parts {
		if exists(home.Installed(part)) && !exists(lockPath()) {
			return fmt.Errorf("%s is there already, and is not causalnb's: set %s to a folder of its own", home.Installed(part), home.InstalledEnv())
		}
	}
	if err := os.MkdirAll(home.Installed(), 0o755); err != nil {
		return fmt.Errorf("%w (%s moves the installation)", err, home.InstalledEnv())
	}
	return nil
}

// Uninstall removes the kernelspec and the programs. It leaves runs and data.
func Uninstall(log io.Writer) error {
	if !exists(lockPath()) {
		_, err := fmt.Fprintln(log, "Nothing is installed in", home.Installed())
		return err
	}
	doomed := []string{commandPath()}
	if registeredCommand() == commandPath() {
		doomed = append(doomed, kernelspecDir())
	}
	for _, part := range parts {
		doomed = append(doomed, home.Installed(part))
	}
	_ = filepath.WalkDir(home.Installed("modules"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			err = os.Chmod(path, 0o755) // Go makes them read-only.
		}
		return err
	})
	for _, path := range append(doomed, lockPath()) {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	_, _ = os.Remove(filepath.Dir(commandPath())), os.Remove(home.Installed()) // If they are empty.
	_, err := fmt.Fprintf(log, "causalnb is uninstalled. Any runs are still in %s, and data in %s.\n", home.Runs(), home.Installed("data"))
	return err
}
