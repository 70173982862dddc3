package main

import (
	"fmt"
	"maps"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/trainer"
)

const checkedQueries = 32

// The sizes are the authors'.
func effectRaces() []race {
	return []race{
		effectRace("do(X), Colored MNIST sizes", 32, 256, 10, 2048),
		effectRace("do(X), ResNet-50 sizes", 2048, 1024, 2, 512),
	}
}

// effectRace goes from the mean of r to P(y|do(x)), at Ni = 10 and Nj = 256. The contenders draw their own noise and x'.
func effectRace(name string, dimR, hidden, classes, queries int) race {
	const dimBag, monteCarloError = 48, 0.06
	return race{name, perSecond("queries"), monteCarloError, func() []contender {
		task := blobs(4096, dimR+dimBag, classes)
		method := ct.New(ct.Arrays(dimR), func(c *ct.Settings) { c.Hidden, c.RNoise, c.BagNoise, c.Length = hidden, 0.01, 3, trainer.Steps(20) })
		run := lab.Fit(task, method, lab.Quiet())
		x := must(task.Split("train")).X.Head(queries)
		arrays := maps.Clone(must(run.Result()).Weights)
		arrays["data/x"] = matrix(x)
		settings := map[string]any{"method": method, "dim_r": dimR, "checked_queries": checkedQueries}
		return []contender{{
			name: "causalnb", answer: flatten(must(run.Predict(x.Head(checkedQueries)))),
			round: func() float64 { return timed(func() { must(run.Predict(x)) }) / float64(queries) },
		}, peer("PyTorch", "effects", arrays, settings), peer("JAX", "effects", arrays, settings)}
	}}
}

// blobs is a task of noisy vectors, in which each class raises one value.
func blobs(examples, size, classes int) *datasets.Task {
	return datasets.New("blobs", func() (data datasets.Data, err error) {
		rng, rows := seeded.Stream(0), make([][]float32, examples)
		for i := range rows {
			for range size {
				rows[i] = append(rows[i], float32(rng.NormFloat64()))
			}
			rows[i][i%classes] += 3
			data.Train.Y = append(data.Train.Y, i%classes)
		}
		for y := range classes {
			data.Classes = append(data.Classes, fmt.Sprint(y))
		}
		data.Train.X, err = datasets.FromRows(rows)
		data.Val = data.Train.Head(checkedQueries)
		return data, err
	})
}
