// Package home names the user-owned folders that causalnb writes to.
package home

import (
	"os"
	"path/filepath"
)

// Environment variables that move the folders.
const (
	Env     = "CAUSALNB_HOME"
	RunsEnv = "CAUSALNB_RUNS"
)

// Path joins elem to the installation folder: $CAUSALNB_HOME, or ~/.local/share/causalnb.
func Path(elem ...string) string {
	root := os.Getenv(Env)
	if root == "" {
		user, _ := os.UserHomeDir() // With no home folder, the working directory serves.
		root = filepath.Join(user, ".local", "share", "causalnb")
	}
	return Absolute(filepath.Join(append([]string{root}, elem...)...))
}

// Runs is the run store: $CAUSALNB_RUNS, or runs/ in the installation folder.
func Runs() string {
	if dir := os.Getenv(RunsEnv); dir != "" {
		return Absolute(dir)
	}
	return Path("runs")
}

// Plugins is where installation puts the PJRT CPU plugin.
func Plugins() string { return Path("pjrt") }

// Absolute leaves a path as it is if there is no working folder.
func Absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
