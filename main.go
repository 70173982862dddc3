// The causalnb command installs the Jupyter kernel, runs notebooks, and fits methods from a terminal.
package main

import (
	"embed"
	"os"

	"github.com/causalnb/causalnb/internal/cli"
)

// source is the library, which installation unpacks for notebook cells to compile against.
//
//go:embed go.mod go.sum lib datasets experiments plotting internal/choice internal/digest internal/fuse internal/home internal/mapped internal/parallel internal/screen internal/seeded internal/version
var source embed.FS

func main() { os.Exit(cli.Main(os.Args, source)) }
