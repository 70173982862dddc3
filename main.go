// The causalnb command installs the Jupyter kernel, runs notebooks, and fits methods from a terminal.
package main

import (
	"embed"
	"os"

	"github.com/causalnb/causalnb/internal/cli"
)

// source is what installation unpacks for cells to compile against, and what init copies from.
//
//go:embed go.mod go.sum main.go datasets experiments internal kernel lib plotting notebooks tutorials
var source embed.FS

func main() { os.Exit(cli.Main(os.Args, source)) }
