package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/plotting"
)

type runsCommand struct {
	List   listRunsCommand   `cmd:"" default:"1" help:"List the stored runs."`
	Remove removeRunsCommand `cmd:"" name:"rm" aliases:"remove" help:"Remove runs."`
}

type listRunsCommand struct{}

func (listRunsCommand) Run() error {
	runs := store.Default()
	entries, err := runs.List()
	if err != nil {
		return err
	}
	table := plotting.Cells{
		Header:  []string{"Key", "Task", "Method", "Target", "Seed", "Steps", "Device", "Size", "Saved"},
		Caption: fmt.Sprintf("%d in %s", len(entries), runs.Dir),
	}
	for _, e := range entries {
		row := []string{e.Key[:12], e.Task, e.Method, e.Target, fmt.Sprint(e.Seed), fmt.Sprint(e.Steps), e.Device,
			fmt.Sprintf("%.1f MB", float64(e.Bytes)/1e6), e.Saved.Local().Format(time.DateTime)}
		if e.Err != nil {
			row = []string{row[0], "", "", "", "", "", "", "", "unreadable: " + e.Err.Error()}
		} else if !e.Finished() {
			row[5] = fmt.Sprintf("%d of %d", e.Step, e.Steps)
		}
		table.Rows = append(table.Rows, row)
	}
	return plotting.NewTable(table).Show()
}

type removeRunsCommand struct {
	Keys []string `arg:"" optional:"" help:"Keys, or their first digits."`
	All  bool     `help:"Remove every run."`
}

func (c removeRunsCommand) Run() error {
	runs := store.Default()
	keys, err := c.resolve(runs)
	if err != nil {
		return err
	}
	var failures []error
	for _, key := range keys {
		if err := runs.Remove(key); err != nil {
			failures = append(failures, err)
			continue
		}
		fmt.Println("Removed", key)
	}
	return errors.Join(failures...)
}

// resolve finds every key before any run is removed.
func (c removeRunsCommand) resolve(runs store.Store) ([]string, error) {
	if c.All == (len(c.Keys) > 0) {
		return nil, errors.New("name the runs to remove, or pass --all")
	}
	if c.All {
		return runs.Keys()
	}
	keys := make([]string, len(c.Keys))
	for i, prefix := range c.Keys {
		var err error
		if keys[i], err = runs.Find(prefix); err != nil {
			return nil, err
		}
	}
	return keys, nil
}
