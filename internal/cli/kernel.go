package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/causalnb/causalnb/kernel"
	"github.com/causalnb/causalnb/kernel/repl"
)

type installCommand struct {
	KernelOnly bool `help:"Register the kernel, and leave out JupyterLab, the PJRT plugin and MNIST."`
}

func (c installCommand) Run(source fs.FS) error {
	return kernel.Install(source, c.KernelOnly, os.Stderr)
}

type uninstallCommand struct{}

func (uninstallCommand) Run() error { return kernel.Uninstall(os.Stderr) }

type runCommand struct {
	Notebook string `arg:"" type:"existingfile" help:"The .ipynb file. It is left as it is unless --inplace is given."`
	Inplace  bool   `xor:"output" help:"Write the outputs into the notebook."`
	Output   string `xor:"output" placeholder:"FILE" help:"Write the executed notebook here."`
	HTML     string `placeholder:"FILE" help:"Write the executed notebook here as a web page."`
}

func (c runCommand) Run() error {
	if c.Inplace {
		c.Output = c.Notebook
	}
	return kernel.RunNotebook(c.Notebook, kernel.Outputs{Text: os.Stdout, Notebook: c.Output, HTML: c.HTML})
}

type siteCommand struct {
	Dir     string `arg:"" type:"existingdir" help:"The folder of notebooks."`
	Out     string `required:"" placeholder:"DIR" help:"The folder to write the pages to."`
	Inplace bool   `help:"Also write the outputs into the notebooks."`
}

func (c siteCommand) Run() error { return kernel.BuildSite(c.Dir, c.Out, c.Inplace, os.Stderr) }

type labCommand struct {
	Args []string `arg:"" optional:"" passthrough:"all" help:"A folder or notebook to open, and any JupyterLab options."`
}

func (c labCommand) Run() error { return kernel.OpenLab(c.Args) }

type replCommand struct {
	Plots string `default:"plots" placeholder:"DIR" help:"Where plots are saved. The default is ./plots."`
}

func (c replCommand) Run() error { return repl.Run(c.Plots) }

type doctorCommand struct{}

func (doctorCommand) Run(source fs.FS) error {
	var verdict error
	for _, finding := range kernel.Diagnose(source) {
		switch {
		case finding.Problem == nil:
			fmt.Printf("ok       %s\n", finding.Part)
		case finding.Optional:
			fmt.Printf("optional %s: %v\n", finding.Part, finding.Problem)
		default:
			fmt.Printf("MISSING  %s: %v\n", finding.Part, finding.Problem)
			verdict = errors.New("the installation is not complete")
		}
	}
	return verdict
}

// kernelCommand is what the kernelspec runs.
type kernelCommand struct {
	ConnectionFile string `arg:""`
}

func (c kernelCommand) Run() error { return kernel.Launch(c.ConnectionFile) }
