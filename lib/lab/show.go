package lab

import (
	"fmt"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
)

// Show displays figures, tables and runs: inline in a notebook, and as text or a saved picture elsewhere.
// Anything else is printed. In a notebook an error ends the cell with its message; a program gets it back.
func Show(items ...any) error {
	for _, item := range items {
		var err error
		switch item := item.(type) {
		case interface{ Show() error }:
			err = item.Show()
		case error:
			err = item
		case nil:
		default:
			fmt.Println(item)
		}
		if err != nil {
			failCell(err)
			return err
		}
	}
	return nil
}

// Show displays the run's results, and trains it if need be.
func (r *Run) Show() error { return Compare(r).Show() }

// Show displays the runs' results, and trains them if need be.
func (r Runs) Show() error { return Compare(r).Show() }

// Must returns a value, or stops on its error: a cell ends with the message, and a program panics.
// Keep it out of a notebook's top-level declarations, which run again in every later cell.
func Must[T any](value T, err error) T {
	if err != nil {
		failCell(err)
		panic(err)
	}
	return value
}

func failCell(err error) {
	if gonbui.IsNotebook {
		fmt.Fprintln(os.Stderr, "Error:", err)
		gonbui.Sync()
		os.Exit(1)
	}
}
