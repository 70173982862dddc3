// Package cli is the command line: a thin layer over packages lab, sweep and kernel.
package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/experiments"
	"github.com/causalnb/causalnb/internal/version"
	"github.com/causalnb/causalnb/kernel"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/methods"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Fit       fitCommand       `cmd:"" help:"Train a method on a task, or fetch the stored run, and print its results."`
	Predict   predictCommand   `cmd:"" help:"Write a model's predictions for new inputs, as CSV."`
	Sweep     sweepCommand     `cmd:"" help:"Train methods × tasks × settings × seeds, here or on Slurm, and print the table."`
	Figures   figuresCommand   `cmd:"" help:"Make the tables and figures of the docs again."`
	Methods   methodsCommand   `cmd:"" help:"List the methods, with what each needs."`
	Runs      runsCommand      `cmd:"" help:"List or remove stored runs."`
	Install   installCommand   `cmd:"" help:"Set up the Jupyter kernel, JupyterLab, the PJRT CPU plugin and MNIST."`
	Uninstall uninstallCommand `cmd:"" help:"Remove what install has set up. Runs and data stay."`
	Init      initCommand      `cmd:"" help:"Copy the notebooks and the course to a folder."`
	Run       runCommand       `cmd:"" help:"Execute a notebook and print its text output."`
	Site      siteCommand      `cmd:"" help:"Execute a folder of notebooks, and write them as a static web site."`
	Lab       labCommand       `cmd:"" help:"Open JupyterLab, on loopback with its token on."`
	Repl      replCommand      `cmd:"" help:"Enter Go line by line, with the library loaded, or run a script from standard input."`
	Doctor    doctorCommand    `cmd:"" help:"Say what is missing, and how to mend it."`
	Kernel    kernelCommand    `cmd:"" hidden:""`
	ArrayTask arrayTaskCommand `cmd:"" hidden:""`
}

// Main runs the command in args and returns its exit status. source is this module's files.
func Main(args []string, source fs.FS) int {
	var err error
	if shim, ok := kernel.Shim(filepath.Base(args[0])); ok {
		err = shim(args[1:])
	} else {
		kernel.PreferInstalled(source)
		err = dispatch(args[1:], source)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "causalnb:", err)
	if errors.Is(err, lab.ErrInterrupted) {
		return 130
	}
	return 1
}

func dispatch(args []string, source fs.FS) error {
	var methodNames []string
	for _, entry := range methods.All() {
		methodNames = append(methodNames, entry.Name)
	}
	parser, err := kong.New(&commands{},
		kong.Name("causalnb"), kong.Description("Causal out-of-distribution learning in Go notebooks."),
		kong.BindTo(source, (*fs.FS)(nil)),
		kong.Vars{"version": version.String(), "tasks": list(datasets.Names()), "methods": list(methodNames), "devices": list(device.Names()), "experiments": list(experiments.Names())})
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see causalnb --help)", err)
	}
	return command.Run()
}

func list(names []string) string { return strings.Join(names, ", ") }
