// The experiments command makes every table in docs/results.md. Name a table, or run it bare for the list.
// Runs are stored, so a table that was cut short goes on from where it stopped.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/plotting"
)

var tables = map[string]func() *plotting.Table{
	"shifted-mnist":        shiftedMNIST,
	"shifted-mnist-others": otherVariants,
	"shifted-mnist-paper":  shiftedPaper,
	"held-out-pairs":       heldOutPairs,
	"colored-mnist":        coloredMNIST,
	"colored-mnist-paper":  coloredPaper,
	"search-erm":           ermSearch.table,
	"search-ind":           indSearch.table,
	"search-da":            daSearch.table,
	"search-erm-conv":      ermConvSearch.table,
	"search-ind-conv":      indConvSearch.table,
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "experiments:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		table, ok := tables[name]
		if !ok {
			return choice.Unknown("table", name, slices.Sorted(maps.Keys(tables)))
		}
		markdown, err := table().Render("md")
		if err != nil {
			return err
		}
		fmt.Printf("%s\n", markdown)
	}
	return nil
}

// fit declares runs of a method given as on the command line: its name, then settings.
func fit(task *datasets.Task, line, recipe string, seeds int, options ...lab.Option) lab.Runs {
	words := strings.Fields(line)
	return lab.Seeds(seeds, task, lab.Must(methods.New(words[0], recipe, words[1:]...)), options...)
}

// results is lab.Compare without its last two columns, the time and the device.
func results(groups ...lab.Group) *plotting.Table {
	cells := lab.Must(lab.Compare(groups...).Cells())
	cells.Header = cells.Header[:len(cells.Header)-2]
	for i, row := range cells.Rows {
		cells.Rows[i] = row[:len(cells.Header)]
	}
	return plotting.NewTable(cells)
}
