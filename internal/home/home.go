// Package home names the folders that causalnb writes to.
package home

import (
	"os"
	"path/filepath"
)

// Environment variables that move the folders.
const (
	Env       = "CAUSALNB_HOME"
	RunsEnv   = "CAUSALNB_RUNS"
	SharedEnv = "CAUSALNB_SHARED"
)

// Path joins elem to the user's own folder: $CAUSALNB_HOME, or ~/.local/share/causalnb.
func Path(elem ...string) string {
	root := os.Getenv(Env)
	if root == "" {
		user, _ := os.UserHomeDir() // With no home folder, the working directory serves.
		root = filepath.Join(user, ".local", "share", "causalnb")
	}
	return Absolute(filepath.Join(append([]string{root}, elem...)...))
}

// Runs is the run store: $CAUSALNB_RUNS, or runs/ in the user's own folder.
func Runs() string {
	if dir := os.Getenv(RunsEnv); dir != "" {
		return Absolute(dir)
	}
	return Path("runs")
}

// Shared reports whether the installation is one for many users, who only read it.
func Shared() bool { return os.Getenv(SharedEnv) != "" }

// Installed joins elem to the installation's folder: $CAUSALNB_SHARED, or else the user's own.
func Installed(elem ...string) string {
	if Shared() {
		return Absolute(filepath.Join(append([]string{os.Getenv(SharedEnv)}, elem...)...))
	}
	return Path(elem...)
}

// InstalledEnv is the variable that places the installation.
func InstalledEnv() string {
	if Shared() {
		return SharedEnv
	}
	return Env
}

// Plugins is where installation puts the PJRT CPU plugin.
func Plugins() string { return Installed("pjrt") }

// Absolute leaves a path as it is if there is no working folder.
func Absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
