package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/store"
)

type predictCommand struct {
	Model  string   `arg:"" help:"A file from fit --save, or the first digits of a stored run's key."`
	Inputs []string `arg:"" help:"Images, folders or archives of them, CSV files or .npy files."`
	Out    string   `placeholder:"FILE" help:"Write here, in place of standard output."`
}

func (c predictCommand) Run() error {
	if _, missing := os.Stat(c.Model); missing != nil {
		key, err := store.Default().Find(c.Model)
		if err != nil {
			return errors.Join(missing, err)
		}
		c.Model = store.Default().Path(key)
	}
	if out, err := os.Stat(c.Out); err == nil && slices.ContainsFunc(append(c.Inputs, c.Model), func(path string) bool {
		read, _ := os.Stat(path)
		return os.SameFile(out, read)
	}) {
		return fmt.Errorf("--out would overwrite %s, which is being read", c.Out)
	}
	content, err := lab.PredictionTable(lab.Load(c.Model), c.Inputs...).Render("csv")
	if err != nil {
		return err
	}
	if c.Out != "" {
		return renameio.WriteFile(c.Out, content, 0o644)
	}
	_, err = os.Stdout.Write(content)
	return err
}
