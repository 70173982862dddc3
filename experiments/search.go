package main

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/plotting"
)

// Validation accuracy is 100% for every recipe, so recipes are chosen by test accuracy on these pairs,
// with seeds that no reported result uses.
var developmentPairs = [][]int{{0, 1}, {3, 8}, {4, 9}, {2, 7}, {5, 6}}

const (
	searchSeed = 100
	// The best few candidates on one seed are run on more.
	finalists, finalSeeds = 3, 3
)

// A search ranks changes to a base recipe. The base spells out every setting that a default could change.
type search struct {
	base       string
	candidates []string
	pairs      [][]int
}

const (
	mlpBase  = " net=mlp batch=32 steps=1200 lr=6e-3 l2=1e-5 schedule=cosine average=0 centering=false dim_s=50 dim_v=100"
	convBase = " net=conv batch=32 steps=400 lr=3e-3"
	averaged = " schedule=constant average=0.3"
	atMean   = " prior=fixed prior_std=0.5 particles=0 noise_std=0.03 elbo_weight=1e-3"
	sampled  = " centering=true particles=1 noise_std=0.3 elbo_weight=0.05"
)

var ermSearch = search{"erm" + mlpBase, []string{
	"", "lr=3e-3", "l2=1e-4", "lr=3e-3 l2=1e-4" + averaged, "lr=3e-3 steps=2400",
	"centering=true", "centering=true l2=1e-4", "centering=true l2=1e-4 dim_s=8", "centering=true l2=1e-4 lr=1.2e-2",
	"centering=true l2=1e-4 steps=2400", "centering=true lr=3e-3 l2=1e-4" + averaged, "centering=true lr=3e-3 l2=1e-4 steps=2400" + averaged,
}, developmentPairs}

var indSearch = search{"csg-ind" + mlpBase + atMean, []string{
	"", "centering=true", "centering=true l2=1e-4 noise_std=0.3 elbo_weight=2e-3", "lr=3e-3" + averaged,
	sampled, sampled + " lr=1e-2", sampled + " elbo_weight=5e-3", sampled + " dim_s=8", sampled + " lr=4e-3" + averaged,
	sampled + " prior=mixture prior_std=0.3", sampled + " prior=learned dim_s=16 dim_v=16",
	sampled + " particles=4 label_weight=1 steps=900",
}, developmentPairs}

var daSearch = search{"csg-da" + mlpBase + sampled + " target_weight=0.05 prior=mixture prior_std=0.3 dim_s=8 source_steps=1200 source_lr=6e-3 steps=800 lr=3e-3", []string{
	"", "prior=fixed prior_std=0.5", "steps=1600", "lr=6e-3", "target_weight=0.15",
	"lr=6e-3 target_weight=0.15", "lr=6e-3 target_weight=0.5", "lr=1e-2 target_weight=0.15 steps=1600",
}, developmentPairs[:1]}

var convCandidates = []string{"", "steps=800"}

var (
	ermConvSearch = search{"erm" + convBase, convCandidates, developmentPairs}
	indConvSearch = search{"csg-ind" + convBase, convCandidates, developmentPairs}
)

type trial struct {
	candidate string
	seeds     int
	// byPair holds the mean accuracy on centered and on jittered, for each pair.
	byPair [2][]float64
}

func (t trial) merit() float64 { return stat.Mean(slices.Concat(t.byPair[0], t.byPair[1]), nil) }

func (s search) try(candidate string, seeds int) trial {
	return trial{candidate, seeds, scorePairs(s.pairs, s.base+" "+candidate, seeds, searchSeed)}
}

func (s search) table() *plotting.Table {
	best := func(a, b trial) int { return cmp.Compare(b.merit(), a.merit()) }
	var trials []trial
	for _, candidate := range s.candidates {
		trials = append(trials, s.try(candidate, 1+1/len(s.pairs))) // One pair alone needs a second seed.
	}
	slices.SortStableFunc(trials, best)
	top := trials[:min(finalists, len(trials))]
	for i := range top {
		top[i] = s.try(top[i].candidate, finalSeeds)
	}
	slices.SortStableFunc(top, best)

	table := plotting.Cells{Header: slices.Concat([]string{"Change", "Seeds", "Mean"}, pairNames(s.pairs)), Caption: "Accuracy (%), centered / jittered. Base: " + s.base}
	for _, t := range trials {
		table.Rows = append(table.Rows, append([]string{t.candidate, fmt.Sprint(t.seeds)}, pairCells(t.byPair)...))
	}
	return plotting.NewTable(table)
}
