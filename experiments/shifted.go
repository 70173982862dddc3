package main

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/lib/lab"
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
