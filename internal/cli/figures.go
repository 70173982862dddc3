package cli

import (
	"fmt"

	"github.com/causalnb/causalnb/experiments"
)

type figuresCommand struct {
	Out   string   `required:"" placeholder:"DIR" help:"The folder to write to."`
	Names []string `arg:"" optional:"" help:"Some of ${experiments}. The default is all, which takes about two hours on 2 cores."`
}

func (c figuresCommand) Run() error {
	if err := experiments.Save(c.Out, c.Names...); err != nil {
		return err
	}
	fmt.Println("Saved in", c.Out)
	return nil
}
