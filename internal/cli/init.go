package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

const solutions = "tutorials/solutions"

type initCommand struct {
	Dir       string `arg:"" help:"The folder, which is made if need be. Files that it has already are left as they are."`
	Solutions bool   `help:"Also copy the solutions to the lessons' exercises."`
}

func (c initCommand) Run(source fs.FS) error {
	copied, kept := 0, 0
	copyFile := func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(c.Dir, filepath.FromSlash(name))
		switch {
		case err != nil:
			return err
		case name == solutions && !c.Solutions:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		}
		if _, err := os.Lstat(target); err == nil {
			kept++
			return nil
		}
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		copied++
		return renameio.WriteFile(target, content, 0o644)
	}
	for _, folder := range []string{"notebooks", "tutorials"} {
		if err := fs.WalkDir(source, folder, copyFile); err != nil {
			return err
		}
	}
	fmt.Printf("Copied %d files to %s, and left %d that were there. `causalnb lab` opens the folder.\n", copied, c.Dir, kept)
	return nil
}
