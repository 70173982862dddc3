package main

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/plotting"
)

var testSplits = []string{"centered", "jittered"}

func percents(runs lab.Runs, split string) []float64 {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = 100 * lab.Must(run.Score(split))
	}
	return values
}

func pairNames(pairs [][]int) []string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i] = fmt.Sprintf("%d-%d", pair[0], pair[1])
	}
	return names
}

// pairCells gives "centered / jittered" for the mean over the pairs, and then for each.
func pairCells(byPair [2][]float64) []string {
	cells := []string{fmt.Sprintf("%.1f / %.1f", stat.Mean(byPair[0], nil), stat.Mean(byPair[1], nil))}
	for i := range byPair[0] {
		cells = append(cells, fmt.Sprintf("%.1f / %.1f", byPair[0][i], byPair[1][i]))
	}
	return cells
}

// Reported runs have seeds from 0, which no search used.
func shiftedMNIST() *plotting.Table { return shiftedTable("default", 10, "erm", "csg-ind", "csg-da") }

func otherVariants() *plotting.Table { return shiftedTable("default", 3, "csg", "csgz", "csgz-da") }

func shiftedPaper() *plotting.Table { return shiftedTable("paper", 1, "erm", "csg-ind") }

// shiftedTable has a row for each target of a method that adapts. The others ignore the target, so their runs coincide.
func shiftedTable(recipe string, seeds int, lines ...string) *plotting.Table {
	task := datasets.ShiftedMNIST()
	var groups []lab.Group
	for _, line := range lines {
		for _, target := range testSplits {
			groups = append(groups, fit(task, line, recipe, seeds, lab.Target(target)))
		}
	}
	return results(groups...)
}

func heldOutPairs() *plotting.Table {
	const seeds = 3
	pairs := [][]int{{1, 7}, {0, 6}, {2, 3}, {8, 9}}
	table := plotting.Cells{Header: append([]string{"Method", "Mean"}, pairNames(pairs)...), Caption: fmt.Sprintf("Accuracy (%%), centered / jittered, as means of %d seeds.", seeds)}
	for _, line := range []string{"erm", "csg-ind", "erm net=conv", "csg-ind net=conv"} {
		table.Rows = append(table.Rows, append([]string{line}, pairCells(scorePairs(pairs, line, seeds, 0))...))
	}
	return plotting.NewTable(table)
}

// scorePairs returns the mean accuracy on centered and on jittered, for each pair of classes.
func scorePairs(pairs [][]int, line string, seeds, firstSeed int) (byPair [2][]float64) {
	for _, pair := range pairs {
		task := datasets.ShiftedMNIST(datasets.Classes(pair...))
		for i, split := range testSplits {
			runs := fit(task, line, "default", seeds, lab.Seed(firstSeed), lab.Target(split))
			byPair[i] = append(byPair[i], stat.Mean(percents(runs, split), nil))
		}
	}
	return byPair
}
