// Package experiments holds everything that the docs report: sweep files, and the quickstart's figures.
package experiments

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/sweep"
)

//go:embed *.yaml
var files embed.FS

// Sweeps lists the sweep files, without their extension.
func Sweeps() []string {
	names, _ := fs.Glob(files, "*.yaml") // The pattern is valid.
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Sweep returns one of Sweeps.
func Sweep(name string) (sweep.Sweep, error) {
	content, err := files.ReadFile(name + ".yaml")
	if err != nil {
		return sweep.Sweep{}, choice.Unknown("experiment", name, Sweeps())
	}
	return sweep.Parse(name+".yaml", content)
}
